"""The model's writes and edits, which change the simulated disk only."""

from codecs import BOM_UTF8

from ctxsim import paths
from ctxsim.engine.decisions import Decision, failure, no_trigger
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Edit, Write
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import lazy, memory
from ctxsim.engine.state.seen_files import WHOLE_FILE, FileRecord, Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import changes, memory_reminder, sensitive
from ctxsim.engine.tools.calls import Tool
from ctxsim.text.javascript import first_units

_SHOWN_LINES, _SHOWN_UNITS = 3, 200


def _accepts_write(state: State, event: Write) -> bool:
    _add_call(state, event, event.text)
    path = event.path
    if state.fs.is_folder(path) and not state.client.refuses_folder_write and _write_problem(state, path) is None:
        return state.allow_unless(_denial(state, path))  # it fails later, and hooks run for that (write-to-folder)
    return _is_allowed(state, path, _write_problem(state, path))


def _accepts_edit(state: State, event: Edit) -> bool:
    _add_call(state, event, None if event.old is None else f"{event.old}{event.new}")
    text = state.fs.text(event.path)
    text = None if text is None else text.replace("\r\n", "\n")
    if not _is_allowed(state, event.path, _edit_problem(state, event, text)):
        return False
    if not (text is not None and event.old) or (count := text.count(event.old)) == 1:
        return True
    if count == 0 and _fails_late(state, event.path):
        return True  # it fails later, and hooks run for that (edit-outside-fails-late)
    state.decide(_miscounted(event.path, count))
    state.add_text("tool_result", event.path, event.old, event.name)  # the error quotes it
    return False


def _permits(state: State, event: Write | Edit) -> bool:
    unasked = failure(event.path, Cause.NEEDS_APPROVAL)
    if state.client.denies_link_write and not _allow_unless_link(state, event.path):
        return False
    return state.allow_unless(unasked if _needs_approval(state, event.path) else None)


def _write(state: State, event: Write) -> bool:
    path = event.path
    if not _allow_unless_link(state, path):
        return False
    if state.fs.is_folder(path):
        state.decide(failure(path, Cause.NOT_A_FILE))
        return False
    old = state.fs.read(path) or b""
    new = old if event.text is None else event.text.encode(errors="replace")
    keeps_mark = state.client.write_keeps_byte_order_mark and old.startswith(BOM_UTF8)  # write-keeps-byte-order-mark
    _save(state, path, BOM_UTF8 + new.removeprefix(BOM_UTF8) if keeps_mark else new)
    state.remember(path, SeenAs.WRITTEN)
    state.record_call(path, has_text=True)
    _trigger(state, path)
    return True


def _edit(state: State, event: Edit) -> bool:
    path = event.path
    if not _allow_unless_link(state, path):
        return False
    raw, portion = state.fs.text(path) or "", _portion(state, path)
    before = raw.replace("\r\n", "\n")
    if event.old and event.old not in before:
        state.decide(_miscounted(path, 0))
        return False
    record = state.seen_files.get(path)
    if event.old == "" and state.fs.stat(path) and _must_read_before_filling(state, path):
        state.decide(failure(path, Cause.NOT_READ))  # edit-of-empty-file-outside
        return False
    is_blind = (record.is_blind or _is_stale(state, path)) if record else portion is Portion.NONE
    # The edit does not make up for a text that was only named or altered (write-after-edit-of-named-file).
    partial = record is not None and record.partial and state.client.edit_keeps_partial_sight
    if event.old is None or event.new is None:
        _save(state, path, state.fs.read(path) or b"")
    else:
        after = _replaced(before, event.old, event.new)
        crlf = raw.count("\r\n") * 2 > raw.count("\n")
        _save(state, path, (after.replace("\n", "\r\n") if crlf else after).encode(errors="replace"))
        if portion is Portion.NONE and _may_show(state, path):
            state.add_text("tool_result", path, _surroundings(before, after, event.new), event.name)
    # An edit of a file that was seen in part leaves none of it known (edit-twice-after-partial-read).
    portion = Portion.WHOLE if portion is Portion.WHOLE else Portion.NONE
    state.remember(path, SeenAs.WRITTEN, partial=partial, portion=portion, is_blind=is_blind)
    state.record_call(path, has_text=False)
    _trigger(state, path)
    return True


