"""What one read of each file of a repository loads, and so how far each instruction file reaches."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.map.equivalent_files import Sorter
from ctxsim.engine.conversation import dispatch
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Read
from ctxsim.engine.instructions import lazy
from ctxsim.engine.instructions.loader import Found
from ctxsim.engine.instructions.visits import Visit
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.text.patterns.pattern import Pattern

Progress = Callable[[int, int], None]
"""Is told how many steps are done, and of how many."""

_FILES_PER_REPORT = 2_000
_ABOUT_THE_READ = (Reason.CALL_FAILED, Reason.NO_TRIGGER, Reason.DENIED)
_NOT_OF_INSTRUCTIONS = (
    Reason.HOOK_OUTPUT,
    Reason.HOOK_SILENT,
    Reason.OVER_CAP,
    Reason.WOKEN,
    Reason.ASLEEP,
    Reason.LISTED,
)
_ABOUT_A_SLOT = (Reason.SWITCHED_OFF, Reason.MAIN_CHECKOUT)


@dataclass(frozen=True, repr=False)
class Group:
    """The files whose read loads the same set of instruction files."""

    items: tuple[Item, ...]
    files: tuple[str, ...]
    """Sorted."""

    @property
    def loads(self) -> tuple[str, ...]:
        return tuple(item.path or "" for item in self.items)

    @cached_property
    def tokens(self) -> int:
        """What one read adds to the start, without the text of the file that is read."""
        return sum(item.tokens for item in self.items)

    def __repr__(self) -> str:
        return f"<Group of {len(self.files):,} files that load {len(self.items)}: {self.tokens:,} tokens>"


@dataclass(frozen=True, repr=False)
class LazyFile:
    """An instruction file that a read loads, or that the client holds ready for one."""

    path: str
    scope: Scope | None
    text: str
    tokens: int
    patterns: tuple[Pattern, ...]
    """Empty unless it is a path rule."""
    base: str | None
    """Where the patterns count from."""
    groups: tuple[Group, ...]

    @property
    def written_patterns(self) -> list[str]:
        return list(dict.fromkeys(pattern.written for pattern in self.patterns))

    @property
    def count(self) -> int:
        """`len(self.reach)`, but without listing them."""
        return sum(len(group.files) for group in self.groups)

    @cached_property
    def reach(self) -> tuple[str, ...]:
        """The files whose read loads it, sorted."""
        return tuple(sorted(chain.from_iterable(group.files for group in self.groups)))

    def __repr__(self) -> str:
        return f"<LazyFile {self.path}: {self.tokens:,} tokens for {self.count:,} files>"


@dataclass(frozen=True)
class LazySkill:
    """A skill that waits for a file: one with `paths`, or in a nested folder."""

    path: str
    entry: Item | None
    """What a read adds to the listing. None if none does."""
    reach: tuple[str, ...] = field(repr=False)
    """The files whose read wakes it, sorted."""

    @property
    def tokens(self) -> int:
        return self.entry.tokens if self.entry else 0


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    files: Sequence[str]
    groups: tuple[Group, ...]
    """The dearest first. Each file is in exactly one, those that load nothing included."""
    lazy_files: Mapping[str, LazyFile]
    """By path, in order. A rule that matches nothing is here too."""
    decisions: tuple[Decision, ...]
    """Once for each path, reason and chain: what reads load or pass over, with WAITING for a rule that none matches.

    Empty slots are left out, and so is a read's own failure. The start's decisions are the conversation's.
    """
    skills: tuple[LazySkill, ...] = ()
    """By path. Their entries are in no group's tokens."""
    has_read_hooks: bool = False
    """Whether a hook may add text at some read. That is in no group's tokens either."""

    def group_of(self, path: str) -> Group | None:
        return self._groups_by_file.get(path)

    def reach(self, path: str) -> tuple[str, ...]:
        return self.lazy_files[path].reach if path in self.lazy_files else ()

    @cached_property
    def _groups_by_file(self) -> Mapping[str, Group]:
        return {path: group for group in self.groups for path in group.files}


def survey(conversation: Conversation, progress: Progress | None = None, files: Sequence[str] | None = None) -> Survey:
    """Each of `files` read as the next event. By default they are all in the repository that git does not ignore."""
    state = conversation.state
    files = state.fs.files(state.setup.root) if files is None else files
    report = progress or (lambda done, total: None)
    sorter, reader = Sorter(state), _Reader(state)
    kinds: dict[Hashable, list[tuple[int, str]]] = {}
    for done, path in enumerate(files):
        if not done % _FILES_PER_REPORT:
            report(done, 2 * len(files))
        kind, size = sorter.kind(path)
        kinds.setdefault(kind, []).append((size, path))
    done = len(files)
    for alike in kinds.values():
        # The largest first, since the last is played and its text is counted.
        reader.read([path for _, path in sorted(alike, reverse=True)])
        report(done := done + len(alike), 2 * len(files))
    return reader.result(files)


