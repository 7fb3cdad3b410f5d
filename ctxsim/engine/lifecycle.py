"""The start, /clear and a resume."""

from ctxsim.engine import changes, sources, startup
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Clear, Resume
from ctxsim.engine.extras import moments
from ctxsim.engine.items import Log
from ctxsim.engine.launch import Launch
from ctxsim.engine.ledger import Ledger
from ctxsim.engine.observed import Observed
from ctxsim.engine.setup import configure
from ctxsim.engine.table import Met, Sight
from ctxsim.engine.turn import Turn
from ctxsim.engine.world import World
from ctxsim.fs.interface import FileSystem


def start(launch: Launch, fs: FileSystem, observed: Observed) -> Turn:
    decisions: list[Decision] = []
    setup = configure(launch, fs, decisions)
    turn = Turn(World(setup, fs), clock=fs.horizon, shell_folder=setup.cwd, observed=observed, decisions=decisions)
    if launch.remark:
        turn.note(launch.remark)
    if launch.arguments.ignored:
        turn.note(f"These arguments of the client are not modelled: {' '.join(launch.arguments.ignored)}")
    begin_again(turn, Reason.SESSION_START)
    _watch_startup_files(turn)
    moments.started(turn)
    moments.prompted(turn)
    moments.ended(turn)
    return turn


def clear(turn: Turn, event: Clear) -> None:
    begin_again(turn, Reason.SESSION_START)
    turn.shell_folder, turn.exchanges = turn.setup.cwd, 0
    moments.cleared(turn)


def resume(turn: Turn, event: Resume) -> None:
    turn.world = World(configure(turn.setup.launch, turn.fs, turn.decisions), turn.fs)
    turn.shell_folder, turn.agents_md_seen = turn.setup.cwd, frozenset()
    before = {(item.path, item.scope, item.text) for item in turn.startup.items}
    turn.startup = startup.discover(turn, Reason.SESSION_START)
    if turn.client.resume_appends_changes:
        turn.add(*(item for item in turn.startup.items if (item.path, item.scope, item.text) not in before))
    else:
        turn.front = turn.startup.items
    turn.table = Ledger()
    for path, known in turn.calls.items():
        if known:
            turn.table[path] = known
        else:
            turn.remember(path, Met.WRITTEN, sight=Sight.NONE)
    _watch_startup_files(turn)
    changes.check_watched(turn)
    moments.resumed(turn)


def begin_again(turn: Turn, reason: Reason) -> None:
    """Empty the context and the table, and discover the startup files afresh."""
    held = (item.path for item in (*turn.front, *turn.log) if item.kind in ("instructions", "attachment", "skill"))
    by = "/compact" if reason is Reason.COMPACT else "/clear"
    turn.decide(*(Decision(path, Reason.DROPPED, by) for path in dict.fromkeys(held) if path))
    turn.log, turn.table, turn.calls = Log(), Ledger(), Ledger()
    turn.copies, turn.agents_md_seen = {}, frozenset()
    turn.startup = startup.discover(turn, reason)
    turn.front = turn.startup.items


def _watch_startup_files(turn: Turn) -> None:
    """Only a terminal session does this, and only when its process starts."""
    if turn.setup.launch.mode != "terminal":
        return
    for item in turn.start_copies:
        source = sources.read(turn.world, item.path) if item.path else Reason.MISSING
        if item.path and not isinstance(source, Reason):
            turn.remember(item.path, Met.STARTUP, partial=source.document.altered or item.cut, item=item)
