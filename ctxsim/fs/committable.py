"""A working tree as a commit of all its files would hold it, to compare with a revision."""

from collections.abc import Sequence
from functools import cached_property

from ctxsim import paths
from ctxsim.fs.interface import Entry, FileSystem


class Committable(FileSystem):
    """`base` without the files below `root` that no revision has: those that git ignores, and those of submodules."""

    def __init__(self, base: FileSystem, root: str, revision: FileSystem) -> None:
        super().__init__()
        self._base, self._root, self._revision = base, root, revision
        self._git_folder = paths.child(root, ".git")

    def entry(self, path: str) -> Entry | None:
        entry = self._base.entry(path)
        if entry is None or entry.kind == "folder" or path in self._listed:
            return entry
        return None if paths.is_within(path, self._root) and not paths.is_within(path, self._git_folder) else entry

    def data(self, path: str) -> bytes | None:
        data = self._base.data(path)
        # With core.autocrlf, git itself gives a checkout other line ends than it stores.
        if data and b"\r\n" in data and (stored := data.replace(b"\r\n", b"\n")) == self._revision.read(path):
            return stored
        return data

    def children(self, path: str) -> Sequence[str]:
        return [name for name in self._base.children(path) if self.entry(paths.child(path, name))]

    def ignores(self, path: str, root: str) -> bool:
        return self._base.ignores(path, root)

    def files(self, root: str) -> Sequence[str]:
        return self._base.files(root)

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self._base.files(self._root))
