"""The model's writes and edits, which change the simulated disk only."""

from dataclasses import replace

from ctxsim.engine import changes, lazy, memory, sensitive
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Edit, Write
from ctxsim.engine.extras import hooks
from ctxsim.engine.items import Item
from ctxsim.engine.table import Met, Sight
from ctxsim.engine.turn import Turn
from ctxsim.fs import paths
from ctxsim.text.javascript import first_units

_SHOWN_LINES, _SHOWN_UNITS = 3, 200


def accepts_write(turn: Turn, event: Write) -> bool:
    _add_call(turn, event, event.text)
    return _is_allowed(turn, event.path, _write_problem(turn, event.path))


def accepts_edit(turn: Turn, event: Edit) -> bool:
    _add_call(turn, event, None if event.old is None else f"{event.old}{event.new}")
    text = turn.fs.text(event.path)
    text = None if text is None else text.replace("\r\n", "\n")
    if not _is_allowed(turn, event.path, _edit_problem(turn, event, text)):
        return False
    if not (text is not None and event.old) or (count := text.count(event.old)) == 1:
        return True
    if count == 0 and _fails_late(turn, event.path):
        return True  # it fails later, and hooks hear of that (edit-outside-fails-late)
    turn.decide(_miscounted(event.path, count))
    turn.add_text("tool_result", event.path, event.old, event.name)  # the error quotes it
    return False


def permits(turn: Turn, event: Write | Edit) -> bool:
    unasked = Decision(event.path, Reason.CALL_FAILED, "it needs an approval, which print mode cannot ask for")
    if turn.client.denies_link_write and not _is_no_link(turn, event.path):
        return False
    return turn.lets_pass(unasked if _needs_approval(turn, event.path) else None)


def write(turn: Turn, event: Write) -> bool:
    path = event.path
    if not _is_no_link(turn, path):
        return False
    _save(turn, path, turn.fs.read(path) or b"" if event.text is None else event.text.encode(errors="replace"))
    turn.calls[path] = replace(turn.table[path], time=turn.tick())
    _trigger(turn, path)
    return True


def edit(turn: Turn, event: Edit) -> bool:
    path = event.path
    if not _is_no_link(turn, path):
        return False
    raw, sight = turn.fs.text(path) or "", _sight(turn, path)
    before = raw.replace("\r\n", "\n")
    if event.old and event.old not in before:
        turn.decide(_miscounted(path, 0))
        return False
    if event.old is None or event.new is None:
        _save(turn, path, turn.fs.read(path) or b"", sight)
    else:
        after = _replaced(before, event.old, event.new)
        crlf = raw.count("\r\n") * 2 > raw.count("\n")
        _save(turn, path, (after.replace("\n", "\r\n") if crlf else after).encode(errors="replace"), sight)
        if sight is Sight.NONE and _may_show(turn, path):
            turn.add_text("tool_result", path, _surroundings(before, after, event.new), event.name)
    turn.calls[path] = None
    _trigger(turn, path)
    return True


def _is_no_link(turn: Turn, path: str) -> bool:
    entry = turn.fs.lstat(path)
    refusal = Decision(path, Reason.CALL_FAILED, "it is a link, and the client writes only to a link's target")
    return turn.lets_pass(refusal if entry and entry.kind == "link" else None)


def _sight(turn: Turn, path: str) -> Sight:
    """How much of a file the model has once it has edited it."""
    known = turn.table.get(path)
    if known is None:
        return Sight.NONE if turn.fs.stat(path) else Sight.WHOLE
    return Sight.PART if known.sight is Sight.WHOLE and (known.partial or _is_stale(turn, path)) else known.sight


def _may_show(turn: Turn, path: str) -> bool:
    """The lines are kept back where a read of them might have been refused or watched (edit-unseen-guarded)."""
    if not (turn.client.blind_edit_shows_lines and _could_read_freely(turn)):
        return False
    is_index = paths.name(path).lower() == "memory.md"  # edit-unseen-memory-name
    return not (_is_memory(turn, path) or is_index or sensitive.may_hold_secrets(path))


def _could_read_freely(turn: Turn) -> bool:
    return turn.has_tool("Read") and not hooks.watch_reads(turn)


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


def _write_problem(turn: Turn, path: str) -> str | None:
    known = turn.table.get(path)
    if not turn.fs.stat(path):
        return None
    if _is_unread_outside(turn, path) or (known is None and paths.extension(path) == ".ipynb"):
        return "the model has not read it"
    if known and known.partial:
        return "the model has not read it as it is on disk"
    return "it has changed since the model read it" if _is_stale(turn, path) else None


