"""Whether an instruction file's text is in context already, under its own name or another."""

import re
from enum import Enum, auto

from ctxsim import paths
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world
from ctxsim.text.javascript import trim

_WORKTREE = re.compile(r"/\.claude/worktrees/[^/]+(?=/)")


class Holder(Enum):
    LAZY = auto()
    """A copy that a trigger loaded, or that a compaction brought back."""
    START = auto()
    MAIN_CHECKOUT = auto()
    """The file that a worktree's file stands for (worktree-file-same-as-in-main)."""


def holder(state: State, path: str, text: str) -> Holder | None:
    """Which copy of a file is its latest, if that has this text."""
    latest = _latest(state, path)
    if latest is None and _WORKTREE.search(path) and (in_main := _latest(state, _WORKTREE.sub("", path, count=1))):
        latest = Holder.MAIN_CHECKOUT, in_main[1]
    return latest[0] if latest and trim(latest[1]) == trim(text) else None


def record_use(state: State, path: str) -> None:
    """Record that a tool call, an attachment or a notice names `path`, after which a copy may be out of date.

    A copy of that file then no longer counts for its other names. If no trigger has met the file, Claude Code does not
    know which one it is, and this holds for every copy (second-name-lost).
    """
    if not (_has_second_names(path) and state.client.skips_text_in_context):
        return
    conversation = state.conversation
    held = [*conversation.copies, *(item.path for item in state.startup_files if item.path)]
    if (copy := conversation.copies.get(path)) and not copy.is_from_resume:
        held = [other for other in held if _is_same_file(state, other, path)]
    conversation.lose_second_names(held)


def differs_on_disk(state: State, path: str) -> bool:
    """Return whether a file has changed in any way, white space included, since a trigger loaded it."""
    copy = state.conversation.copies.get(path)
    return copy is not None and copy.raw is not None and copy.raw != state.fs.text(path)


@cached_per_world
def _shared_name(world: World, path: str) -> str:
    """A `.claude` that is itself a link is not followed (link-dot-claude-is-no-second-name)."""
    folder = paths.parent(path)
    real = _shared_name(world, folder) if paths.name(folder) == ".claude" else world.fs.destination(folder)
    return paths.child(real, paths.name(path))


def _latest(state: State, path: str) -> tuple[Holder, str] | None:
    """A copy may have come by another name of its folder (link-folder-second-name)."""
    conversation = state.conversation
    real = _shared_name(state.world, path) if _has_second_names(path) else path
    found = [(Holder.START, item.path, item.text or "") for item in state.startup_files if item.path in (path, real)]
    for other, copy in conversation.copies.items():
        if other == path or _is_same_file(state, other, path):
            found.append((Holder.START if copy.is_from_resume else Holder.LAZY, other, copy.item.text or ""))
    for kind, other, text in reversed(found):
        if other == path or not (other in conversation.unrecognised or state.model.row.gets_second_names):
            return kind, text
    return None


def _has_second_names(path: str) -> bool:
    """Any other file loads once for each of its names (second-name-only-of-claude-md)."""
    return paths.name(path).lower() in ("claude.md", "claude.local.md")


def _is_same_file(state: State, other: str, path: str) -> bool:
    is_possible = paths.name(other) == paths.name(path) and _has_second_names(path)
    return is_possible and _shared_name(state.world, other) == _shared_name(state.world, path)