class _Outcome(NamedTuple):
    """Of one read."""

    items: tuple[Item, ...]
    met: set[str]
    """Every instruction file that it considers."""
    woken: Mapping[str, Item | None]


class _Reader:
    def __init__(self, state: State) -> None:
        self._start = state.as_trial()
        self._groups: dict[tuple[str, ...], tuple[tuple[Item, ...], list[str]]] = {}
        self._decisions: dict[Hashable, Decision] = {}
        self._folders: set[str] = set()
        self._woken_by: dict[str, list[str]] = {skill.path: [] for skill in skill_triggers.waiting(state)}
        self._entries: dict[str, Item | None] = {}
        self._has_read_hooks = False

    def read(self, alike: list[str]) -> None:
        """An instruction file does not load for a read of itself, so it cannot stand for others, nor they for it."""
        while alike:
            path = alike.pop()
            outcome = self._play(path)
            self._add(outcome, [path])
            if path not in outcome.met:
                self._add(outcome, [other for other in alike if other not in outcome.met])
                for other in outcome.met.intersection(alike):
                    self._add(self._play(other), [other])
                return

    def result(self, files: Sequence[str]) -> Survey:
        groups = [Group(items, tuple(sorted(members))) for items, members in self._groups.values()]
        groups.sort(key=lambda group: (-group.tokens, group.files[0]))
        loaded: dict[str, tuple[Item, list[Group]]] = {}
        for group in groups:
            for item in group.items:
                loaded.setdefault(item.path or "", (item, []))[1].append(group)
        world, lazy_files = self._start.world, dict[str, LazyFile]()
        decisions = sorted(filter(self._is_telling, self._decisions.values()), key=lambda made: made.path)
        decided = {made.path for made in decisions}
        for file, base in self._rules():
            waiting = file.waiting(world, Reason.WAITING)
            reached = tuple(loaded[file.path][1]) if file.path in loaded else ()
            about = (file.scope, file.text, waiting.tokens, waiting.patterns, base, reached)
            lazy_files.setdefault(file.path, LazyFile(file.path, *about))
            if file.path not in decided:
                decided.add(file.path)
                decisions.append(waiting)
        for path, (item, within) in loaded.items():
            if path not in lazy_files:
                lazy_files[path] = LazyFile(path, item.scope, item.text or "", item.tokens, (), None, tuple(within))
        skills = tuple(
            LazySkill(path, self._entries.get(path), tuple(sorted(reach)))
            for path, reach in sorted(self._woken_by.items())
        )
        lazy_files = dict(sorted(lazy_files.items()))
        return Survey(files, tuple(groups), lazy_files, tuple(decisions), skills, self._has_read_hooks)

    def _play(self, path: str) -> _Outcome:
        state, met = dispatch.advance(self._start, Read(path)), set()
        for made in state.event.decisions:
            if (made.path == path and made.reason in _ABOUT_THE_READ) or made.reason in _NOT_OF_INSTRUCTIONS:
                continue
            met.add(made.path)
            if made.path != path or made.reason not in (Reason.SEEN_BY_MODEL, Reason.ALREADY_LOADED):
                self._decisions.setdefault((made.path, made.reason, made.chain), made)
        self._folders.add(paths.parent(path))
        added = state.conversation.log.since(self._start.conversation.log)
        self._has_read_hooks |= any(item.kind == "hook" and item.reason != "UserPromptSubmit" for item in added)
        entries = {item.path: item for item in added if item.kind == "skill_listing"}
        woken = {made.path: entries.get(made.path) for made in state.event.decisions if made.reason is Reason.WOKEN}
        return _Outcome(tuple(item for item in added if item.kind == "instructions"), met, woken)

    def _add(self, outcome: _Outcome, files: list[str]) -> None:
        key = tuple(sorted(item.path or "" for item in outcome.items))
        self._groups.setdefault(key, (outcome.items, []))[1].extend(files)
        for skill, entry in outcome.woken.items():
            self._woken_by.setdefault(skill, []).extend(files)
            self._entries.setdefault(skill, entry)

    def _rules(self) -> Iterator[tuple[Found, str]]:
        setup, world, bases = self._start.setup, self._start.world, dict[Visit, str]()
        if not lazy.switched_off(setup):
            for folder in (setup.cwd, *sorted(filter(setup.is_working, self._folders))):
                for made, base, _ in lazy.route(world, lazy.occupied_folders(world, folder)):
                    if base and made.found:
                        bases.setdefault(made, base)
        return ((file, base) for made, base in bases.items() for file, _ in made.conditional)

    def _is_telling(self, made: Decision) -> bool:
        is_import = bool(made.chain) and made.reason not in _ABOUT_A_SLOT
        return is_import or self._start.fs.lstat(made.path) is not None
