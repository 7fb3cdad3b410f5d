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


@cached_per_world
def _shared_name(world: World, path: str) -> str:
    """A `.claude` that is itself a link is not followed (link-dot-claude-is-no-second-name)."""
    folder = paths.parent(path)
    real = _shared_name(world, folder) if paths.name(folder) == ".claude" else world.fs.destination(folder)
    return paths.child(real, paths.name(path))


def _latest(state: State, path: str) -> tuple[Holder, str] | None:
    """A copy may have come by another name of its folder (link-folder-second-name)."""
    real, name = _shared_name(state.world, path), paths.name(path)
    found = [(Holder.START, item.path, item.text or "") for item in state.startup_files if item.path in (path, real)]
    for other, text in state.conversation.copies.items():
        if other.endswith(name) and _shared_name(state.world, other) == real:
            found.append((Holder.LAZY, other, text))
    counted = ((kind, text) for kind, other, text in reversed(found) if other == path or _is_recognised(state, other))
    return next(counted, None)


def _is_recognised(state: State, copy: str) -> bool:
    """A copy counts for its other names only until the model or the user names a file that is called the same."""
    for item in reversed(state.conversation.log):
        if item.kind == "instructions" and item.path == copy:
            break
        if item.kind in ("read", "write", "attachment") and paths.name(item.path or "") == paths.name(copy):
            return False
    return True
