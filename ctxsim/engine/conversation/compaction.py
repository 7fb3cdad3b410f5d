"""/compact: what is dropped, and which five files come back."""

from dataclasses import dataclass, replace

from ctxsim.engine.conversation import additions
from ctxsim.engine.conversation.lifecycle import begin_again
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import AutoCompact, Compact
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import copies, lazy, memory, places, sources
from ctxsim.engine.items import Item
from ctxsim.engine.state.observed import UNOBSERVED
from ctxsim.engine.state.seen_files import FileRecord, Portion, SeenAs, SeenFiles
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import reading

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
    known: FileRecord
    certain: bool


def compact(state: State, event: Compact) -> None:
    if _is_too_early(state, event):
        state.note(f"In {state.client.version}, /compact does nothing straight after a start or a /clear.")
        return
    ranked = _rank(state, state.seen_files) if state.observed.brought_back is None else _as_observed(state)
    begin_again(state, Reason.COMPACT)
    size = state.setup.launch.assumed.summary_tokens
    state.add(Item("summary", None, None, size or 0, Reason.COMPACT, size_known=size is not None))
    slots = state.client.compaction_slots
    if state.client.compaction_attaches:
        for contender in ranked[:slots]:
            _attach(state, contender)
    else:
        restored = [item for contender in ranked[:slots] if (item := _restore(state, contender))]
        state.front = (*restored, *state.front)
    for contender in ranked[slots:]:
        state.decide(Decision(contender.path, Reason.NOT_AMONG_NEWEST, str(slots), certain=contender.certain))
    if not all(contender.certain for contender in ranked):
        state.note(TIE)
    if isinstance(event, AutoCompact):
        state.note(AUTOMATIC)
    else:
        hooks.add(state, "PreCompact", "manual")
        hooks.add(state, "PostCompact", "manual")
    additions.compacted(state)


def _is_too_early(state: State, event: Compact) -> bool:
    has_happened = isinstance(event, AutoCompact) or state.observed != UNOBSERVED
    return state.exchanges < 2 and not (state.client.compacts_one_exchange or has_happened)


def _as_observed(state: State) -> list[_Contender]:
    """Those that a transcript shows in the five places."""
    chosen = state.observed.brought_back or ()
    others = [contender for contender in _rank(state, state.seen_files) if contender.path not in chosen]
    state.decide(*(Decision(one.path, Reason.NOT_AMONG_NEWEST, str(state.client.compaction_slots)) for one in others))
    return [
        _Contender(path, state.seen_files.get(path, FileRecord(SeenAs.READ, 0, "")), certain=True) for path in chosen
    ]


def _rank(state: State, table: SeenFiles) -> list[_Contender]:
    """The entries that compete, newest first. Names break ties."""
    setup = state.setup
    main, _, _, local = places.folder_slots(setup.cwd)
    slots = (places.managed_slots(setup)[0], places.user_slots(setup)[0], main, local)
    fixed = {memory.index_path(setup), *(slot.path for slot in slots)}
    entries = [
        (path, known)
        for path, known in table.items()
        if path not in fixed and (known.how is not SeenAs.STARTUP or state.client.compaction_attaches)
    ]
    entries.sort(key=lambda entry: (-entry[1].time, entry[0]))
    edge = [known.time for _, known in entries[state.client.compaction_slots - 1 :][:2]]
    tied = edge[0] if len(edge) == 2 and edge[0] == edge[1] else None
    return [_Contender(path, known, known.time != tied) for path, known in entries]


def _attach(state: State, contender: _Contender) -> None:
    """Bring a file back as it is on disk, comments and frontmatter included."""
    path = contender.path
    if not state.fs.is_file(path):
        state.decide(Decision(path, Reason.MISSING))
        return
    if not state.allow_unless(reading.refusal(state, path)):  # its place stays empty (compact-skips-unreadable)
        return
    text = reading.shown(state, path)
    is_too_large = reading.rough_tokens(path, text) > state.client.compaction_size_limit
    # The entry keeps a trigger from reloading it, but not a read (compact-size-limit, compact-large-then-read).
    state.remember(path, SeenAs.READ, partial=is_too_large)
    if is_too_large:
        _name(state, contender, "it is too large to bring back, and no trigger will load it again")
        return
    state.decide(Decision(path, Reason.COMPACT, "raw", certain=contender.certain))
    wrapping = state.client.wrapping.file_after_compaction
    tokens = state.world.count(text)
    state.add(Item("attachment", path, text, tokens, Reason.COMPACT, certain=contender.certain, wrapping=wrapping))


def _restore(state: State, contender: _Contender) -> Item | None:
    """Bring a lazy file back as instructions. Any other file is only named."""
    path, known, world = contender.path, contender.known, state.world
    if not state.allow_unless(world.denials.of_path(path, "Read")):  # compact-skips-denied-rule
        return None
    if known.how is not SeenAs.LAZY or known.item is None:
        state.remember(path, SeenAs.NAMED, partial=True, portion=Portion.NONE)
        if named := state.seen_files.get(path):
            state.calls[path] = replace(named, time=_UNDATED)
            if known.time == _UNDATED:
                state.seen_files[path] = replace(named, time=_UNDATED)
        _name(state, contender, "it was changed, or read by the model" if known.item else "")
        return None
    entry, source = state.fs.stat(path), sources.read(world, path)
    if entry is None or entry.size > state.client.compaction_size_limit or isinstance(source, Reason):
        _name(state, contender, f"it is over {state.client.compaction_size_limit:,} bytes")
        return None
    if copies.holder(state, path, known.item.text or "") is copies.Holder.LAZY:
        state.seen_files[path] = known
        state.decide(Decision(path, Reason.ALREADY_LOADED))
        return None
    item = replace(known.item, reason=Reason.COMPACT, certain=contender.certain)
    state.seen_files[path] = replace(known, item=item)
    lazy.note_copy(state, item)
    state.decide(Decision(path, Reason.COMPACT, "", certain=contender.certain))
    return item


def _name(state: State, contender: _Contender, why: str) -> None:
    state.decide(Decision(contender.path, Reason.ONLY_NAMED, why, certain=contender.certain))
    wrapping = state.client.wrapping.file_after_compaction
    state.add(Item("reference", contender.path, None, 0, Reason.COMPACT, certain=contender.certain, wrapping=wrapping))
