"""Entries of a tree, and following links through it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.errors import CtxsimError

MAX_LINKS = 40
"""Linux gives up on a path after following this many links."""
MAX_DEPTH = 200
"""How deeply folders may nest. A deeper tree is refused, so that walking it cannot exhaust the stack."""

_MOST_COPIED = 500

EntryKind = Literal["file", "folder", "link", "other"]


class Entry(NamedTuple):
    kind: EntryKind
    size: int = 0
    time: int = 0
    """Modification time, in milliseconds."""
    target: str = ""
    """Where a link points, as written."""
    hard_linked: bool = False


FOLDER = Entry("folder")


class LinkedTree(ABC):
    """A read-only tree that never changes its answer.

    A subclass gives three basic methods, which are only asked about paths with no link in their folder part.
    Links are followed here for every subclass, so a link on the disk can lead to a file in an overlay.
    """

    def __init__(self) -> None:
        self._forget_links()

    @abstractmethod
    def entry(self, path: str) -> Entry | None:
        """Return what is at `path`, without following a link."""

    @abstractmethod
    def data(self, path: str) -> bytes | None:
        """Return the bytes of the regular file at `path`, or None if it cannot be read."""

    @abstractmethod
    def children(self, path: str) -> Sequence[str]:
        """Return the names in the folder at `path`, sorted by code point."""

    def real(self, path: str) -> str | None:
        """Return `path` with every link followed, or None if nothing is there."""
        real = self._real.get(path)
        if real or path in self._missing:
            return real
        real = self._follow(path)
        if real is None:
            self._missing.add(path)
        elif real.count("/") > MAX_DEPTH:
            raise CtxsimError(f"{real[:100]}… is more than {MAX_DEPTH} folders deep.")
        else:
            self._real[path] = real
        return real

    def destination(self, path: str) -> str:
        """Return where a file at `path` is or would be. Links are followed as far as the path exists."""
        if real := self.real(path):
            return real
        for known in reversed(paths.lineage(path)):
            if real := self.real(known):
                return paths.join(real, paths.relative(path, known))
        return path

    def in_real_folder(self, path: str) -> str:
        """Like `destination`, but a link in the last place is not followed."""
        return paths.child(self.destination(paths.parent(path)), paths.name(path))

    def stat(self, path: str) -> Entry | None:
        real = self._real.get(path) or self.real(path)
        return self.entry(real) if real else None

    def lstat(self, path: str) -> Entry | None:
        """Like `stat`, but a link in the last place is not followed."""
        folder = self.real(paths.parent(path))
        return self.entry(paths.child(folder, paths.name(path))) if folder and self.is_folder(folder) else None

    def is_file(self, path: str) -> bool:
        entry = self.stat(path)
        return entry is not None and entry.kind == "file"

    def is_folder(self, path: str) -> bool:
        entry = self.stat(path)
        return entry is not None and entry.kind == "folder"

    def read(self, path: str) -> bytes | None:
        real = self.real(path)
        return self.data(real) if real and self.is_file(real) else None

    def text(self, path: str) -> str | None:
        """Decode a file as Claude Code does: UTF-8, with line ends and a byte order mark left in."""
        data = self.read(path)
        return None if data is None else data.decode(errors="replace")

    def names(self, path: str) -> Sequence[str]:
        real = self.real(path)
        return self.children(real) if real and self.is_folder(real) else ()

    def _forget_links(self) -> None:
        self._real: dict[str, str] = {paths.ROOT: paths.ROOT}
        self._missing: set[str] = set()

    def followed(self) -> tuple[dict[str, str], set[str]]:
        """Return where known paths lead, and those that lead nowhere. Trees of one shape share them."""
        return self._real, self._missing

    def _forget_missing(self) -> None:
        """After a file is added, what led somewhere still does. Past a limit, a copy costs more than it saves."""
        self._real = dict(self._real) if len(self._real) <= _MOST_COPIED else {paths.ROOT: paths.ROOT}
        self._missing = set()

    def _follow(self, path: str) -> str | None:
        known, pending = path, []
        while known not in self._real:
            above, _, name = known.rpartition("/")
            known = above or paths.ROOT
            pending.append(name)
        reached, links = self._real[known], 0
        here = self.entry(reached)
        while pending:
            part = pending.pop()
            if here is None or here.kind != "folder":
                return None
            inside = paths.join(reached, part) if part in ("", ".", "..") else paths.child(reached, part)
            entry = self.entry(inside)
            if entry is None or entry.kind != "link":
                reached, here = inside, entry
                continue
            links += 1
            if links > MAX_LINKS:
                return None
            pending += entry.target.split("/")[::-1]
            if paths.is_absolute(entry.target):
                reached, here = paths.ROOT, FOLDER
        return reached if here else None