def _edit_problem(turn: Turn, event: Edit, text: str | None) -> str | None:
    if event.old is not None and event.old == event.new:
        return "the old and new text are the same"
    if text is None:
        return None if event.old == "" else "there is no such file"
    if event.old == "":
        return "the file is not empty" if text.strip() else None
    if paths.extension(event.path) == ".ipynb":
        return "notebooks have a tool of their own"
    known = turn.table.get(event.path)
    unread = not known or (known.partial and known.how is not Met.NAMED) or _is_stale(turn, event.path)
    if unread and not _reaches_outside(turn) and not _is_at_hand(turn, event.path):
        return "the model has not read it"
    is_stale = _is_stale(turn, event.path) and turn.table[event.path].how is not Met.NAMED
    if event.old is not None and text.count(event.old) != 1 and is_stale:
        return "it has changed since the model read it"  # edit-stale-is-not-quoted
    return None


def _miscounted(path: str, count: int) -> Decision:
    return Decision(path, Reason.CALL_FAILED, f"the old text occurs {count} times, not once")


def _reaches_outside(turn: Turn) -> bool:
    return turn.client.edits_unread_outside_files and _could_read_freely(turn)  # edit-outside-guarded


def _fails_late(turn: Turn, path: str) -> bool:
    """Outside the working folders, a file that was seen in part counts as unread (edit-outside-seen-in-part)."""
    known = turn.table.get(path)
    is_partial = known is not None and known.partial and _reaches_outside(turn) and not _is_at_hand(turn, path)
    return is_partial or _is_unread_outside(turn, path)


def _is_unread_outside(turn: Turn, path: str) -> bool:
    """An edit that a client lets through unread does not count as a read (write-after-partial-sight)."""
    known = turn.table.get(path)
    only_edited = known and known.sight is Sight.NONE and path in turn.calls and turn.calls[path] is None
    return not _is_at_hand(turn, path) and bool(not known or (only_edited and turn.client.edits_unread_outside_files))


def _is_stale(turn: Turn, path: str) -> bool:
    """Where the client holds only some lines, a newer time is enough (write-after-partial-sight)."""
    known, entry = turn.table.get(path), turn.fs.stat(path)
    if known is None or entry is None or entry.time <= known.time:
        return False
    return known.lines is not None or known.how is Met.EXCERPTED or turn.fs.text(path) != known.raw


def _is_at_hand(turn: Turn, path: str) -> bool:
    inside = turn.setup.is_working(path) and turn.setup.is_working(turn.fs.destination(path))
    return inside or _is_memory(turn, path)


def _is_memory(turn: Turn, path: str) -> bool:
    return paths.is_within(path, memory.folder(turn.setup))


def _is_allowed(turn: Turn, path: str, problem: str | None) -> bool:
    if denied := turn.world.denials.of_path(path, "Read", "Edit", folder=turn.shell_folder):
        turn.decide(denied)
        return False
    if turn.fs.stat(path) and not turn.fs.is_file(path):
        problem = "it is not a file"
    elif any(turn.fs.stat(above) and not turn.fs.is_folder(above) for above in paths.lineage(paths.parent(path))):
        problem = "its folder cannot be made"
    if problem:
        turn.decide(Decision(path, Reason.CALL_FAILED, problem))
    return not problem


def _needs_approval(turn: Turn, path: str) -> bool:
    """In a terminal, the user is taken to approve."""
    launch = turn.setup.launch
    bypassed = launch.arguments.has("--dangerously-skip-permissions")
    if launch.mode == "terminal" or bypassed or launch.arguments.last("--permission-mode") == "bypassPermissions":
        return False
    return not _is_memory(turn, path) and any(map(sensitive.is_guarded, (path, turn.fs.destination(path))))


def _add_call(turn: Turn, event: Write | Edit, text: str | None) -> None:
    tokens = turn.world.count(text or "")
    turn.add(Item("write", event.path, None, tokens, event.name, size_known=text is not None))


def _save(turn: Turn, path: str, data: bytes, sight: Sight = Sight.WHOLE) -> None:
    turn.put(path, data)
    turn.remember(path, Met.WRITTEN, sight=sight)
    turn.touched += (path,)


def _trigger(turn: Turn, path: str) -> None:
    if turn.client.write_triggers:
        lazy.trigger(turn, path)
    else:
        turn.decide(Decision(path, Reason.NO_TRIGGER, f"in {turn.client.version} a write or an edit loads nothing"))