WRITE = Tool(_write, _accepts_write, _permits, memory_reminder.after_write)
EDIT = Tool(_edit, _accepts_edit, _permits, memory_reminder.after_write)


def _allow_unless_link(state: State, path: str) -> bool:
    entry = state.fs.lstat(path)
    refusal = failure(path, Cause.WRITE_TO_LINK)
    return state.allow_unless(refusal if entry and entry.kind == "link" else None)


def _portion(state: State, path: str) -> Portion:
    """How much of a file the model has when it edits it."""
    record = state.seen_files.get(path)
    if record is None:
        return Portion.NONE if state.fs.stat(path) else Portion.WHOLE
    return (
        Portion.PART
        if record.portion is Portion.WHOLE and (record.partial or _is_stale(state, path))
        else record.portion
    )


def _may_show(state: State, path: str) -> bool:
    """The lines are left out where a read might have been refused or watched (edit-unseen-guarded)."""
    if not (state.client.blind_edit_shows_lines and _could_read_freely(state)):
        return False
    is_index = paths.name(path).lower() == "memory.md"  # edit-unseen-memory-name
    return not (_is_memory(state, path) or is_index or sensitive.may_hold_secrets(path))


def _must_read_first(state: State) -> bool:
    return state.model.row.must_read_first or not state.has_tool("Read")  # edit-without-read-tool


def _could_read_freely(state: State) -> bool:
    return state.has_tool("Read") and not hooks.watch_reads(state)


def _surroundings(before: str, after: str, new: str) -> str:
    """A file's first lines and those around an edit, except the model's own (edit-unseen-shows-lines)."""
    shown, own = dict(enumerate(after.split("\n")[:_SHOWN_LINES])), set(new.split("\n"))
    for index, line, is_new in changes.changed_lines(before, after, _SHOWN_LINES):
        shown[index] = line
        if is_new and line in own:
            del shown[index]
    return "\n".join(first_units(line, _SHOWN_UNITS) for line in shown.values())


def _replaced(text: str, old: str, new: str) -> str:
    if not old:
        return new
    # Deleting a line's text takes its line break along.
    return text.replace(old + "\n" if not new and not old.endswith("\n") and old + "\n" in text else old, new, 1)


def _write_problem(state: State, path: str) -> Cause | None:
    record = state.seen_files.get(path)
    if not state.fs.stat(path):
        return None
    is_topic = _is_memory(state, path) and path != memory.index_path(state.setup)  # write-over-unread-memory
    is_protected = paths.extension(path) == ".ipynb" or (is_topic and state.client.memory_needs_read_before_write)
    needs_read = _must_read_first(state) or is_protected
    if _is_unread_outside(state, path) or (record is None and needs_read):
        return Cause.NOT_READ
    if record and record.partial:
        return Cause.NOT_READ_AS_ON_DISK
    last_seen = record or state.conversation.seen_earlier.get(path)  # write-after-compact-and-change
    return Cause.CHANGED_SINCE_READ if _has_changed(state, path, last_seen) else None


def _edit_problem(state: State, event: Edit, text: str | None) -> Cause | None:
    if event.old is not None and event.old == event.new:
        return Cause.SAME_TEXT
    if text is None:
        return None if event.old == "" else Cause.NO_SUCH_FILE
    if event.old == "":
        return Cause.NOT_EMPTY if text.strip() else None
    if paths.extension(event.path) == ".ipynb":
        return Cause.NOTEBOOK
    record = state.seen_files.get(event.path)
    if _must_read_first(state) and (not record or record.partial):
        return Cause.NOT_READ
    unread = not record or (record.partial and record.how is not SeenAs.NAMED) or _is_stale(state, event.path)
    if unread and not _reaches_outside(state) and not _is_in_reach(state, event.path):
        return Cause.NOT_READ
    is_stale = _is_stale(state, event.path) and state.seen_files[event.path].how is not SeenAs.NAMED
    if is_stale and (not state.has_tool("Read") or (event.old is not None and text.count(event.old) != 1)):
        return Cause.CHANGED_SINCE_READ  # edit-stale-is-not-quoted
    return None


