"""/compact: what is dropped, and which five files come back."""

from dataclasses import dataclass, replace

from ctxsim.engine import copies, lazy, memory, places, reading, sources
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import AutoCompact, Compact
from ctxsim.engine.extras import hooks, moments
from ctxsim.engine.items import Item
from ctxsim.engine.lifecycle import begin_again
from ctxsim.engine.observed import UNOBSERVED
from ctxsim.engine.table import Known, Met, Sight, Table
from ctxsim.engine.turn import Turn

TIE = (
    "Files with equal modification times compete for the last of the five places, and the client's choice varies. "
    "A touch event before their read settles it."
)
AUTOMATIC = "An automatic compaction is a model: it is not recorded, and is taken to work as /compact does."
_UNDATED = -1
"""The time of a named file from a resume on. It ranks last (resume-forgets-named-file, resume-names-file-again)."""


@dataclass(frozen=True)
class _Contender:
    path: str
    known: Known
    certain: bool


def compact(turn: Turn, event: Compact) -> None:
    if _is_too_early(turn, event):
        turn.note(f"In {turn.client.version}, /compact does nothing straight after a start or a /clear.")
        return
    ranked = _rank(turn, turn.table) if turn.observed.brought_back is None else _as_observed(turn)
    begin_again(turn, Reason.COMPACT)
    size = turn.setup.launch.assumed.summary_tokens
    turn.add(Item("summary", None, None, size or 0, Reason.COMPACT, size_known=size is not None))
    slots = turn.client.compaction_slots
    if turn.client.compaction_attaches:
        for contender in ranked[:slots]:
            _attach(turn, contender)
    else:
        restored = [item for contender in ranked[:slots] if (item := _restore(turn, contender))]
        turn.front = (*restored, *turn.front)
    for contender in ranked[slots:]:
        turn.decide(Decision(contender.path, Reason.NOT_AMONG_NEWEST, str(slots), certain=contender.certain))
    if not all(contender.certain for contender in ranked):
        turn.note(TIE)
    if isinstance(event, AutoCompact):
        turn.note(AUTOMATIC)
    else:
        hooks.add(turn, "PreCompact", "manual")
        hooks.add(turn, "PostCompact", "manual")
    moments.compacted(turn)


def _is_too_early(turn: Turn, event: Compact) -> bool:
    has_happened = isinstance(event, AutoCompact) or turn.observed != UNOBSERVED
    return turn.exchanges < 2 and not (turn.client.compacts_one_exchange or has_happened)


def _as_observed(turn: Turn) -> list[_Contender]:
    """Those that a transcript shows in the five places."""
    chosen = turn.observed.brought_back or ()
    others = [contender for contender in _rank(turn, turn.table) if contender.path not in chosen]
    turn.decide(*(Decision(one.path, Reason.NOT_AMONG_NEWEST, str(turn.client.compaction_slots)) for one in others))
    return [_Contender(path, turn.table.get(path, Known(Met.READ, 0, "")), certain=True) for path in chosen]


def _rank(turn: Turn, table: Table) -> list[_Contender]:
    """The entries that compete, newest first. Names break ties."""
    setup = turn.setup
    main, _, _, local = places.folder_slots(setup.cwd)
    slots = (places.managed_slots(setup)[0], places.user_slots(setup)[0], main, local)
    fixed = {memory.index_path(setup), *(slot.path for slot in slots)}
    entries = [
        (path, known)
        for path, known in table.items()
        if path not in fixed and (known.how is not Met.STARTUP or turn.client.compaction_attaches)
    ]
    entries.sort(key=lambda entry: (-entry[1].time, entry[0]))
    edge = [known.time for _, known in entries[turn.client.compaction_slots - 1 :][:2]]
    tied = edge[0] if len(edge) == 2 and edge[0] == edge[1] else None
    return [_Contender(path, known, known.time != tied) for path, known in entries]


def _attach(turn: Turn, contender: _Contender) -> None:
    """Bring a file back as it is on disk, comments and frontmatter included."""
    path = contender.path
    if not turn.fs.is_file(path):
        turn.decide(Decision(path, Reason.MISSING))
        return
    if not turn.lets_pass(reading.refusal(turn, path)):  # its place stays empty (compact-skips-unreadable)
        return
    text = reading.shown(turn, path)
    is_too_large = reading.rough_tokens(path, text) > turn.client.compaction_size_limit
    # The entry keeps a trigger from reloading it, but not a read (compact-size-limit, compact-large-then-read).
    turn.remember(path, Met.READ, partial=is_too_large)
    if is_too_large:
        _name(turn, contender, "it is too large to bring back, and no trigger will load it again")
        return
    turn.decide(Decision(path, Reason.COMPACT, "raw", certain=contender.certain))
    wrapping = turn.client.wrapping.file_after_compaction
    tokens = turn.world.count(text)
    turn.add(Item("attachment", path, text, tokens, Reason.COMPACT, certain=contender.certain, wrapping=wrapping))


def _restore(turn: Turn, contender: _Contender) -> Item | None:
    """Bring a lazy file back as instructions. Any other file is only named."""
    path, known, world = contender.path, contender.known, turn.world
    if not turn.lets_pass(world.denials.of_path(path, "Read")):  # compact-skips-denied-rule
        return None
    if known.how is not Met.LAZY or known.item is None:
        turn.remember(path, Met.NAMED, partial=True, sight=Sight.NONE)
        if named := turn.table.get(path):
            turn.calls[path] = replace(named, time=_UNDATED)
            if known.time == _UNDATED:
                turn.table[path] = replace(named, time=_UNDATED)
        _name(turn, contender, "it was changed, or read by the model" if known.item else "")
        return None
    entry, source = turn.fs.stat(path), sources.read(world, path)
    if entry is None or entry.size > turn.client.compaction_size_limit or isinstance(source, Reason):
        _name(turn, contender, f"it is over {turn.client.compaction_size_limit:,} bytes")
        return None
    if copies.holder(turn, path, known.item.text or "") is copies.Holder.LAZY:
        turn.table[path] = known
        turn.decide(Decision(path, Reason.ALREADY_LOADED))
        return None
    item = replace(known.item, reason=Reason.COMPACT, certain=contender.certain)
    turn.table[path] = replace(known, item=item)
    lazy.note_copy(turn, item)
    turn.decide(Decision(path, Reason.COMPACT, "", certain=contender.certain))
    return item


def _name(turn: Turn, contender: _Contender, why: str) -> None:
    turn.decide(Decision(contender.path, Reason.ONLY_NAMED, why, certain=contender.certain))
    wrapping = turn.client.wrapping.file_after_compaction
    turn.add(Item("reference", contender.path, None, 0, Reason.COMPACT, certain=contender.certain, wrapping=wrapping))
