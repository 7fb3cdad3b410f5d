"""Playing the start, a compaction and a resume as the log has them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxsim.engine import events
from ctxsim.engine.conversation import operations
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.text.cutoff import cut
from ctxsim.transcripts import history
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedAttachment, LoggedFile, LoggedStart
from ctxsim.transcripts.past_files import same_text
from ctxsim.transcripts.steps import ReplayedStep


def restore_files(replayed: ReplayedConversation, logged: LoggedStart) -> bool:
    """Put the startup files back as the log shows them, and return whether any had another text."""
    for path in logged.removed:
        replayed.past.remove(replayed.state, path)
    # The memory index is logged as it was cut, which is not a text to put on a disk.
    files = [file for file in logged.startup or () if file.scope != "auto_memory" and replayed.is_visible(file)]
    return sum(replayed.past.restore(replayed.state, file) for file in files) > 0


def start(replayed: ReplayedConversation, logged: LoggedStart) -> ReplayedStep:
    """The simulation has started already. Correct its startup files."""
    _correct_startup_files(replayed, logged, Reason.SESSION_START)
    return replayed.end_step(None, logged.time, replayed.state.step(None).context.items)


def resume(replayed: ReplayedConversation, logged: LoggedStart) -> ReplayedStep:
    before = replayed.begin_step().conversation
    restore_files(replayed, logged)
    replayed.play(events.Resume(), Observed(hook_texts=tuple(logged.hooks)))
    state, held = replayed.state, set(map(id, before.log))
    added = [item for item in state.conversation.log if id(item) not in held and item.kind != "notice"]
    earlier = [item for item in state.conversation.log if id(item) in held]
    if logged.startup is not None:
        # The log's memory index is not put on the disk, so the simulation may take it for changed.
        simulated = [item for item in added if _is_startup(item) and item.scope != "auto_memory"]
        files = _logged_startup_files(replayed, simulated, logged, Reason.SESSION_START)
        added = history.swapped(added, _is_startup, files)
        latest = {item.path: item for item in (*before.startup.items, *files) if item.path not in logged.removed}
        operations.replace_front(state, before.front)
        operations.replace_startup_files(state, latest.values())
    operations.replace_history(state, (*earlier, *added))
    entered = (*(item for item in state.conversation.front if item not in before.front), *added)
    if logged.startup is None:
        replayed.infer(entered)
    return replayed.end_step(logged.event, logged.time, entered, inferred=logged.inferred)


def compact(replayed: ReplayedConversation, logged: LoggedStart) -> ReplayedStep:
    replayed.begin_step()
    restore_files(replayed, logged)
    returned = [_bring_back(replayed, file) for file in logged.brought_back if replayed.is_visible(file)]
    is_logged = logged.complete or bool(returned)
    kept = list(_preserved(replayed, logged))
    keeps_latest = any(uuid in logged.preserved for uuid, _ in list(replayed.recent)[-1:])
    operations.set_last_exchange(replayed.state, kept)
    brought_back = tuple(item.path or "" for item in returned) if is_logged else None
    replayed.play(logged.event or events.Compact(), Observed(brought_back, tuple(logged.hooks)))
    replayed.seen &= {item.path for item in kept}
    replayed.maybe_reloaded.clear()
    state, staying = replayed.state, set(map(id, kept))
    items = [item for item in state.conversation.log if item.kind != "summary" and id(item) not in staying]
    if is_logged:
        startup_files = [item for item in state.conversation.front if not item.lazy]
        operations.replace_front(state, (*(item for item in returned if item.lazy), *startup_files))
        others = [item for item in returned if not item.lazy]
        items = history.swapped(items, lambda item: item.kind in ("attachment", "reference"), others)
        skills = [replayed.skill_item(name, text, items, Reason.COMPACT) for name, text in logged.skills]
        items = history.swapped(items, lambda item: item.kind == "skill", skills)
    else:
        replayed.infer(state.conversation.front)
    operations.keep_copies(state, state, (item for item in kept if item.kind == "instructions"))
    summary = state.world.item("summary", None, logged.summary, Reason.COMPACT)
    operations.replace_history(state, (summary, *kept, *items))
    _correct_startup_files(replayed, logged, Reason.COMPACT)
    entered = (*state.conversation.front, *state.conversation.log)
    return replayed.end_step(logged.event, logged.time, entered, keeps_latest=keeps_latest)


def _preserved(replayed: ReplayedConversation, logged: LoggedStart) -> Iterator[Item]:
    """Yield the items of the records that a compaction leaves in place."""
    if logged.lacks_preserved:
        yield replayed.state.world.item("tool_result", None, None, history.FOLDED)
    inferred = list[Item]()
    for uuid, files in logged.preserved.items():
        for item in (item for of, items in replayed.recent if of == uuid for item in items):
            if item.lazy:  # These follow all results of their reply.
                inferred.append(item)
            else:
                yield item
        yield from (_item_of(replayed, file) for file in files if replayed.is_visible(file))
    yield from inferred


def _bring_back(replayed: ReplayedConversation, file: LoggedFile | LoggedAttachment | str) -> Item:
    """Return the item of a file that came back. It is entered in `seen_files` first, as disk changes are not logged."""
    state, wrapping = replayed.state, replayed.state.client.wrapping.file_after_compaction
    if isinstance(file, LoggedFile):
        replayed.past.restore(state, file)
        return replayed.count_as_loaded(file, replace(_item_of(replayed, file), reason=Reason.COMPACT))
    path = file if isinstance(file, str) else file.path
    replayed.past.put(state, path, file.text if isinstance(file, LoggedAttachment) and file.whole else None)
    state.remember(path, SeenAs.READ)
    if isinstance(file, str):
        return state.world.item("reference", path, None, Reason.COMPACT, tokens=0, wrapping=wrapping)
    return replace(_item_of(replayed, file), reason=Reason.COMPACT, wrapping=wrapping)


def _item_of(replayed: ReplayedConversation, file: LoggedFile | LoggedAttachment) -> Item:
    """Return the item that a file had before the compaction if its text is the same, or else a new one."""
    if isinstance(file, LoggedAttachment):
        return replayed.attachment_item(file)
    record = replayed.state.seen_files.get(file.path)
    if record and record.item and record.item.lazy and same_text(record.item.text, file.text):
        return replayed.confirm(record.item, file)
    return replayed.file_item(file)


def _correct_startup_files(replayed: ReplayedConversation, logged: LoggedStart, reason: Reason) -> None:
    state = replayed.state
    simulated = [item for item in state.conversation.front if _is_startup(item)]
    if logged.startup is None:
        replayed.infer(simulated)
        return
    files = _logged_startup_files(replayed, simulated, logged, reason)
    operations.replace_front(state, history.swapped(state.conversation.front, _is_startup, files))
    if not state.conversation.is_subagent:
        operations.replace_startup_files(state, files)


def _logged_startup_files(
    replayed: ReplayedConversation, simulated: Sequence[Item], logged: LoggedStart, reason: Reason
) -> list[Item]:
    unmatched, items = {item.path: item for item in simulated}, []
    for file in filter(replayed.is_visible, logged.startup or ()):
        item = unmatched.pop(file.path, None)
        if file.scope == "auto_memory":
            items.append(_memory_index(replayed, file, reason))
        elif item:
            items.append(replayed.confirm(item, file))
        else:
            replayed.note_difference("only_in_log", file.path)
            items.append(replayed.file_item(file, reason, is_lazy=False))
    for path in unmatched:
        replayed.note_difference("only_simulated", path)
    return items


def _memory_index(replayed: ReplayedConversation, file: LoggedFile, reason: Reason) -> Item:
    state = replayed.state
    item = next((item for item in state.conversation.startup.items if item.path == file.path), None)
    # The log has it before it is cleaned, and with Claude Code's warning after a cut.
    sent = cut(file.text, state.client.memory_cutoff).text
    if item and same_text(item.text, sent[: len(item.text or "")] if item.cut else sent):
        return replayed.confirm(item, replace(file, text=item.text or ""))
    if item or not state.fs.is_file(file.path):
        replayed.past.note_changed(file.path)
    else:
        replayed.note_difference("only_in_log", file.path)
    return replayed.file_item(file, reason, is_lazy=False)


def _is_startup(item: Item) -> bool:
    return item.kind == "instructions" and not item.lazy
