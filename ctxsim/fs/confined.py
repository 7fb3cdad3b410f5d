"""Only what every clone of a repository has: the view of `--project-only`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.fs.git_index import GitIndex
from ctxsim.fs.interface import FOLDER, Entry, EntryKind, FileSystem

if TYPE_CHECKING:
    from ctxsim.git.history import History


class Confined(FileSystem):
    """`base` without all that is outside `root` or ignored by git. Times differ between clones, so all are equal.

    A link that leaves `root` leads nowhere. With `tracked_only`, files that git does not track are left out too.
    """

    def __init__(self, base: FileSystem, root: str, *, tracked_only: bool = False) -> None:
        super().__init__()
        self._hidden = base.index(root).untracked if tracked_only else frozenset()
        self._base, self._root = base, root
        self._entries: dict[str, Entry | None] = dict.fromkeys([paths.ROOT, *paths.lineage(root)], FOLDER)
        self._kinds: dict[str, Mapping[str, EntryKind]] = {}
        self._files: Sequence[str] = ()
        """The shared files, once `files` has listed them."""

    def entry(self, path: str) -> Entry | None:
        if path not in self._entries:
            entry = self._base.entry(path) if paths.is_within(path, self._root) else None
            if entry and entry.time:
                entry = entry._replace(time=0)
            self._entries[path] = entry if entry and self._is_shared(path) else None
        return self._entries[path]

    def data(self, path: str) -> bytes | None:
        return self._base.data(path) if self.entry(path) else None

    def children(self, path: str) -> Sequence[str]:
        if not paths.is_within(path, self._root):
            return [paths.name(below) for below in paths.lineage(self._root) if paths.parent(below) == path]
        names = self._base.children(path)
        self._base.prepare_ignores([paths.child(path, name) for name in names if name != ".git"], self._root)
        return [name for name in names if self._is_shared(paths.child(path, name))]

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        if not paths.is_within(folder, self._root):
            return super().kinds(folder)
        if folder not in self._kinds:
            prefix, listed = paths.child(folder, ""), self._listed if self._files else frozenset()
            self._kinds[folder] = {
                name: kind
                for name, kind in self._base.kinds(folder).items()
                if prefix + name in listed or self._is_shared(prefix + name)
            }
        return self._kinds[folder]

    def ignores(self, path: str, root: str) -> bool:
        return paths.is_within(path, self._root) and self._base.ignores(path, self._root)

    def files(self, root: str) -> Sequence[str]:
        files = self._base.files(self._root)
        self._files = files = [path for path in files if path not in self._hidden] if self._hidden else files
        return files if root == self._root else [path for path in files if paths.is_within(path, root)]

    def index(self, root: str) -> GitIndex:
        return self._base.index(root)

    def start_listing(self, root: str) -> None:
        self._base.start_listing(self._root)

    def history(self, root: str) -> "History | None":
        return self._base.history(root)

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self._files)

    def _is_shared(self, path: str) -> bool:
        if path in self._hidden:
            return False
        return paths.name(path) == ".git" or not self._base.ignores(path, self._root)
