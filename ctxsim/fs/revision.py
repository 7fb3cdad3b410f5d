"""A repository as one of its commits holds it, with no checkout."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.errors import CtxsimError, NotFetched
from ctxsim.fs.git_index import FOLDER_MODE, LINK_MODE, SUBMODULE_MODE, StoredFile
from ctxsim.fs.interface import FOLDER, Entry, EntryKind, FileSystem
from ctxsim.git import objects

if TYPE_CHECKING:
    from ctxsim.git.history import History


class Revision(FileSystem):
    """Below `root`, the files of `revision`, all equally old. Its `.git` and all else come from `outside`.

    A submodule that is checked out has the files of the commit that `revision` names. Any other is an empty folder.
    """

    def __init__(self, outside: FileSystem, root: str, revision: str | None, name: str | None = None) -> None:
        """With `name`, `revision` is one that `objects.resolve` gave."""
        super().__init__()
        self.name = name or revision or "HEAD"
        self._outside, self._root, self._git_folder = outside, root, paths.child(root, ".git")
        self._commit = revision if name else objects.resolve(root, self.name)
        self._objects = objects.Objects(root, self._commit, self.name)
        self._blobs: dict[str, StoredFile] = {}
        self._folders: dict[str, list[str]] = {root: [".git"]}
        self._data: dict[str, bytes] = {}
        self._inner: dict[str, Revision | None] = {}
        self.submodules: dict[str, str] = {}
        """The commit of each."""
        self.unfetched: set[str] = set()
        """The files that were asked for, and that a partial clone lacks."""
        for relative, mode, digest, size in self._objects.rows:
            path = paths.child(root, relative)
            self._folders[paths.parent(path)].append(paths.name(path))
            if mode not in (FOLDER_MODE, SUBMODULE_MODE):
                self._blobs[path] = StoredFile(mode, digest, size)
                continue
            self._folders[path] = []
            if mode == SUBMODULE_MODE:
                self.submodules[path] = digest

    @property
    def unseen_submodules(self) -> list[str]:
        """Those that were looked into, and are not checked out."""
        return [path for path, inner in self._inner.items() if inner is None]

    def over(self, outside: FileSystem) -> "Revision":
        """Return the same commit on top of another file system."""
        return Revision(outside, self._root, self._commit, self.name)

    def entry(self, path: str) -> Entry | None:
        if path in self._blobs:
            return self.stored_entry(path, self._blobs[path])
        if path in self._folders:
            return FOLDER
        return other.entry(path) if (other := self._other_holder(path)) else None

    def data(self, path: str) -> bytes | None:
        if path in self._blobs:
            return self.stored_data(path, self._blobs[path])
        return other.data(path) if (other := self._other_holder(path)) else None

    def stored_entry(self, path: str, file: StoredFile) -> Entry:
        """`file` may be any blob of the repository."""
        if file.mode == LINK_MODE and file.digest not in self._objects.missing:
            return Entry("link", target=os.fsdecode(self.stored_data(path, file)))
        return Entry("file", self._objects.size(file.digest) if file.size is None else file.size)

    def stored_data(self, path: str, file: StoredFile) -> bytes:
        if file.digest not in self._data:
            data = self._from_checkout(path, file) or self._objects.data(file.digest)
            if data is None:
                return self._in_place_of_unfetched(path, file)
            self._data[file.digest] = data
        return self._data[file.digest]

    def children(self, path: str) -> Sequence[str]:
        other = self._other_holder(paths.child(path, "any"))
        return other.children(path) if other else sorted(self._folders.get(path, ()))

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        if other := self._other_holder(paths.child(folder, "any")):
            return other.kinds(folder)
        kinds = ((name, self._kind(paths.child(folder, name))) for name in self.children(folder))
        return {name: kind for name, kind in kinds if kind}

    def ignores(self, path: str, root: str) -> bool:
        return self._outside.ignores(path, root) if not self._holds(path) else False

    def files(self, root: str) -> Sequence[str]:
        if other := self._other_holder(paths.child(root, "any")):
            return other.files(root)
        return sorted(path for path in self._blobs if paths.is_within(path, root))

    def _kind(self, path: str) -> EntryKind | None:
        if path in self._blobs and self._blobs[path].mode != LINK_MODE:
            return "file"
        return entry.kind if (entry := self.entry(path)) else None

    def history(self, root: str) -> "History | None":
        return self._outside.history(root)

    def _holds(self, path: str) -> bool:
        return paths.is_within(path, self._root) and not paths.is_within(path, self._git_folder)

    def _other_holder(self, path: str) -> FileSystem | None:
        if not self._holds(path):
            return self._outside
        inside = (folder for folder in self.submodules if path != folder and paths.is_within(path, folder))
        return self._submodule(folder) if (folder := next(inside, None)) else None

    def _submodule(self, folder: str) -> "Revision | None":
        if folder not in self._inner:
            inner = None
            if self._outside.real(folder) == folder and self._outside.entry(paths.child(folder, ".git")):
                try:
                    inner = Revision(self._outside, folder, self.submodules[folder], self.submodules[folder][:12])
                except CtxsimError:
                    name = paths.relative(folder, self._root)
                    raise NotFetched(
                        f"The submodule {name} lacks the commit that {self.name} names; "
                        f"`git -C {name} fetch origin {self.submodules[folder]}` fetches it."
                    ) from None
            self._inner[folder] = inner
        return self._inner[folder]

    def _from_checkout(self, path: str, file: StoredFile) -> bytes | None:
        """Most files have not changed, and reading one is much quicker than asking git for it."""
        entry = self._outside.entry(path)
        if entry is None or entry.kind != "file" or entry.size != file.size:
            return None
        data = self._outside.data(path) or b""
        return data if objects.is_blob(data, file.digest) else None

    def _in_place_of_unfetched(self, path: str, file: StoredFile) -> bytes:
        """A file that a sparse checkout leaves out, and that has not changed since, can be empty on both sides."""
        self.unfetched.add(path)
        if (absent := self._outside.index(self._root).absent.get(path)) and absent.digest == file.digest:
            return b""
        name = paths.relative(path, self._root)
        raise NotFetched(
            f"This partial clone lacks {name} as of {self.name}; `git show {self.name}:{name}` fetches it, "
            f"and {objects.ALL_OBJECTS} fetches all."
        )
