"""Sorting files into kinds that the engine cannot tell apart, so that it need play only one read of each kind.

Nothing here says what loads. It lists what the engine looks at, and a property test holds the list complete.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.config import permissions
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import lazy
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.text.patterns.pattern_index import PatternIndex


@dataclass(frozen=True, eq=False)
class _Region:
    """Folders that have the same instruction files above them."""

    patterns: list[tuple[int, PatternIndex]]
    """Each index, with the length of its base."""


class Sorter:
    def __init__(self, state: State) -> None:
        self._world, self._fs = state.world, state.fs
        self._binary, self._read_bytes = state.client.binary_extensions, state.client.read_bytes
        self._agents: dict[str, tuple[str, ...]] = {paths.ROOT: ()}
        self._regions: dict[Hashable, _Region] = {}
        self._region_of: dict[str, _Region | None] = {}
        self._launch_lineage = paths.lineage(state.setup.cwd)[::-1]
        self._watched = list(_watched_paths(state))
        self._conditions = _hook_conditions(state)
        self._worktrees = paths.child(state.setup.cwd, ".claude/worktrees")
        self._named = {*state.seen_files, *state.setup.working_folders}

    def kind(self, path: str) -> tuple[Hashable, int]:
        """A key that only alike files share, and the file's size."""
        folder = paths.parent(path)
        if folder not in self._region_of:
            self._region_of[folder] = self._region(folder)
        region = self._region_of[folder]
        entry = self._fs.entry(path) if region else None
        if region is None or entry is None or entry.kind != "file" or path in self._named:
            return path, 0
        extension, is_large = paths.extension(path), entry.size > self._read_bytes
        key: tuple[Hashable, ...] = (region, is_large, extension if is_large or extension in self._binary else "")
        for cut, index in region.patterns:
            key += (index.matching(path[cut:]),)
        for rule in self._conditions:
            key += (rule.names_whole_path(path),)
        return key, entry.size

    def _region(self, folder: str) -> _Region | None:
        """None where patterns may not see a file by its own path: through a link, or in a worktree."""
        if self._fs.real(folder) != folder or paths.is_within(folder, self._worktrees):
            return None
        setup = self._world.setup
        is_working = setup.is_working(folder)
        nested = lazy.occupied_folders(self._world, folder)
        watched = tuple((base, index) for base, index in self._watched if paths.is_within(folder, base))
        above = next((base for base in self._launch_lineage if paths.is_within(folder, base)), None)
        key = (nested, self._agents_down_to(folder), watched, is_working, above)
        if key not in self._regions:
            stops = lazy.route(self._world, nested) if is_working else []
            rules = [(base, made.index) for made, base, _ in stops if base and made.conditional]
            self._regions[key] = _Region(list(_below(folder, (*rules, *watched))))
        return self._regions[key]

    def _agents_down_to(self, folder: str) -> tuple[str, ...]:
        """The folders that may have an AGENTS.md or skills. The client finds those by walks of their own."""
        for step in () if folder in self._agents else paths.lineage(folder):
            if step not in self._agents:
                may = any(self._fs.entry(paths.child(step, name)) for name in ("AGENTS.md", ".claude"))
                self._agents[step] = self._agents[paths.parent(step)] + ((step,) if may else ())
        return self._agents[folder]


def _below(folder: str, indexes: Iterable[tuple[str, PatternIndex]]) -> Iterator[tuple[int, PatternIndex]]:
    return ((len(paths.child(base, "")), index) for base, index in indexes if paths.is_within(folder, base))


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
