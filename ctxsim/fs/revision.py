"""A repository as one of its commits holds it, with no checkout."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import IO

from ctxsim import paths
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FOLDER, Entry, FileSystem
from ctxsim.git import command as git

_LINK_MODE = "120000"


class Revision(FileSystem):
    """Below `root`, the files of `revision`, all equally old. Its `.git` and all else come from `outside`."""

    def __init__(self, outside: FileSystem, root: str, revision: str, name: str | None = None) -> None:
        super().__init__()
        self.name = name or revision
        self._outside, self._root, self._git_folder = outside, root, paths.child(root, ".git")
        self._blobs: dict[str, tuple[str, str, int]] = {}
        self._folders: dict[str, list[str]] = {root: [".git"]}
        self._data: dict[str, bytes] = {}
        self._tree = _tree(root, revision)
        for row in git.fields(root, "ls-tree", "-r", "-t", "-l", "-z", self._tree):
            about, _, name = row.partition("\t")
            mode, kind, digest, size = about.split()
            path = paths.child(root, name)
            self._folders[paths.parent(path)].append(paths.name(path))
            if kind != "blob":
                self._folders[path] = []
            elif size.isdigit():
                self._blobs[path] = (mode, digest, int(size))
            else:
                raise CtxsimError(f"This clone lacks {name} as of {revision}: fetch that revision in full.")

    def over(self, outside: FileSystem) -> "Revision":
        """Return the same commit on top of another file system."""
        return Revision(outside, self._root, self._tree, self.name)

    def entry(self, path: str) -> Entry | None:
        if not self._holds(path):
            return self._outside.entry(path)
        if path not in self._blobs:
            return FOLDER if path in self._folders else None
        mode, _, size = self._blobs[path]
        return Entry("link", target=os.fsdecode(self.data(path) or b"")) if mode == _LINK_MODE else Entry("file", size)

    def data(self, path: str) -> bytes | None:
        if not self._holds(path):
            return self._outside.data(path)
        if path not in self._data:
            self._data[path] = self._objects.ask(f"{self._blobs[path][1]}\n".encode(), _read_blob)
        return self._data[path]

    def children(self, path: str) -> Sequence[str]:
        return sorted(self._folders.get(path, ())) if self._holds(path) else self._outside.children(path)

    def ignores(self, path: str, root: str) -> bool:
        return self._outside.ignores(path, root) if not self._holds(path) else False

    def files(self, root: str) -> Sequence[str]:
        if not self._holds(root):
            return self._outside.files(root)
        return sorted(path for path in self._blobs if paths.is_within(path, root))

    def _holds(self, path: str) -> bool:
        return paths.is_within(path, self._root) and not paths.is_within(path, self._git_folder)

    @cached_property
    def _objects(self) -> git.Batch:
        return git.Batch(self._root, "cat-file", "--batch")


def _tree(root: str, revision: str) -> str:
    git.run(root, "rev-parse", "--git-dir")  # so that a missing git or repository is not blamed on the revision
    try:
        return git.run(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").decode().strip()
    except (git.GitError, ValueError):
        raise CtxsimError(f"The repository {root} has no revision {revision!r}.") from None


def _read_blob(replies: IO[bytes]) -> bytes | None:
    header = replies.readline().split()
    return replies.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None
