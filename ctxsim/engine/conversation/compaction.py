"""A compaction: what is dropped, what an automatic one keeps, and which five files come back."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxsim.engine.conversation import additions
from ctxsim.engine.conversation.lifecycle import begin_again
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.details import Because, Cause, Limit
from ctxsim.engine.events import AutoCompact, Compact
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import copies, memory, places, sources
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skills
from ctxsim.engine.state.observed import UNOBSERVED
from ctxsim.engine.state.restarts import Restart
from ctxsim.engine.state.seen_files import FileRecord, Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import reading

TIE = (
    "Files with equal modification times compete for the last of the five places, and Claude Code's choice varies. "
    "A touch event before their read settles it."
)
_UNDATED = -1
"""The time of a file that an earlier compaction has named. It competes no more, but stays unread."""
_UNREAD = FileRecord(SeenAs.NAMED, _UNDATED, "", partial=True, portion=Portion.NONE)


class _Contender(NamedTuple):
    path: str
    record: FileRecord
    certain: bool

    def decision(self, reason: Reason, details: Because | Limit | None = None) -> Decision:
        return Decision(self.path, reason, details, certain=self.certain)


def compact(state: State, event: Compact) -> None:
    if isinstance(event, AutoCompact):
        compact_automatically(state, state.last_exchange)
    elif not state.setup.can_compact and state.event.observed == UNOBSERVED:  # compact-turned-off
        state.note("DISABLE_COMPACT turns /compact off.")
    elif hooks.refuses_compaction(state, "manual"):  # even one that is too early (hook-blocks-early-compact)
        return
    elif _is_too_early(state):
        state.note(f"In {state.client.version}, /compact does nothing straight after a start or a /clear.")
    else:
        _summarise(state, Restart.COMPACT, ())
        if state.conversation.exchanges > 1:  # second-name-after-compact
            state.conversation.lose_second_names(item.path for item in state.startup_files if item.path)
        hooks.add(state, "PreCompact", "manual")
        hooks.add(state, "PostCompact", "manual")
        _send_again(state)


def compact_automatically(state: State, kept: Sequence[Item]) -> None:
    """Compact, and keep the last exchange. What PreCompact and PostCompact hooks print never enters (auto-hooks)."""
    _summarise(state, Restart.AUTO_COMPACT, kept)
    _send_again(state)


def _summarise(state: State, restart: Restart, kept: Sequence[Item]) -> None:
    slots, calls = state.client.compaction_slots, state.conversation.calls
    # A write that has failed is kept too, but gives a resume nothing (auto-keeps-a-failed-edit).
    succeeded = state.conversation.calls_of_reply
    # A file whose read is kept takes none of the five places (auto-kept-read-takes-no-place).
    # Nor does one whose read has failed (auto-kept-failed-read-takes-no-place).
    failed = state.conversation.failed_reads if restart is Restart.AUTO_COMPACT else ()
    read = {*failed, *(item.path for item in kept if item.kind == "read")}
    ranked = _rank(state, read) if state.event.observed.brought_back is None else _as_observed(state)
    # What came with an AGENTS.md is no copy that Claude Code knows of (auto-keeps-import-of-agents-md).
    triggered = {id(copy.item) for copy in state.conversation.copies.values()}
    if state.setup.bare and not state.client.bare_restores_files:  # compact-in-bare-mode
        ranked = []
    if state.client.checks_writes_across_compaction:
        state.conversation.seen_earlier = {**state.conversation.seen_earlier, **state.seen_files}
    begin_again(state, restart, kept)
    state.conversation.turn = state.conversation.turn._replace(attached=())
    state.conversation.kept = tuple(kept)
    state.add(_summary(state), *kept)
    for path in state.conversation.ever_named:  # compact-keeps-named-file-unread
        state.seen_files[path] = _UNREAD
    for item in kept:
        if id(item) in triggered:
            state.conversation.record_copy(item)
        elif item.kind in ("read", "write") and item.path:
            copies.record_use(state, item.path)
    if state.client.compaction_attaches:
        for contender in ranked[:slots]:
            _attach(state, contender)
    else:
        restored = [_restore(state, contender) for contender in ranked[:slots]]
        state.conversation.front = (*filter(None, restored), *state.conversation.front)
    for item in kept:  # for a resume, a kept call outweighs the naming of its file (auto-keeps-a-write)
        if item.kind in ("read", "write") and item.path and item.path in calls and item.path in succeeded:
            state.conversation.calls[item.path] = calls[item.path]
    staying = {item.path for item in kept}
    left_out = [contender for contender in ranked[slots:] if contender.path not in staying]
    state.decide(*(contender.decision(Reason.NOT_AMONG_NEWEST, Limit(slots)) for contender in left_out))
    if not all(contender.certain for contender in ranked):
        state.note(TIE)


def _summary(state: State) -> Item:
    assumed = state.setup.launch.assumed
    is_measured = assumed.summary_tokens is None and assumed.measured.summary is not None
    size = assumed.measured.summary if is_measured else assumed.summary_tokens
    return Item("summary", None, None, size or 0, Reason.COMPACT, size_known=size is not None, measured=is_measured)


def _send_again(state: State) -> None:
    state.conversation.restored_skills = skills.restore(state)
    additions.after_compaction(state)
    state.conversation.log_at_reply = state.conversation.log


def _is_too_early(state: State) -> bool:
    has_happened = state.event.observed != UNOBSERVED
    return state.conversation.exchanges < 2 and not (state.client.compacts_one_exchange or has_happened)


def _as_observed(state: State) -> list[_Contender]:
    """Return the files that a transcript shows in the five places."""
    chosen, slots = state.event.observed.brought_back or (), Limit(state.client.compaction_slots)
    others = [contender for contender in _rank(state) if contender.path not in chosen]
    state.decide(*(Decision(other.path, Reason.NOT_AMONG_NEWEST, slots) for other in others))
    unseen = FileRecord(SeenAs.READ, 0, "")
    return [_Contender(path, state.seen_files.get(path, unseen), certain=True) for path in chosen]


def _rank(state: State, left_out: Collection[str | None] = ()) -> list[_Contender]:
    """Return the files that compete, newest first. Names break ties."""
    setup = state.setup
    main, _, _, local = places.folder_slots(setup.cwd)
    slots = (places.managed_slots(setup)[0], places.user_slots(setup)[0], main, local)
    fixed = {*left_out, memory.index_path(setup), *(slot.path for slot in slots)}
    entries = [
        (path, record)
        for path, record in state.seen_files.items()
        if path not in fixed
        and record.time != _UNDATED
        and (record.how is not SeenAs.STARTUP or state.client.compaction_attaches)
    ]
    # Of two spellings of one file, the later one comes first (read-in-another-case).
    entries.reverse()
    entries.sort(key=lambda entry: (-entry[1].time, state.fs.fold(entry[0])))
    edge = [record.time for _, record in entries[state.client.compaction_slots - 1 :][:2]]
    tied = edge[0] if len(edge) == 2 and edge[0] == edge[1] else None
    return [_Contender(path, record, record.time != tied) for path, record in entries]


def _attach(state: State, contender: _Contender) -> None:
    """Bring a file back as it is on disk, comments and frontmatter included."""
    path = contender.path
    if not state.fs.is_file(path):
        state.decide(Decision(path, Reason.MISSING))
        return
    refusal = reading.refusal(state, path, is_attached=True)
    if not state.allow_unless(refusal):  # its place stays empty (compact-skips-unreadable)
        return
    text = reading.text_as_read(state, path)
    is_too_large = reading.rough_tokens(path, text) > state.client.compaction_size_limit
    # The record keeps a trigger from reloading it, but not a read (compact-size-limit, compact-large-then-read).
    state.remember(path, SeenAs.READ, partial=is_too_large)
    state.conversation.record_return(path)
    state.event.touched.append(path)  # skill-triggered-by-own-reads
    if is_too_large:
        _name_only(state, contender, Because(Cause.TOO_LARGE_TO_RESTORE))
        return
    decision = contender.decision(Reason.COMPACT, Because(Cause.ATTACHED_RAW))
    state.add(state.admit(decision, "attachment", text, wrapping=state.client.wrapping.file_after_compaction))
    copies.record_use(state, path)


def _restore(state: State, contender: _Contender) -> Item | None:
    """Bring a lazy file back as instructions. Any other file is only named."""
    path, record, world = contender.path, contender.record, state.world
    # compact-skips-denied-rule, deny-after-cd-hides-change, compact-skips-written-binary-file
    if not state.allow_unless(reading.refusal(state, path)):
        return None
    state.conversation.record_return(path)
    if record.how is not SeenAs.LAZY or record.item is None or record.differs_from_copy:  # compact-after-blank-change
        state.remember(path, SeenAs.NAMED, partial=True, portion=Portion.NONE)
        if state.fs.stat(path):
            state.conversation.calls[path] = _UNREAD  # resume-forgets-named-file
            state.conversation.ever_named |= {path}
        _name_only(state, contender, Because(Cause.CHANGED_OR_READ) if record.item else None)
        return None
    entry, source = state.fs.stat(path), sources.read(world, path)
    if entry is None or entry.size > state.client.compaction_size_limit or isinstance(source, Reason):
        _name_only(state, contender, Because(Cause.OVER_BYTES, state.client.compaction_size_limit))
        return None
    if copies.holder(state, path, record.item.text or "") is copies.Holder.LAZY:
        state.seen_files[path] = record
        state.decide(Decision(path, Reason.ALREADY_LOADED))
        return None
    decision = contender.decision(Reason.COMPACT)
    item = replace(record.item, reason=Reason.COMPACT, certain=contender.certain, decision=decision)
    state.seen_files[path] = record._replace(item=item)
    state.conversation.record_copy(item)
    state.decide(decision)
    return item


def _name_only(state: State, contender: _Contender, why: Because | None) -> None:
    decision, wrapping = contender.decision(Reason.ONLY_NAMED, why), state.client.wrapping.file_after_compaction
    state.decide(decision)
    reference = state.world.item_for(decision, "reference", None, tokens=0, wrapping=wrapping)
    state.add(replace(reference, reason=Reason.COMPACT))
