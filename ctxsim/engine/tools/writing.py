"""The model's writes and edits, which change the simulated disk only."""

from dataclasses import replace

from ctxsim import paths
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Edit, Write
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import lazy, memory
from ctxsim.engine.items import Item
from ctxsim.engine.state.seen_files import Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import changes, sensitive
from ctxsim.text.javascript import first_units

_SHOWN_LINES, _SHOWN_UNITS = 3, 200


def accepts_write(state: State, event: Write) -> bool:
    _add_call(state, event, event.text)
    return _is_allowed(state, event.path, _write_problem(state, event.path))


def accepts_edit(state: State, event: Edit) -> bool:
    _add_call(state, event, None if event.old is None else f"{event.old}{event.new}")
    text = state.fs.text(event.path)
    text = None if text is None else text.replace("\r\n", "\n")
    if not _is_allowed(state, event.path, _edit_problem(state, event, text)):
        return False
    if not (text is not None and event.old) or (count := text.count(event.old)) == 1:
        return True
    if count == 0 and _fails_late(state, event.path):
        return True  # it fails later, and hooks hear of that (edit-outside-fails-late)
    state.decide(_miscounted(event.path, count))
    state.add_text("tool_result", event.path, event.old, event.name)  # the error quotes it
    return False


def permits(state: State, event: Write | Edit) -> bool:
    unasked = Decision(event.path, Reason.CALL_FAILED, "it needs an approval, which print mode cannot ask for")
    if state.client.denies_link_write and not _is_no_link(state, event.path):
        return False
    return state.allow_unless(unasked if _needs_approval(state, event.path) else None)


def write(state: State, event: Write) -> bool:
    path = event.path
    if not _is_no_link(state, path):
        return False
    _save(state, path, state.fs.read(path) or b"" if event.text is None else event.text.encode(errors="replace"))
    state.calls[path] = replace(state.seen_files[path], time=state.tick())
    _trigger(state, path)
    return True


def edit(state: State, event: Edit) -> bool:
    path = event.path
    if not _is_no_link(state, path):
        return False
    raw, portion = state.fs.text(path) or "", _portion(state, path)
    before = raw.replace("\r\n", "\n")
    if event.old and event.old not in before:
        state.decide(_miscounted(path, 0))
        return False
    if event.old is None or event.new is None:
        _save(state, path, state.fs.read(path) or b"", portion)
    else:
        after = _replaced(before, event.old, event.new)
        crlf = raw.count("\r\n") * 2 > raw.count("\n")
        _save(state, path, (after.replace("\n", "\r\n") if crlf else after).encode(errors="replace"), portion)
        if portion is Portion.NONE and _may_show(state, path):
            state.add_text("tool_result", path, _surroundings(before, after, event.new), event.name)
    state.calls[path] = None
    _trigger(state, path)
    return True


def _is_no_link(state: State, path: str) -> bool:
    entry = state.fs.lstat(path)
    refusal = Decision(path, Reason.CALL_FAILED, "it is a link, and the client writes only to a link's target")
    return state.allow_unless(refusal if entry and entry.kind == "link" else None)


def _portion(state: State, path: str) -> Portion:
    """How much of a file the model has once it has edited it."""
    known = state.seen_files.get(path)
    if known is None:
        return Portion.NONE if state.fs.stat(path) else Portion.WHOLE
    return (
        Portion.PART if known.portion is Portion.WHOLE and (known.partial or _is_stale(state, path)) else known.portion
    )


def _may_show(state: State, path: str) -> bool:
    """The lines are kept back where a read of them might have been refused or watched (edit-unseen-guarded)."""
    if not (state.client.blind_edit_shows_lines and _could_read_freely(state)):
        return False
    is_index = paths.name(path).lower() == "memory.md"  # edit-unseen-memory-name
    return not (_is_memory(state, path) or is_index or sensitive.may_hold_secrets(path))


def _could_read_freely(state: State) -> bool:
    return state.has_tool("Read") and not hooks.watch_reads(state)


def _surroundings(before: str, after: str, new: str) -> str:
    """A file's first lines and those around an edit, less the ones that the model wrote (edit-unseen-shows-lines)."""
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


def _write_problem(state: State, path: str) -> str | None:
    known = state.seen_files.get(path)
    if not state.fs.stat(path):
        return None
    if _is_unread_outside(state, path) or (known is None and paths.extension(path) == ".ipynb"):
        return "the model has not read it"
    if known and known.partial:
        return "the model has not read it as it is on disk"
    return "it has changed since the model read it" if _is_stale(state, path) else None


