"""The model's writes and edits, which change the simulated disk only."""

from codecs import BOM_UTF8

from ctxsim import paths
from ctxsim.engine.decisions import Decision, failure, no_trigger
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Edit, Write
from ctxsim.engine.instructions import lazy
from ctxsim.engine.state.seen_files import Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import changes, memory_reminder, write_rules
from ctxsim.engine.tools.calls import Tool
from ctxsim.text.javascript import first_units

_SHOWN_LINES, _SHOWN_UNITS = 3, 200


def _accepts_write(state: State, event: Write) -> bool:
    _add_call(state, event, event.text)
    path, problem = event.path, write_rules.write_problem(state, event.path)
    if state.fs.is_folder(path) and not state.client.refuses_folder_write and problem is None:
        # It fails later, and hooks run for that (write-to-folder).
        return state.allow_unless(write_rules.denial(state, path))
    return _is_allowed(state, path, problem)


def _accepts_edit(state: State, event: Edit) -> bool:
    _add_call(state, event, None if event.old is None else f"{event.old}{event.new}")
    text = state.fs.text(event.path)
    text = None if text is None else text.replace("\r\n", "\n")
    if not _is_allowed(state, event.path, write_rules.edit_problem(state, event, text)):
        return False
    if not (text is not None and event.old) or (count := text.count(event.old)) == 1:
        return True
    if count == 0 and write_rules.fails_late(state, event.path):
        return True  # it fails later, and hooks run for that (edit-outside-fails-late)
    state.decide(_miscounted(event.path, count))
    state.add_text("tool_result", event.path, event.old, event.name)  # the error quotes it
    return False


def _permits(state: State, event: Write | Edit) -> bool:
    unasked = failure(event.path, Cause.NEEDS_APPROVAL)
    if state.client.denies_link_write and not _allow_unless_link(state, event.path):
        return False
    return state.allow_unless(unasked if write_rules.needs_approval(state, event.path) else None)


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
    raw, portion = state.fs.text(path) or "", write_rules.known_portion(state, path)
    before = raw.replace("\r\n", "\n")
    if event.old and event.old not in before:
        state.decide(_miscounted(path, 0))
        return False
    record = state.seen_files.get(path)
    if event.old == "" and state.fs.stat(path) and write_rules.must_read_before_filling(state, path):
        state.decide(failure(path, Cause.NOT_READ))  # edit-of-empty-file-outside
        return False
    is_blind = (record.is_blind or write_rules.is_stale(state, path)) if record else portion is Portion.NONE
    # The edit does not make up for a text that was only named or altered (write-after-edit-of-named-file).
    partial = record is not None and record.partial and state.client.edit_keeps_partial_sight
    if event.old is None or event.new is None:
        _save(state, path, state.fs.read(path) or b"")
    else:
        after = _replaced(before, event.old, event.new)
        crlf = raw.count("\r\n") * 2 > raw.count("\n")
        _save(state, path, (after.replace("\n", "\r\n") if crlf else after).encode(errors="replace"))
        if portion is Portion.NONE and write_rules.may_show(state, path):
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


def _miscounted(path: str, count: int) -> Decision:
    return failure(path, Cause.NOT_ONE_MATCH, count)


def _is_allowed(state: State, path: str, problem: Cause | None) -> bool:
    if not state.allow_unless(write_rules.denial(state, path)):
        return False
    if state.fs.stat(path) and not state.fs.is_file(path):
        problem = Cause.NOT_A_FILE
    elif any(state.fs.stat(above) and not state.fs.is_folder(above) for above in paths.lineage(paths.parent(path))):
        problem = Cause.NO_FOLDER_FOR_IT
    if problem:
        state.decide(failure(path, problem))
    return not problem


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
