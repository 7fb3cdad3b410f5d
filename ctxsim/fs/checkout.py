"""What git itself says of a working tree: which files it ignores, and which it does not."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import IO

from ctxsim import paths
from ctxsim.fs import ignore_files
from ctxsim.fs.interface import FileSystem
from ctxsim.git import command as git


class Checkout:
    def __init__(self, root: str, fresh_disk: Callable[[], FileSystem]) -> None:
        self._root, self._fresh_disk = root, fresh_disk
        self._ignored: dict[str, bool] = {}

    def ignores(self, path: str) -> bool:
        if path not in self._ignored:
            relative = paths.relative(path, self._root)
            request = os.fsencode(f"./{relative}\0")  # the dot keeps a leading colon from being magic
            named = self._patterns.ask(request, _names_it, self._obstacle)
            self._ignored[path] = named and relative not in self._tracked
        return self._ignored[path]

    def files(self) -> list[str]:
        """Tracked and untracked. A submodule, or any repository inside this one, is left out."""
        present: dict[str, None] = {}
        deleted = set()
        options = ("--cached", "--deleted", "--others", "--exclude-standard", "--stage", "-t", "-z")
        for row in git.fields(self._root, "ls-files", *options, stuck=self._obstacle):
            tag, rest = row[0], row[2:]
            name = rest if tag == "?" else rest.partition("\t")[2]
            if tag in "RS" or name.endswith("/") or (tag != "?" and rest.startswith("160000")):
                deleted.add(name)
            present[name] = None
        prefix = paths.child(self._root, "")
        return [prefix + name for name in present if name not in deleted]

    def _obstacle(self) -> str | None:
        """git waits for ever on a FIFO, and some versions backtrack on wildcards. This runs on another thread."""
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
        tracked = set()
        for name in git.fields(self._root, "ls-files", "-z"):
            while name and name not in tracked:
                tracked.add(name)
                name = name.rpartition("/")[0]
        return tracked


def _names_it(replies: IO[bytes]) -> bool | None:
    """A reply has four fields: source, line, pattern and path."""
    reply = b""
    while reply.count(b"\0") < 4:
        if not (more := os.read(replies.fileno(), 1 << 16)):
            return None
        reply += more
    pattern = reply.split(b"\0")[2]
    return bool(pattern) and not pattern.startswith(b"!")