def _edit_problem(state: State, event: Edit, text: str | None) -> str | None:
    if event.old is not None and event.old == event.new:
        return "the old and new text are the same"
    if text is None:
        return None if event.old == "" else "there is no such file"
    if event.old == "":
        return "the file is not empty" if text.strip() else None
    if paths.extension(event.path) == ".ipynb":
        return "notebooks have a tool of their own"
    known = state.seen_files.get(event.path)
    unread = not known or (known.partial and known.how is not SeenAs.NAMED) or _is_stale(state, event.path)
    if unread and not _reaches_outside(state) and not _is_at_hand(state, event.path):
        return "the model has not read it"
    is_stale = _is_stale(state, event.path) and state.seen_files[event.path].how is not SeenAs.NAMED
    if event.old is not None and text.count(event.old) != 1 and is_stale:
        return "it has changed since the model read it"  # edit-stale-is-not-quoted
    return None


def _miscounted(path: str, count: int) -> Decision:
    return Decision(path, Reason.CALL_FAILED, f"the old text occurs {count} times, not once")


def _reaches_outside(state: State) -> bool:
    return state.client.edits_unread_outside_files and _could_read_freely(state)  # edit-outside-guarded


def _fails_late(state: State, path: str) -> bool:
    """Outside the working folders, a file that was seen in part counts as unread (edit-outside-seen-in-part)."""
    known = state.seen_files.get(path)
    is_partial = known is not None and known.partial and _reaches_outside(state) and not _is_at_hand(state, path)
    return is_partial or _is_unread_outside(state, path)


def _is_unread_outside(state: State, path: str) -> bool:
    """An edit that a client lets through unread does not count as a read (write-after-partial-sight)."""
    known = state.seen_files.get(path)
    only_edited = known and known.portion is Portion.NONE and path in state.calls and state.calls[path] is None
    return not _is_at_hand(state, path) and bool(not known or (only_edited and state.client.edits_unread_outside_files))


def _is_stale(state: State, path: str) -> bool:
    """Where the client holds only some lines, a newer time is enough (write-after-partial-sight)."""
    known, entry = state.seen_files.get(path), state.fs.stat(path)
    if known is None or entry is None or entry.time <= known.time:
        return False
    return known.lines is not None or known.how is SeenAs.EXCERPTED or state.fs.text(path) != known.raw


def _is_at_hand(state: State, path: str) -> bool:
    inside = state.setup.is_working(path) and state.setup.is_working(state.fs.destination(path))
    return inside or _is_memory(state, path)


def _is_memory(state: State, path: str) -> bool:
    return paths.is_within(path, memory.folder(state.setup))


def _is_allowed(state: State, path: str, problem: str | None) -> bool:
    if denied := state.world.denials.of_path(path, "Read", "Edit", folder=state.shell_folder):
        state.decide(denied)
        return False
    if state.fs.stat(path) and not state.fs.is_file(path):
        problem = "it is not a file"
    elif any(state.fs.stat(above) and not state.fs.is_folder(above) for above in paths.lineage(paths.parent(path))):
        problem = "its folder cannot be made"
    if problem:
        state.decide(Decision(path, Reason.CALL_FAILED, problem))
    return not problem


def _needs_approval(state: State, path: str) -> bool:
    """In a terminal, the user is taken to approve."""
    launch = state.setup.launch
    bypassed = launch.arguments.has("--dangerously-skip-permissions")
    if launch.mode == "terminal" or bypassed or launch.arguments.last("--permission-mode") == "bypassPermissions":
        return False
    return not _is_memory(state, path) and any(map(sensitive.is_guarded, (path, state.fs.destination(path))))


def _add_call(state: State, event: Write | Edit, text: str | None) -> None:
    tokens = state.world.count(text or "")
    state.add(Item("write", event.path, None, tokens, event.name, size_known=text is not None))


def _save(state: State, path: str, data: bytes, portion: Portion = Portion.WHOLE) -> None:
    state.put(path, data)
    state.remember(path, SeenAs.WRITTEN, portion=portion)
    state.touched += (path,)


def _trigger(state: State, path: str) -> None:
    if state.client.write_triggers:
        lazy.trigger(state, path)
    else:
        state.decide(Decision(path, Reason.NO_TRIGGER, f"in {state.client.version} a write or an edit loads nothing"))
