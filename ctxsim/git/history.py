"""What a repository once held: files that were deleted or renamed, and the earlier text of a file."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ctxsim import paths
from ctxsim.git import command as git

DEPTH = 5_000
"""How many commits of the main line are searched."""
_SETTINGS = ("-c", "log.follow=false", "-c", "log.diffMerges=separate")
_LOG = (*_SETTINGS, "log", "--first-parent", "-m", "--min-parents=1", "--format=%h %as", "--raw", "-z")
_PLAIN = ("--no-renames", "--no-notes", "--no-color", "--no-textconv")
_RANGE = ("--ignore-missing", "HEAD", f"^HEAD~{DEPTH}", "--")


class PastChange(NamedTuple):
    """A commit. Both fields are empty for what has changed since the latest one."""

    id: str = ""
    date: str = ""

    @property
    def before(self) -> str:
        return f"{self.id}^" if self.id else "HEAD"


class History:
    """The history of the checkout at `root`. It starts git only when it is asked, and keeps each answer.

    What git cannot tell, as in a shallow or partial clone, counts as never having been there.
    """

    def __init__(self, root: str) -> None:
        self._root = root
        self._renames: dict[PastChange, Mapping[str, str | None]] = {}
        self._texts: dict[tuple[str, str], str] = {}
        self._edits: dict[tuple[str, ...], list[tuple[PastChange, str]]] = {}

    @cached_property
    def deletions(self) -> Mapping[str, list[PastChange]]:
        """By path, the changes that deleted a file, or a file in a folder, the latest first.

        git lists all of them: to give it hundreds of paths to look for takes a hundred times as long.
        """
        found: dict[str, list[PastChange]] = {}
        for change, deleted in (*self._uncommitted(), *self._log("--diff-filter=D")):
            while deleted != self._root and found.setdefault(deleted, [])[-1:] != [change]:
                found[deleted].append(change)
                deleted = paths.parent(deleted)
        return found

    def renames(self, change: PastChange) -> Mapping[str, str | None]:
        """Return the new path of each file that a change took away, by its old path. It is None for a deletion."""
        if change not in self._renames:
            command = ("diff-tree", "-r", change.before, change.id) if change.id else ("diff-index", "--cached", "HEAD")
            fields, renames = iter(self._fields(*command, "-M", "--diff-filter=RD", "--name-status", "-z", "--")), {}
            for status in fields:
                old = paths.child(self._root, next(fields))
                renames[old] = None if status == "D" else paths.child(self._root, next(fields))
            self._renames[change] = renames
        return self._renames[change]

    def edits(self, files: Sequence[str], words: Sequence[str]) -> list[tuple[PastChange, str]]:
        """Return each commit and file in which a line with one of `words` came or went, the latest first."""
        key = (*files, *words)
        if key not in self._edits:
            pattern = "|".join(re.sub(r"[^\w:\"/@-]", ".", word) for word in words)
            self._edits[key] = list(self._log("--diff-filter=M", f"-G{pattern}", files=files))
        return self._edits[key]

    def text(self, revision: str, path: str) -> str:
        """Return a file's text at a revision. It is empty if the file was not there."""
        if (revision, path) not in self._texts:
            data = self._output("cat-file", "blob", f"{revision}:{paths.relative(path, self._root)}")
            self._texts[revision, path] = data.decode("utf-8-sig", errors="replace")
        return self._texts[revision, path]

    def _uncommitted(self) -> list[tuple[PastChange, str]]:
        """Return the deleted files, staged or not. Those outside a sparse checkout are not among them."""
        staged = self._fields("diff-index", "--cached", "--no-renames", "--diff-filter=D", "--name-only", "-z", "HEAD")
        names = (*staged, *self._fields("ls-files", "--deleted", "-z"))
        return [(PastChange(), paths.child(self._root, name)) for name in names]

    def _log(self, *options: str, files: Sequence[str] = ()) -> Iterator[tuple[PastChange, str]]:
        pathspecs = (f":(literal){paths.relative(path, self._root)}" for path in files)
        fields, change = iter(self._fields(*_LOG, *_PLAIN, *options, *_RANGE, *pathspecs)), PastChange()
        for text in fields:
            if text.lstrip("\n").startswith(":"):
                yield change, paths.child(self._root, next(fields))
            else:
                change = PastChange(*text.split())

    def _fields(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._output(*arguments)).split("\0")[:-1]

    def _output(self, *arguments: str) -> bytes:
        try:
            return git.run(self._root, *arguments)
        except git.GitError:
            return b""