def _miscounted(path: str, count: int) -> Decision:
    return failure(path, Cause.NOT_ONE_MATCH, count)


def _reaches_outside(state: State) -> bool:
    return state.client.edits_unread_outside_files and _could_read_freely(state)  # edit-outside-guarded


def _fails_late(state: State, path: str) -> bool:
    """Outside the working folders, a file that was seen in part counts as unread (edit-outside-seen-in-part)."""
    record = state.seen_files.get(path)
    is_partial = record is not None and record.partial and _reaches_outside(state) and not _is_in_reach(state, path)
    return is_partial or _is_unread_outside(state, path)


def _must_read_before_filling(state: State, path: str) -> bool:
    if _must_read_first(state) and path not in state.seen_files:  # edit-of-empty-file-unread
        return True
    return _is_unread_outside(state, path) and not _reaches_outside(state)


def _is_unread_outside(state: State, path: str) -> bool:
    """An edit that a client lets through unread does not count as a read (write-after-partial-sight)."""
    record = state.seen_files.get(path)
    is_unread = record is None or (record.is_blind and state.client.edits_unread_outside_files)
    return is_unread and not _is_in_reach(state, path)


def _is_stale(state: State, path: str) -> bool:
    return _has_changed(state, path, state.seen_files.get(path))


def _has_changed(state: State, path: str, record: FileRecord | None) -> bool:
    """Where Claude Code holds only some lines, a newer time is enough (write-after-partial-sight)."""
    entry = state.fs.stat(path)
    if record is None or entry is None or entry.time <= record.time:
        return False
    holds_part = record.lines is not None or record.how is SeenAs.EXCERPTED
    return holds_part or (record.asked != WHOLE_FILE and record.is_large) or state.fs.text(path) != record.raw


def _is_in_reach(state: State, path: str) -> bool:
    inside = state.setup.is_working(path) and state.setup.is_working(state.fs.destination(path))
    return inside or _is_memory(state, path)


def _is_memory(state: State, path: str) -> bool:
    return paths.is_within(path, memory.folder(state.setup))


def _denial(state: State, path: str) -> Decision | None:
    denials = state.world.denials
    return denials.of_path(path, "Read", "Edit", folder=state.shell_folder) or denials.of_every_file(path)


def _is_allowed(state: State, path: str, problem: Cause | None) -> bool:
    if not state.allow_unless(_denial(state, path)):
        return False
    if state.fs.stat(path) and not state.fs.is_file(path):
        problem = Cause.NOT_A_FILE
    elif any(state.fs.stat(above) and not state.fs.is_folder(above) for above in paths.lineage(paths.parent(path))):
        problem = Cause.NO_FOLDER_FOR_IT
    if problem:
        state.decide(failure(path, problem))
    return not problem


def _needs_approval(state: State, path: str) -> bool:
    """In a terminal, the user is taken to approve."""
    launch = state.setup.launch
    bypassed = launch.arguments.has("--dangerously-skip-permissions")
    if launch.mode == "terminal" or bypassed or launch.arguments.last("--permission-mode") == "bypassPermissions":
        return False
    real, setup = state.fs.destination(path), state.setup
    leads_out = setup.is_working(path) and not setup.is_working(real)  # write-through-link-that-leaves
    is_guarded = any(map(sensitive.is_guarded, (path, real))) or (leads_out and state.client.asks_before_link_leaves)
    return is_guarded and not _is_memory(state, path)


def _add_call(state: State, event: Write | Edit, text: str | None) -> None:
    tokens = state.world.count(text or "")
    state.add(state.world.item("write", event.path, None, event.name, tokens=tokens, size_known=text is not None))


def _save(state: State, path: str, data: bytes) -> None:
    state.put(path, data)
    state.event.touched.append(path)


def _trigger(state: State, path: str) -> None:
    if state.client.write_triggers:
        lazy.trigger(state, path)
    else:
        state.decide(no_trigger(path, Cause.WRITE_LOADS_NOTHING, state.client.version))
