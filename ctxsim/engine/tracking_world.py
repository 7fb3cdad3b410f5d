"""A world for replay, which keeps its computed results across the writes that cannot change them.

A real conversation has hundreds of writes, and a plain `World` reads and parses every rule again after each. Here a
cached function sees the files through a `_Tracker`, so each result is stored with the paths that it depends on.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple, TypeVar, cast

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.world import World
from ctxsim.fs.interface import Content, Entry, FileSystem

T = TypeVar("T")

_ANY_FILE = "*"
"""A result with this dependency is dropped by every write."""


class _Stored(NamedTuple):
    value: object
    dependencies: Set[str]
    """The paths whose entry or bytes were asked for, and the `_listing` of each folder whose names were."""


class _Results:
    def __init__(self, stored: dict[Hashable, _Stored], ever_needed: set[str]) -> None:
        self.stored = stored
        self._ever_needed = ever_needed
        """At least every dependency in `stored`. Most writes touch none, and so need no search."""

    def add(self, key: Hashable, value: object, dependencies: Set[str]) -> None:
        self.stored[key] = _Stored(value, dependencies)
        self._ever_needed |= dependencies

    def may_depend_on(self, affected: Set[str]) -> bool:
        return not affected.isdisjoint(self._ever_needed)

    def without(self, affected: Set[str]) -> "_Results":
        """Return a copy without the results that depend on anything in `affected`."""
        if not self.may_depend_on(affected):
            return _Results(dict(self.stored), self._ever_needed)
        kept = {key: result for key, result in self.stored.items() if affected.isdisjoint(result.dependencies)}
        return _Results(kept, self._ever_needed)


class TrackingWorld(World):
    def __init__(self, setup: Setup, fs: FileSystem, results: _Results | None = None) -> None:
        super().__init__(setup, fs)
        self._results = results or _Results({}, set())

    def compute(self, key: Hashable, function: Callable[[World], T]) -> T:
        results = self._results
        if key not in results.stored:
            # The function gets a world of its own, so that no other cache can hide what it looks at.
            tracker = _Tracker(self.fs.base if isinstance(self.fs, _Tracker) else self.fs)
            results.add(key, function(TrackingWorld(self.setup, tracker, results)), tracker.asked)
        value, dependencies = results.stored[key]
        if isinstance(self.fs, _Tracker):  # One cached function has called another.
            self.fs.asked |= dependencies
        return cast(T, value)

    def changed(self, changes: Mapping[str, Content | None], time: int) -> World:
        fs = self.fs.overlaid(changes, time)
        if not all(isinstance(content, bytes) for content in changes.values()):
            return TrackingWorld(self.setup, fs)  # A deletion or a link can change a whole folder.
        names = (name for path in changes for name in _affected_by(fs.destination(path), self.fs))
        affected = {_ANY_FILE, *map(fs.fold, names)}
        world = TrackingWorld(self.setup, fs, self._results.without(affected))
        if not self._results.may_depend_on(affected):
            world.cache = dict(self.cache)
        if not self.denials.rules:  # Only a rule looks at the files.
            world.denials = self.denials
        return world


class _Tracker(FileSystem):
    """It gives the answers of `base`, and notes what was asked."""

    def __init__(self, base: FileSystem) -> None:
        super().__init__()
        self.base, self.horizon, self.asked = base, base.horizon, set[str]()

    def entry(self, path: str) -> Entry | None:
        self.asked.add(self.base.fold(path))
        return self.base.entry(path)

    def data(self, path: str) -> bytes | None:
        self.asked.add(self.base.fold(path))
        return self.base.data(path)

    def children(self, path: str) -> Sequence[str]:
        self.asked.add(self.base.fold(_listing(path)))
        return self.base.children(path)

    def fold(self, path: str) -> str:
        return self.base.fold(path)

    def stored(self, path: str) -> str:
        return self.base.stored(path)

    # The base may ask git for these two, so the files behind its answer are unknown.
    def ignores(self, path: str, root: str) -> bool:
        self.asked.add(_ANY_FILE)
        return self.base.ignores(path, root)

    def files(self, root: str) -> Sequence[str]:
        self.asked.add(_ANY_FILE)
        return self.base.files(root)


def _affected_by(written: str, before: FileSystem) -> Iterator[str]:
    """Yield what a write changes: the file, the folders that it creates, and the listings that get a new name."""
    yield written
    for path in reversed(paths.lineage(written)):
        if before.lstat(path):
            return
        yield from (path, _listing(path), _listing(paths.parent(path)))


def _listing(folder: str) -> str:
    return f"names in {folder}"
