"""Noticing that the disk has changed.

An editor's watchers cover only the workspace and drop some events, and some editors have none. So the server also
looks again at each path that the engine has looked at, which includes the user's own files wherever they are.
"""

from enum import IntEnum

from ctxsim import paths
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.fs.disk import Disk


class DiskChange(IntEnum):
    NONE = 0
    TEXT = 1
    NAMES = 2
    """Files may have been added or removed."""


def poll(project: EditedProject) -> DiskChange:
    """Compare the disk with what the engine has seen of it."""
    seen, now = project.disk, Disk()
    if seen is None:
        return DiskChange.NONE
    if any(now.children(path) != names for path, names in seen._children.items()):
        return DiskChange.NAMES
    changed = [(old, now.entry(path)) for path, old in seen._entries.items() if now.entry(path) != old]
    return max((DiskChange.TEXT if old and new else DiskChange.NAMES for old, new in changed), default=DiskChange.NONE)


def effect_of(project: EditedProject, path: str, *, is_text_change: bool) -> DiskChange:
    """Return what it means for the project that a file has changed its text, or else was created or deleted."""
    seen = project.disk
    if paths.name(path) == ".gitignore" or path.endswith("/.git/info/exclude"):
        return DiskChange.NAMES
    if seen is None:
        return DiskChange.NONE if is_text_change else DiskChange.NAMES
    path, root = project.engine_path(path), project.saved.root
    if is_text_change:
        return DiskChange.TEXT if path in seen._entries else DiskChange.NONE
    if path in seen._entries or paths.parent(path) in seen._children:
        return DiskChange.NAMES
    # A build or an install makes thousands of files that git ignores.
    is_listed = paths.is_within(path, root) and path != root and "/.git/" not in path
    return DiskChange.NAMES if is_listed and not seen.ignores(path, root) else DiskChange.NONE
