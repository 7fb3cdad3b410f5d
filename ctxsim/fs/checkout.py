"""What git itself says of a working tree: which files it ignores, and which it does not."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import accumulate, takewhile
from typing import IO, TYPE_CHECKING

from ctxsim import paths
from ctxsim.fs import ignore_files
from ctxsim.fs.git_index import LINK_MODE, SUBMODULE_MODE, GitIndex, StoredFile
from ctxsim.fs.interface import FileSystem
from ctxsim.git import command as git

if TYPE_CHECKING:
    from ctxsim.git.history import History

_SEARCH = ("ls-files", "-z", "-t", "--stage", "--cached", "--deleted", "--others", "--exclude-standard")
"""One process does it all, so that Python keeps a core. The untracked files come first."""
_PIPE_BYTES, _MOST_AT_ONCE = 4096, 100
_UNTRACKED, _DELETED = "? ", "R "
_PLAIN_FILE = "H 100"
"""How a row of the index starts for a regular file that is checked out and has no conflict."""


class Checkout:
    """Its answers are None where git is not installed, or does not accept `root` as a repository.

    It starts a git process only when an answer needs one.
    """

    def __init__(self, root: str, fresh_disk: Callable[[], FileSystem]) -> None:
        self._root, self._fresh_disk = root, fresh_disk
        self._ignored: dict[str, bool] = {}
        self._listed: list[str] = []
        """What `files` has returned. None of them is ignored, and none of their folders."""
        self._search: git.RunningCommand | None = None
        self._is_usable = True
        self.index = GitIndex()
        """It is known once `files` has been called."""

    def ignores(self, path: str) -> bool | None:
        if _has_file_at(self._listed, path):
            return False
        self.ask_about([path])
        return self._ignored.get(path)

    def ask_about(self, wanted: Sequence[str]) -> None:
        """Find out which of these paths git ignores, with few round trips."""
        new = [path for path in wanted if path not in self._ignored and not _has_file_at(self._listed, path)]
        while new and self._is_usable:
            # A request that fits into the pipe is written whole, even while git waits for its replies to be read.
            sizes = accumulate(len(os.fsencode(path)) + 3 for path in new[:_MOST_AT_ONCE])
            count = max(1, bisect_left(list(sizes), _PIPE_BYTES))
            with self._unless_unusable():
                self._ask(new[:count])
            del new[:count]

    def _ask(self, asked: list[str]) -> None:
        names = [paths.relative(path, self._root) for path in asked]
        request = os.fsencode("".join(f"./{name}\0" for name in names))  # the dot keeps a colon from being magic
        matches = self._patterns.ask(request, partial(_read_matches, len(names)), self._obstacle)
        for path, name, is_matched in zip(asked, names, matches, strict=True):
            self._ignored[path] = is_matched and not _has_file_at(self._tracked, name)

    def start_matching(self) -> None:
        """Let git begin the process that `ignores` needs."""
        with self._unless_unusable():
            _ = self._patterns

    def files(self) -> list[str] | None:
        """Return the tracked and untracked files, sorted. Submodules and other inner repositories are left out."""
        if self._is_usable:
            with self._unless_unusable():
                self._listed = sorted(self._list_files())
                return self._listed
        return None

    def start_listing(self) -> None:
        """Let git begin the search of the whole tree that `files` needs."""
        if self._is_usable and self._search is None:
            with self._unless_unusable():
                self._search = self._start_search()

    @cached_property
    def history(self) -> "History":
        from ctxsim.git.history import History

        return History(self._root)

    def _start_search(self) -> git.RunningCommand:
        return git.RunningCommand(self._root, *_SEARCH)

    def _list_files(self) -> list[str]:
        search, self._search = self._search or self._start_search(), None
        prefix, found = paths.child(self._root, ""), search.fields(self._obstacle)
        untracked = list(takewhile(lambda row: row.startswith(_UNTRACKED), found))
        rows = found[len(untracked) :]
        name_start = rows[0].index("\t") + 1 if rows else 0  # What comes before a name has a fixed width.
        tracked = [prefix + row[name_start:] for row in rows if row[:5] == _PLAIN_FILE]
        odd_rows = [row for row in rows if row[:5] != _PLAIN_FILE] if len(tracked) < len(rows) else []
        odd = [(prefix + row[name_start:], row.split(maxsplit=3)) for row in odd_rows if not row.startswith(_DELETED)]
        # A file with a conflict has several rows.
        tracked += {path for path, (tag, mode, *_) in odd if tag != "S" and mode != SUBMODULE_MODE}
        if gone := {prefix + row[name_start:] for row in odd_rows if row.startswith(_DELETED)}:
            tracked = [path for path in tracked if path not in gone]
        others = [prefix + row.removeprefix(_UNTRACKED) for row in untracked if not row.endswith("/")]
        self.index = self._index(dict(odd), others)
        return tracked + others

    def _index(self, rows: dict[str, list[str]], untracked: list[str]) -> GitIndex:
        """`rows` has the tag, the mode and the object of each path that is not a plain file in the checkout."""
        disk, absent, texts, submodules = self._fresh_disk(), dict[str, StoredFile](), set[str](), dict[str, str]()
        for path, (tag, mode, digest, _) in rows.items():
            if mode == SUBMODULE_MODE:
                submodules[path] = digest
            elif tag == "S":
                absent[path] = StoredFile(mode, digest)
            elif mode == LINK_MODE and (entry := disk.entry(path)) and entry.kind == "file":
                texts.add(path)
        # Where git does make links, a file in a link's place is a change.
        if texts and git.run(self._root, "config", "--type=bool", "--default=true", "core.symlinks").strip() == b"true":
            texts.clear()
        return GitIndex(absent, frozenset(texts), submodules, frozenset(untracked))

    @contextmanager
    def _unless_unusable(self) -> Iterator[None]:
        """Let an error of git through only if git works in this folder at all."""
        try:
            yield
        except git.GitError:
            try:
                git.run(self._root, "rev-parse", "--git-dir")
            except git.GitError:
                self._is_usable = False
            if self._is_usable:
                raise

    def _obstacle(self) -> str | None:
        """Return why git hangs: it waits on a FIFO, or backtracks on wildcards. It may run on another thread."""
        disk = self._fresh_disk()
        parents = {paths.parent(f"/{name}") for name in self._tracked}
        for folder in sorted({"", *(step for parent in parents for step in paths.lineage(parent))}):
            path = paths.join(self._root, f"./{folder}/.gitignore")
            if (entry := disk.entry(path)) and entry.kind == "other":
                return f"{path} is not a regular file, and git does not finish reading it."
            if (
                entry
                and entry.kind == "file"
                and any(map(ignore_files.backtracks, (disk.text(path) or "").split("\n")))
            ):
                return f"{path} has a pattern with so many wildcards that git does not finish matching it."
        return None

    @cached_property
    def _patterns(self) -> git.Batch:
        # With the index, each answer would take a pass over all of it.
        return git.Batch(self._root, "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")

    @cached_property
    def _tracked(self) -> list[str]:
        """The tracked files, sorted. No pattern can ignore them or their folders."""
        return sorted(git.fields(self._root, "ls-files", "-z"))


def _has_file_at(files: list[str], path: str) -> bool:
    """Return whether one of the sorted `files` is `path`, or lies below it."""
    at = bisect_left(files, path)
    if files[at : at + 1] == [path]:
        return True
    below = bisect_left(files, f"{path}/", at)
    return below < len(files) and files[below].startswith(f"{path}/")


def _read_matches(count: int, replies: IO[bytes]) -> list[bool] | None:
    """Return whether a pattern ignores each path. A reply has four fields: source, line, pattern and path."""
    reply = b""
    while reply.count(b"\0") < 4 * count:
        if not (more := os.read(replies.fileno(), 1 << 16)):
            return None
        reply += more
    return [bool(pattern) and not pattern.startswith(b"!") for pattern in reply.split(b"\0")[2::4]]
