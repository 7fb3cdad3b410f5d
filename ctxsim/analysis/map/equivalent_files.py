"""Sorting files into kinds that the engine cannot tell apart, so that it need play only one read of each kind.

Nothing here decides what loads. It lists what the engine looks at, and a property test checks that
the list is complete.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from ctxsim import paths
from ctxsim.engine.config import permissions
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import lazy
from ctxsim.engine.instructions.loader import Found
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.fs.links import MAX_DEPTH
from ctxsim.text.patterns.pattern_index import PatternIndex

_MARKERS = frozenset(name.lower() for name in (*lazy.SLOT_NAMES, "AGENTS.md"))
"""A folder that holds none of these adds nothing to its parent. Some disks ignore letter case."""
_Matches = tuple[tuple[int, ...], ...]
_IndexAt = tuple[int, PatternIndex]
"""An index, after the length of the folder that its patterns count from."""


class Region:
    """Folders that have the same instruction files above them."""

    def __init__(self, folder: str, stops: Sequence[lazy.Stop], watched: Sequence[tuple[str, PatternIndex]]) -> None:
        self._stops = [stop for stop in stops if stop.visit.found]
        self._with_rules = [
            stop for stop in self._stops if stop.base and stop.visit.conditional and paths.is_within(folder, stop.base)
        ]
        self.rules = [_index_at(stop.base, stop.visit.index) for stop in self._with_rules if stop.base]
        self.watched = [_index_at(base, index) for base, index in watched]

    def offered(self, matches: _Matches) -> list[Found]:
        """Return the instruction files that a read is offered, in order, if it matches these of `rules`."""
        numbers = dict(zip(self._with_rules, matches, strict=True))
        files: list[Found] = []
        for stop in self._stops:
            files += stop.for_any_file
            files += [stop.visit.conditional[number][0] for number in numbers.get(stop, ())]
        return files


class FileKind(NamedTuple):
    region: Region | None
    """None for a file that is a kind of its own."""
    access: Hashable
    """All else that can change how the read goes: the size, the extension, deny rules, hooks and skills."""
    matches: _Matches = ()
    """For each index in the region's `rules`, the rules that match."""


