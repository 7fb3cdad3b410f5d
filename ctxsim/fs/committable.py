"""A working tree as a commit of all its files would hold it, to compare with a revision."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from ctxsim import paths
from ctxsim.errors import NotFetched
from ctxsim.fs.git_index import LINK_MODE
from ctxsim.fs.interface import FOLDER, Entry, EntryKind, FileSystem
from ctxsim.fs.revision import Revision


class Committable(FileSystem):
    """`base` without the files below `root` that git ignores, and with what git has but did not check out.

    That is the files outside a sparse checkout, and the links that are checked out as text.
    """

    def __init__(self, base: FileSystem, root: str, revision: Revision) -> None:
        super().__init__()
        self._base, self._root, self._revision = base, root, revision
        self._git_folder, self._index = paths.child(root, ".git"), base.index(root)

    def entry(self, path: str) -> Entry | None:
        if absent := self._index.absent.get(path):
            return self._revision.stored_entry(path, absent)
        entry = self._base.entry(path)
        if entry is None:
            return FOLDER if path in self._absent_names else None
        if path in self._index.text_links:
            return Entry("link", target=os.fsdecode(self._base.data(path) or b""))
        return entry if entry.kind == "folder" or self._is_kept(path) else None

    def data(self, path: str) -> bytes | None:
        if absent := self._index.absent.get(path):
            return self._revision.stored_data(path, absent)
        data = self._base.data(path)
        # With core.autocrlf, git itself gives a checkout other line ends than it stores.
        with suppress(NotFetched):
            if data and b"\r\n" in data and (stored := data.replace(b"\r\n", b"\n")) == self._revision.read(path):
                return stored
        return data

    def children(self, path: str) -> Sequence[str]:
        return sorted(self.kinds(path))

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        found, prefix = dict(self._base.kinds(folder)), paths.child(folder, "")
        for name, kind in list(found.items()):
            if prefix + name in self._index.text_links:
                found[name] = "link"
            elif kind != "folder" and not self._is_kept(prefix + name):
                del found[name]
        for name in self._absent_names.get(folder, ()):
            if (file := self._index.absent.get(prefix + name)) and file.mode == LINK_MODE:
                found[name] = self._revision.stored_entry(prefix + name, file).kind
            else:
                found[name] = "file" if file else "folder"
        return found

    def ignores(self, path: str, root: str) -> bool:
        return self._base.ignores(path, root)

    def files(self, root: str) -> Sequence[str]:
        absent = [path for path in self._index.absent if paths.is_within(path, root)]
        return sorted({*self._base.files(root), *absent}) if absent else self._base.files(root)

    def _is_kept(self, path: str) -> bool:
        if path in self._listed or not paths.is_within(path, self._root) or paths.is_within(path, self._git_folder):
            return True
        inside = next((folder for folder in self._index.submodules if paths.is_within(path, folder)), None)
        return inside is not None and (paths.name(path) == ".git" or not self._base.ignores(path, inside))

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self._base.files(self._root))

    @cached_property
    def _absent_names(self) -> Mapping[str, set[str]]:
        """For each folder, the names in it that lead to a file outside the sparse checkout."""
        names: dict[str, set[str]] = {}
        for path in self._index.absent:
            while path != self._root and paths.name(path) not in names.setdefault(paths.parent(path), set()):
                names[paths.parent(path)].add(paths.name(path))
                path = paths.parent(path)
        return names
