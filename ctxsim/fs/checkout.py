"""What git itself says of a working tree: which files it ignores, and which it does not."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO

from ctxsim import paths
from ctxsim.fs import ignore_files
from ctxsim.fs.interface import FileSystem
from ctxsim.git import command as git


class Checkout:
    """Its answers are None where git is not installed, or does not accept `root` as a repository.

    It starts a git process only when an answer needs one.
    """

    def __init__(self, root: str, fresh_disk: Callable[[], FileSystem]) -> None:
        self._root, self._fresh_disk = root, fresh_disk
        self._ignored: dict[str, bool] = {}
        self._listed: set[str] = set()
        """The files that `files` has listed, and their folders. None of them is ignored."""
        self._searches: tuple[git.RunningCommand, git.RunningCommand] | None = None
        self._is_usable = True

    def ignores(self, path: str) -> bool | None:
        if path in self._listed:
            return False
        if path not in self._ignored and self._is_usable:
            relative = paths.relative(path, self._root)
            request = os.fsencode(f"./{relative}\0")  # the dot keeps a leading colon from being magic
            with self._unless_unusable():
                is_matched = self._patterns.ask(request, _read_match, self._obstacle)
                self._ignored[path] = is_matched and relative not in self._tracked
        return self._ignored.get(path)

    def files(self) -> list[str] | None:
        """Return the tracked and untracked files, sorted. Submodules and other inner repositories are left out."""
        if self._is_usable:
            with self._unless_unusable():
                prefix = paths.child(self._root, "")
                files = sorted([prefix + name for name in self._list_names()])
                self._listed = _with_folders(files)
                return files
        return None

    def start_listing(self) -> None:
        """Let git begin the two searches of the whole tree that `files` needs."""
        if self._is_usable and self._searches is None:
            with self._unless_unusable():
                self._searches = self._start_searches()

    def _start_searches(self) -> tuple[git.RunningCommand, git.RunningCommand]:
        deleted = git.RunningCommand(self._root, "ls-files", "--deleted", "-z")
        return deleted, git.RunningCommand(self._root, "ls-files", "--others", "--exclude-standard", "-z")

    def _list_names(self) -> list[str]:
        (deleted, untracked), self._searches = self._searches or self._start_searches(), None
        rows = git.fields(self._root, "ls-files", "--cached", "--stage", "-t", "-z")
        # The tag S marks a file outside a sparse checkout, and the mode 160000 marks a submodule.
        tracked = dict.fromkeys([row.partition("\t")[2] for row in rows if row[0] != "S" and row[2:8] != "160000"])
        for name in deleted.fields():
            tracked.pop(name, None)
        return [*tracked, *(name for name in untracked.fields(self._obstacle) if not name.endswith("/"))]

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
        """Return why git hangs: it waits on a FIFO, or backtracks on wildcards. This runs on another thread."""
        disk = self._fresh_disk()
        for folder in sorted({"", *(name.rpartition("/")[0] for name in self._tracked)}):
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
    def _tracked(self) -> set[str]:
        """The tracked files and their folders, which no pattern can ignore."""
        return _with_folders(git.fields(self._root, "ls-files", "-z"))


def _with_folders(files: list[str]) -> set[str]:
    folders: set[str] = set()
    for folder in {path.rpartition("/")[0] for path in files}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders.union(files)


def _read_match(replies: IO[bytes]) -> bool | None:
    """Return whether a pattern ignores the path. A reply has four fields: source, line, pattern and path."""
    reply = b""
    while reply.count(b"\0") < 4:
        if not (more := os.read(replies.fileno(), 1 << 16)):
            return None
        reply += more
    pattern = reply.split(b"\0")[2]
    return bool(pattern) and not pattern.startswith(b"!")