class FileSorter:
    def __init__(self, state: State) -> None:
        setup = state.setup
        self._world, self._fs = state.world, state.fs
        self._binary, self._read_bytes = state.client.binary_extensions, state.client.read_bytes
        self._agents: dict[str, tuple[str, ...]] = {paths.ROOT: ()}
        self._regions: dict[Hashable, Region] = {}
        self._region_of: dict[str, Region | None] = {}
        self._launch_lineage = paths.lineage(setup.cwd)[::-1]
        self._watched = list(_watched_paths(state))
        self._conditions = _hook_conditions(state)
        self._worktrees = paths.child(setup.cwd, ".claude/worktrees")
        # A read of a file that the model has seen can succeed where another of its size fails.
        self._named = {*filter(self._is_large, state.seen_files), *setup.working_folders}
        self._borders = {*self._launch_lineage, *setup.working_folders, *dict(self._watched), self._worktrees}
        """The folders where a region can end, whatever they hold."""
        self._has_result_hooks = any(
            hook.event in ("PostToolUse", "PostToolUseFailure") for hook in hooks.active(state)
        )
        self._sized: set[Region] = set()
        """The regions where it matters that the read of a large file fails."""

    def kinds(self, folder: str, names: Sequence[str]) -> list[tuple[FileKind, list[str]]]:
        """Sort these files of one folder. Return each kind with its paths, in the order of their first files."""
        region, prefix = self._region(folder), paths.child(folder, "")
        if region is None:
            return [(FileKind(None, prefix + name), [prefix + name]) for name in names]
        entries, named, binary = self._fs.kinds(folder), self._named, self._binary
        is_simple = region not in self._sized and not self._conditions
        found: defaultdict[tuple[Region | None, Hashable, _Matches], list[str]] = defaultdict(list)
        rows = zip(names, _matches(region.rules, prefix, names), _matches(region.watched, prefix, names), strict=True)
        for name, matches, watched in rows:
            path = prefix + name
            if entries.get(name) != "file" or path in named:
                found[None, path, ()].append(path)
            elif is_simple and name[name.rfind(".") :].lower() not in binary:
                found[region, watched, matches].append(path)
            else:
                found[region, (watched, *self._traits(path, region)), matches].append(path)
        return [(FileKind(*key), files) for key, files in found.items()]

    def _traits(self, path: str, region: Region) -> tuple[Hashable, ...]:
        is_large, extension = region in self._sized and self._is_large(path), paths.extension(path)
        conditions = (rule.names_whole_path(path) for rule in self._conditions)
        return is_large, extension if is_large or extension in self._binary else "", *conditions

    def _is_large(self, path: str) -> bool:
        entry = self._fs.entry(path)
        return entry is not None and entry.size > self._read_bytes

    def _region(self, folder: str) -> Region | None:
        """Return None where patterns may not see a file by its own path: through a link, or in a worktree."""
        pending = []
        while folder not in self._region_of and folder != paths.ROOT and folder not in self._borders:
            pending.append(folder)
            folder = paths.parent(folder)
        if folder not in self._region_of:
            self._region_of[folder] = self._own_region(folder)
        region = self._region_of[folder]
        for inner in reversed(pending):
            if region is None or not self._is_plain(inner):
                region = self._own_region(inner)
            self._region_of[inner] = region
        return region

    def _is_plain(self, folder: str) -> bool:
        """Return whether this is a real folder that changes nothing for the files below it."""
        if folder.count("/") > MAX_DEPTH or self._fs.kinds(paths.parent(folder)).get(paths.name(folder)) != "folder":
            return False
        return _MARKERS.isdisjoint(map(str.lower, self._fs.kinds(folder)))

    def _own_region(self, folder: str) -> Region | None:
        if self._fs.real(folder) != folder or paths.is_within(folder, self._worktrees):
            return None
        setup = self._world.setup
        is_working = setup.is_working(folder)
        nested = lazy.occupied_folders(self._world, folder)
        agents = self._agents_down_to(folder)
        watched = tuple((base, index) for base, index in self._watched if paths.is_within(folder, base))
        above = next((base for base in self._launch_lineage if paths.is_within(folder, base)), None)
        key = (nested, agents, watched, is_working, above)
        if key not in self._regions:
            stops = lazy.route(self._world, nested, is_trial=True) if is_working else []
            self._regions[key] = Region(folder, stops, watched)
            # A failed read still loads CLAUDE.md files and rules. It loads no AGENTS.md, and it runs other hooks.
            if self._has_result_hooks or any(paths.is_within(paths.parent(step), setup.cwd) for step in agents):
                self._sized.add(self._regions[key])
        return self._regions[key]

    def _agents_down_to(self, folder: str) -> tuple[str, ...]:
        """Return the folders that may have an AGENTS.md or skills. Claude Code finds those by searches of their own."""
        for step in () if folder in self._agents else paths.lineage(folder):
            if step not in self._agents:
                may_have = any(self._fs.entry(paths.child(step, name)) for name in ("AGENTS.md", ".claude"))
                self._agents[step] = self._agents[paths.parent(step)] + ((step,) if may_have else ())
        return self._agents[folder]


def _index_at(base: str, index: PatternIndex) -> _IndexAt:
    return len(paths.child(base, "")), index


def _matches(indexes: Sequence[_IndexAt], prefix: str, names: Sequence[str]) -> Iterator[_Matches]:
    """Return, for each name in the folder `prefix`, what matches it in each of the indexes."""
    columns = [index.matching_each(prefix[cut:], names) for cut, index in indexes]
    return zip(*columns, strict=True) if columns else repeat((), len(names))


def _hook_conditions(state: State) -> list[permissions.Rule]:
    written = dict.fromkeys(hook.condition for hook in hooks.active(state) if hook.condition)
    rules = (permissions.rule(text, state.setup, state.setup.cwd) for text in written)
    return [rule for rule in rules if rule and rule.tool == "Read"]


def _watched_paths(state: State) -> Iterator[tuple[str, PatternIndex]]:
    """Return the patterns of deny rules, of hooks' conditions and of skills that wait, by where they count from."""
    rules = (*state.world.denials.rules, *(rule.as_condition for rule in _hook_conditions(state)))
    patterns = [rule.patterns for rule in rules if rule.tool == "Read" and rule.argument]
    patterns += ((state.setup.cwd, skill.conditions) for skill in skill_triggers.waiting(state) if skill.conditions)
    for base in dict.fromkeys(base for base, _ in patterns):
        yield base, PatternIndex([found for start, found in patterns if start == base])
