"""Noticing that the disk has changed.

An editor's watchers cover only the workspace and drop some events, and some editors have none. So the server also
looks again at each path that the engine has looked at, which takes in the user's own files wherever they are.
"""

from collections.abc import Iterable
from enum import IntEnum

from lsprotocol import types

from ctxsim import paths
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folder import Folder
from ctxsim.fs.disk import Disk


class Change(IntEnum):
    NONE = 0
    TEXT = 1
    NAMES = 2
    """Files may have come or gone."""


def polled(folder: Folder) -> Change:
    seen, now = folder.disk, Disk()
    if seen is None:
        return Change.NONE
    if any(now.children(path) != names for path, names in seen._children.items()):
        return Change.NAMES
    changed = [(old, now.entry(path)) for path, old in seen._entries.items() if now.entry(path) != old]
    return max((Change.TEXT if old and new else Change.NAMES for old, new in changed), default=Change.NONE)


def reported(folder: Folder, events: Iterable[types.FileEvent]) -> Change:
    located = ((path_of(event.uri), event.type) for event in events)
    return max((_effect(folder, path, kind) for path, kind in located if path), default=Change.NONE)


def _effect(folder: Folder, path: str, kind: types.FileChangeType) -> Change:
    seen = folder.disk
    if paths.name(path) == ".gitignore" or path.endswith("/.git/info/exclude"):
        return Change.NAMES
    is_change = kind == types.FileChangeType.Changed
    if seen is None:
        return Change.NONE if is_change else Change.NAMES
    path, root = folder.inward(path), folder.saved.root
    if is_change:
        return Change.TEXT if path in seen._entries else Change.NONE
    if path in seen._entries or paths.parent(path) in seen._children:
        return Change.NAMES
    # A build or an install makes thousands of files that git ignores.
    is_listed = paths.is_within(path, root) and path != root and "/.git/" not in path
    return Change.NAMES if is_listed and not seen.ignores(path, root) else Change.NONE
