"""Sorting files into kinds that the engine cannot tell apart, so that it need play only one read of each kind.

Nothing here says what loads. It lists what the engine looks at, and a property test holds the list complete.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from ctxsim.engine import lazy, places
from ctxsim.engine.turn import Turn
from ctxsim.fs import paths
from ctxsim.text.pattern_index import PatternIndex

_AGENTS = "AGENTS.md"
_MARKS = {slot.path.split("/")[1] for slot in places.folder_slots(paths.ROOT)} | {_AGENTS}
"""A folder with none of these names adds nothing to a read below it."""


@dataclass(frozen=True, eq=False)
class _Region:
    """Folders that have the same instruction files above them."""

    patterns: list[tuple[int, PatternIndex]]
    """Each index, with the length of its base."""


class Sorter:
    def __init__(self, turn: Turn) -> None:
        self._turn, self._fs = turn, turn.fs
        self._marked: dict[str, tuple[str, ...]] = {paths.ROOT: ()}
        self._regions: dict[Hashable, _Region] = {}
        self._region_of: dict[str, _Region | None] = {}
        self._denied = list(_denied_paths(turn))
        self._named = {*turn.table, *turn.setup.working_folders}

    def kind(self, path: str) -> tuple[Hashable, int]:
        """A key that only alike files share, and the file's size."""
        folder = path[: path.rfind("/")] or paths.ROOT
        if folder not in self._region_of:
            self._region_of[folder] = self._region(folder)
        region = self._region_of[folder]
        entry = self._fs.entry(path) if region else None
        if region is None or entry is None or entry.kind != "file" or path in self._named:
            return path, 0
        client, extension = self._turn.client, paths.extension(path)
        unusual = extension in client.binary_extensions or entry.size > client.read_bytes
        matches = [index.matching(path[cut:]) for cut, index in region.patterns]
        return (region, unusual and (extension, entry.size > client.read_bytes), *matches), entry.size

    def _region(self, folder: str) -> _Region | None:
        """None for a folder that is reached through a link."""
        if self._fs.real(folder) != folder:
            return None
        setup, marked = self._turn.setup, self._marked_down_to(folder)
        nested = tuple(filter(marked.__contains__, lazy.nested_folders(setup, folder)))
        denied = tuple((base, index) for base, index in self._denied if paths.is_within(folder, base))
        key = (marked, nested, denied, setup.is_working(folder), paths.is_within(folder, setup.cwd))
        if key not in self._regions:
            stops = lazy.route(self._turn.world, folder) if setup.is_working(folder) else []
            rules = [(base, made.index) for made, base, _ in stops if base and made.conditional]
            self._regions[key] = _Region(list(_below(folder, (*rules, *denied))))
        return self._regions[key]

    def _marked_down_to(self, folder: str) -> tuple[str, ...]:
        if folder not in self._marked:
            for step in paths.lineage(folder):
                if step not in self._marked:
                    has_mark = any(self._fs.entry(paths.child(step, name)) for name in _MARKS)
                    self._marked[step] = self._marked[paths.parent(step)] + ((step,) if has_mark else ())
        return self._marked[folder]


def _below(folder: str, indexes: Iterable[tuple[str, PatternIndex]]) -> Iterator[tuple[int, PatternIndex]]:
    return ((len(paths.child(base, "")), index) for base, index in indexes if paths.is_within(folder, base))


def _denied_paths(turn: Turn) -> Iterator[tuple[str, PatternIndex]]:
    patterns = [rule._patterns for rule in turn.world.denials._rules if rule.tool == "Read" and rule.argument]
    for base in dict.fromkeys(base for base, _ in patterns):
        yield base, PatternIndex([found for start, found in patterns if start == base])
