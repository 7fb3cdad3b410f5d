"""The start, /clear and a resume."""

from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import configure
from ctxsim.engine.conversation import additions
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Clear, Resume
from ctxsim.engine.instructions import sources, startup
from ctxsim.engine.items import Log
from ctxsim.engine.state.ledger import Ledger
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import changes
from ctxsim.engine.world import World
from ctxsim.fs.interface import FileSystem


def start(launch: Launch, fs: FileSystem, observed: Observed) -> State:
    decisions: list[Decision] = []
    setup = configure(launch, fs, decisions)
    state = State(World(setup, fs), clock=fs.horizon, shell_folder=setup.cwd, observed=observed, decisions=decisions)
    if launch.remark:
        state.note(launch.remark)
    if launch.arguments.ignored:
        state.note(f"These arguments of the client are not modelled: {' '.join(launch.arguments.ignored)}")
    begin_again(state, Reason.SESSION_START)
    _watch_startup_files(state)
    additions.started(state)
    additions.prompted(state)
    additions.ended(state)
    return state


def clear(state: State, event: Clear) -> None:
    begin_again(state, Reason.SESSION_START)
    state.shell_folder, state.exchanges = state.setup.cwd, 0
    additions.cleared(state)


def resume(state: State, event: Resume) -> None:
    state.world = World(configure(state.setup.launch, state.fs, state.decisions), state.fs)
    state.shell_folder, state.agents_md_seen = state.setup.cwd, frozenset()
    before = {(item.path, item.scope, item.text) for item in state.startup.items}
    state.startup = startup.discover(state, Reason.SESSION_START)
    if state.client.resume_appends_changes:
        state.add(*(item for item in state.startup.items if (item.path, item.scope, item.text) not in before))
    else:
        state.front = state.startup.items
    state.seen_files = Ledger()
    for path, known in state.calls.items():
        if known:
            state.seen_files[path] = known
        else:
            state.remember(path, SeenAs.WRITTEN, portion=Portion.NONE)
    _watch_startup_files(state)
    changes.check_watched(state)
    additions.resumed(state)


def begin_again(state: State, reason: Reason) -> None:
    """Empty the context and the table, and discover the startup files afresh."""
    held = (item.path for item in (*state.front, *state.log) if item.kind in ("instructions", "attachment", "skill"))
    by = "/compact" if reason is Reason.COMPACT else "/clear"
    state.decide(*(Decision(path, Reason.DROPPED, by) for path in dict.fromkeys(held) if path))
    state.log, state.seen_files, state.calls = Log(), Ledger(), Ledger()
    state.copies, state.agents_md_seen = {}, frozenset()
    state.startup = startup.discover(state, reason)
    state.front = state.startup.items


def _watch_startup_files(state: State) -> None:
    """Only a terminal session does this, and only when its process starts."""
    if state.setup.launch.mode != "terminal":
        return
    for item in state.start_copies:
        source = sources.read(state.world, item.path) if item.path else Reason.MISSING
        if item.path and not isinstance(source, Reason):
            state.remember(item.path, SeenAs.STARTUP, partial=source.document.altered or item.cut, item=item)
