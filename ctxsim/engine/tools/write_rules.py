"""When Claude Code lets the model write or edit a file: what it must have seen, and what needs approval."""

from ctxsim import paths
from ctxsim.engine.decisions import Decision
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Edit
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import memory
from ctxsim.engine.state.seen_files import WHOLE_FILE, FileRecord, Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import sensitive


def write_problem(state: State, path: str) -> Cause | None:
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


def edit_problem(state: State, event: Edit, text: str | None) -> Cause | None:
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
    stale = is_stale(state, event.path)
    unread = not record or (record.partial and record.how is not SeenAs.NAMED) or stale
    if unread and not _reaches_outside(state) and not _is_in_reach(state, event.path):
        return Cause.NOT_READ
    has_changed = stale and state.seen_files[event.path].how is not SeenAs.NAMED
    if has_changed and (not state.has_tool("Read") or (event.old is not None and text.count(event.old) != 1)):
        return Cause.CHANGED_SINCE_READ  # edit-stale-is-not-quoted
    return None


def fails_late(state: State, path: str) -> bool:
    """Outside the working folders, a file that was seen in part counts as unread (edit-outside-seen-in-part)."""
    record = state.seen_files.get(path)
    is_partial = record is not None and record.partial and _reaches_outside(state) and not _is_in_reach(state, path)
    return is_partial or _is_unread_outside(state, path)


def must_read_before_filling(state: State, path: str) -> bool:
    if _must_read_first(state) and path not in state.seen_files:  # edit-of-empty-file-unread
        return True
    return _is_unread_outside(state, path) and not _reaches_outside(state)


def needs_approval(state: State, path: str) -> bool:
    """In a terminal, the user is taken to approve."""
    launch = state.setup.launch
    bypassed = launch.arguments.has("--dangerously-skip-permissions")
    if launch.mode == "terminal" or bypassed or launch.arguments.last("--permission-mode") == "bypassPermissions":
        return False
    real, setup = state.fs.destination(path), state.setup
    leads_out = setup.is_working(path) and not setup.is_working(real)  # write-through-link-that-leaves
    is_guarded = any(map(sensitive.is_guarded, (path, real))) or (leads_out and state.client.asks_before_link_leaves)
    return is_guarded and not _is_memory(state, path)


def denial(state: State, path: str) -> Decision | None:
    denials = state.world.denials
    return denials.of_path(path, "Read", "Edit", folder=state.shell_folder) or denials.of_every_file(path)


def may_show(state: State, path: str) -> bool:
    """The lines are left out where a read might have been refused or watched (edit-unseen-guarded)."""
    if not (state.client.blind_edit_shows_lines and _could_read_freely(state)):
        return False
    is_index = paths.name(path).lower() == "memory.md"  # edit-unseen-memory-name
    return not (_is_memory(state, path) or is_index or sensitive.may_hold_secrets(path))


def known_portion(state: State, path: str) -> Portion:
    """How much of a file the model has when it edits it."""
    record = state.seen_files.get(path)
    if record is None:
        return Portion.NONE if state.fs.stat(path) else Portion.WHOLE
    return (
        Portion.PART
        if record.portion is Portion.WHOLE and (record.partial or is_stale(state, path))
        else record.portion
    )


def is_stale(state: State, path: str) -> bool:
    return _has_changed(state, path, state.seen_files.get(path))


def _has_changed(state: State, path: str, record: FileRecord | None) -> bool:
    """Where Claude Code holds only some lines, a newer time is enough (write-after-partial-sight)."""
    entry = state.fs.stat(path)
    if record is None or entry is None or entry.time <= record.time:
        return False
    holds_part = record.lines is not None or record.how is SeenAs.EXCERPTED
    return holds_part or (record.asked != WHOLE_FILE and record.is_large) or state.fs.text(path) != record.raw


def _is_unread_outside(state: State, path: str) -> bool:
    """An edit that a client lets through unread does not count as a read (write-after-partial-sight)."""
    record = state.seen_files.get(path)
    is_unread = record is None or (record.is_blind and state.client.edits_unread_outside_files)
    return is_unread and not _is_in_reach(state, path)


def _reaches_outside(state: State) -> bool:
    return state.client.edits_unread_outside_files and _could_read_freely(state)  # edit-outside-guarded


def _must_read_first(state: State) -> bool:
    return state.model.row.must_read_first or not state.has_tool("Read")  # edit-without-read-tool


def _could_read_freely(state: State) -> bool:
    return state.has_tool("Read") and not hooks.watch_reads(state)


def _is_in_reach(state: State, path: str) -> bool:
    inside = state.setup.is_working(path) and state.setup.is_working(state.fs.destination(path))
    return inside or _is_memory(state, path)


def _is_memory(state: State, path: str) -> bool:
    return paths.is_within(path, memory.folder(state.setup))
