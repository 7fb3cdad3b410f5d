"""The trees and blobs of a repository. A shallow or partial clone lacks some, and none is ever fetched."""

import hashlib
from functools import cached_property
from typing import IO

from ctxsim.errors import CtxsimError
from ctxsim.git import command as git

MORE_HISTORY = "fetch more history with `git fetch --unshallow`, or in GitHub Actions with `fetch-depth: 0`"
ALL_OBJECTS = "`git fetch --refetch --no-filter`"
TreeRow = tuple[str, str, str, int | None]
"""The path from the top, the mode, the object's name, and a blob's size if that was cheap to learn."""


def is_shallow(root: str) -> bool:
    return git.run(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


def is_blob(data: bytes, digest: str) -> bool:
    """Return whether `digest` is git's name for `data`."""
    hashed = hashlib.new("sha1" if len(digest) == 40 else "sha256", b"blob %d\0" % len(data), usedforsecurity=False)
    hashed.update(data)
    return hashed.hexdigest() == digest


def resolve(root: str, revision: str) -> str | None:
    """Return the name of a revision's object. It is None for the HEAD of a branch that has no commit yet."""
    git.run(root, "rev-parse", "--git-dir")  # so that a missing git or repository is not blamed on the revision
    try:
        found = git.run(root, "rev-parse", "--verify", "--end-of-options", revision).decode().strip()
        if git.run(root, "cat-file", "-t", "--end-of-options", found).strip() != b"blob":
            return found
    except (git.GitError, ValueError):
        if revision == "HEAD" and not git.run(root, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"):
            return None
    cure = f": it is a shallow clone, so {MORE_HISTORY}" if is_shallow(root) else ""
    raise CtxsimError(f"The repository {root} has no revision {revision!r}{cure}.")


class Objects:
    """The files of one revision, which the user called `name`."""

    def __init__(self, root: str, revision: str | None, name: str) -> None:
        self._root = root
        self.rows: list[TreeRow] = []
        self.missing: frozenset[str] = frozenset()
        """The blobs that a partial clone has not fetched."""
        if revision is None:
            return
        if not _is_partial(root):
            self.rows = _rows(root, revision, "-l")
            return
        try:
            listed = git.run(root, "rev-list", "--objects", "--quiet", "--missing=print", f"{revision}^{{tree}}")
            self.missing, self.rows = frozenset(listed.decode().replace("?", "").split()), _rows(root, revision)
        except git.GitError:
            raise CtxsimError(f"This partial clone lacks the folders of {name}; {ALL_OBJECTS} fetches them.") from None

    def size(self, blob: str) -> int:
        return 0 if blob in self.missing else self._sizes.ask(f"{blob}\n".encode(), _read_size)

    def data(self, blob: str) -> bytes | None:
        return None if blob in self.missing else self._contents.ask(f"{blob}\n".encode(), _read_blob)

    @cached_property
    def _sizes(self) -> git.Batch:
        return git.Batch(self._root, "cat-file", "--batch-check")

    @cached_property
    def _contents(self) -> git.Batch:
        return git.Batch(self._root, "cat-file", "--batch")


def _is_partial(root: str) -> bool:
    names = git.fields(root, "config", "--list", "--name-only", "-z")
    return any(name.endswith(".promisor") or name == "extensions.partialclone" for name in names)


def _rows(root: str, revision: str, *options: str) -> list[TreeRow]:
    rows: list[TreeRow] = []
    for row in git.fields(root, "ls-tree", "-r", "-t", "-z", *options, revision):
        about, _, name = row.partition("\t")
        mode, _, digest, *size = about.split()
        rows.append((name, mode, digest, int(size[0]) if size and size[0].isdigit() else None))
    return rows


def _read_size(replies: IO[bytes]) -> int | None:
    header = replies.readline().split()
    return int(header[2]) if len(header) == 3 else None


def _read_blob(replies: IO[bytes]) -> bytes | None:
    size = _read_size(replies)
    return None if size is None else replies.read(size + 1)[:-1]
