"""What one read of each file of a repository loads, and so how far each instruction file reaches."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter, itemgetter, methodcaller
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.analysis.map.trial_reads import ReadResult, TrialReads
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions import lazy
from ctxsim.engine.instructions.loader import Found
from ctxsim.engine.instructions.visits import Visit
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.text.patterns.pattern import Pattern

if TYPE_CHECKING:
    from ctxsim.analysis.map.equivalent_files import FileKind

Progress = Callable[[int, int], None]
"""Is called with the number of steps that are done, and the total."""

_FILES_PER_REPORT = 2_000
_ABOUT_A_SLOT = (Reason.SWITCHED_OFF, Reason.MAIN_CHECKOUT)


@dataclass(frozen=True, repr=False)
class Group:
    """The files whose read loads the same set of instruction files."""

    items: tuple[Item, ...]
    """The decision of each comes from one read that loads it, which may be that of a file in another group."""
    files: tuple[str, ...]
    """Sorted."""
    extras: tuple[Item, ...] = ()
    """Only in a group of `reads`: hook output of a known size, and the listing entries of the skills it triggers."""

    @property
    def loads(self) -> tuple[str, ...]:
        return tuple(item.path or "" for item in self.items)

    @cached_property
    def tokens(self) -> int:
        """What one read adds to the start, without the text of the file that is read."""
        return sum(item.tokens for item in self.items + self.extras)

    def __repr__(self) -> str:
        return f"<Group of {len(self.files):,} files that load {len(self.items)}: {self.tokens:,} tokens>"


@dataclass(frozen=True, repr=False)
class LazyFile:
    """An instruction file that a read loads, or that Claude Code keeps ready for one."""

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
        """The same as `len(self.reach)`, but faster."""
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
    """The files whose read triggers it, sorted."""

    @property
    def tokens(self) -> int:
        return self.entry.tokens if self.entry else 0


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """The result of one read of each file."""

    files: Sequence[str]
    groups: tuple[Group, ...]
    """The most expensive first. Each file is in exactly one, those that load nothing included."""
    lazy_files: Mapping[str, LazyFile]
    """By path, in order. A rule that matches nothing is here too."""
    decisions: tuple[Decision, ...]
    """Once for each path, reason and chain: what reads load or skip, with WAITING for a rule that none matches.

    Empty slots are left out, and so is a read's own failure. The start's decisions are the conversation's.
    """
    skills: tuple[LazySkill, ...] = ()
    """By path."""
    has_unknown_hooks: bool = False
    """Whether a hook may add text of unknown size at some read. That is in no group's tokens."""
    reads: tuple[Group, ...] = ()
    """The groups, divided further by their `extras`, most expensive first. These have the whole cost of a read."""

    def group_of(self, path: str) -> Group | None:
        return self._groups_by_file.get(path)

    def read_of(self, path: str) -> Group | None:
        return self._reads_by_file.get(path)

    def reach(self, path: str) -> tuple[str, ...]:
        return self.lazy_files[path].reach if path in self.lazy_files else ()

    @cached_property
    def _groups_by_file(self) -> Mapping[str, Group]:
        return {path: group for group in self.groups for path in group.files}

    @cached_property
    def _reads_by_file(self) -> Mapping[str, Group]:
        return {path: group for group in self.reads for path in group.files}


def survey(conversation: Conversation, progress: Progress | None = None, files: Sequence[str] | None = None) -> Survey:
    """Read each of `files` as the next event. By default they are all in the repository that git does not ignore."""
    state = conversation.state
    files = state.fs.files(state.setup.root) if files is None else files
    report = progress or (lambda done, total: None)
    builder = _SurveyBuilder(state)
    done = len(files)
    for kind, members in _by_kind(state, files, report).items():
        builder.read(kind, members)
        done += len(members)
        report(done, 2 * len(files))
    return builder.result(files)


def survey_probes(conversation: Conversation, progress: Progress | None, files: Sequence[str]) -> Survey:
    """Find what a read of each of these made-up files would trigger. The groups have no `extras`."""
    builder = _SurveyBuilder(conversation.state)
    for done, path in enumerate(files, 1):
        builder.probe(path)
        if progress:
            progress(done, len(files))
    return builder.result(files)


def _by_kind(state: State, files: Sequence[str], report: Progress) -> "dict[FileKind, list[str]]":
    from ctxsim.analysis.map.equivalent_files import FileKind, FileSorter

    sorter, kinds = FileSorter(state), defaultdict[FileKind, list[str]](list)
    done = next_report = 0
    for folder, run in groupby(map(methodcaller("rpartition", "/"), files), key=itemgetter(0)):
        if done >= next_report:
            report(done, 2 * len(files))
            next_report = done + _FILES_PER_REPORT
        names = [name for _, _, name in run]
        for kind, members in sorter.kinds(folder or paths.ROOT, names):
            kinds[kind] += members
        done += len(names)
    return kinds


def _ranked(groups: Iterable[Group]) -> tuple[Group, ...]:
    return tuple(sorted(groups, key=lambda group: (-group.tokens, group.files[0])))


class _SurveyBuilder:
    def __init__(self, state: State) -> None:
        self._state, self._reads = state, TrialReads(state)
        self._groups: dict[Hashable, tuple[ReadResult, list[str]]] = {}
        self._with_extras: dict[Hashable, tuple[ReadResult, list[str]]] = {}
        self._skill_reach: dict[str, list[str]] = {skill.path: [] for skill in skill_triggers.waiting(state)}
        self._entries: dict[str, Item | None] = {}

    def read(self, kind: "FileKind", files: list[str]) -> None:
        for result, members in self._reads.read(kind, files):
            self._add(result, members)

    def probe(self, path: str) -> None:
        self._add(self._reads.probe(path), [path])

    def result(self, files: Sequence[str]) -> Survey:
        groups = _ranked(Group(read.items, tuple(sorted(members))) for read, members in self._groups.values())
        reads = groups
        if any(read.extras for read, _ in self._with_extras.values()):
            parts = self._with_extras.values()
            reads = _ranked(Group(read.items, tuple(sorted(members)), read.extras) for read, members in parts)
        loaded: dict[str, tuple[Item, list[Group]]] = {}
        for group in groups:
            for item in group.items:
                loaded.setdefault(item.path or "", (item, []))[1].append(group)
        world, lazy_files = self._state.world, dict[str, LazyFile]()
        decisions = sorted(filter(self._is_of_real_file, self._reads.decisions.values()), key=attrgetter("path"))
        decided = {decision.path for decision in decisions}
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
            for path, reach in sorted(self._skill_reach.items())
        )
        lazy_files = dict(sorted(lazy_files.items()))
        return Survey(files, groups, lazy_files, tuple(decisions), skills, self._reads.has_unknown_hooks, reads)

    def _add(self, result: ReadResult, files: list[str]) -> None:
        key = tuple(sorted([item.path or "" for item in result.items]))
        self._groups.setdefault(key, (result, []))[1].extend(files)
        self._with_extras.setdefault((key, result.extras), (result, []))[1].extend(files)
        for skill, entry in result.triggered_skills.items():
            self._skill_reach.setdefault(skill, []).extend(files)
            self._entries.setdefault(skill, entry)

    def _rules(self) -> Iterator[tuple[Found, str]]:
        """Return every path rule that a read can meet, with the folder that its patterns count from."""
        setup, world, bases = self._state.setup, self._state.world, dict[Visit, str]()
        if not setup.lazy_files_off:
            for folder in (setup.cwd, *sorted(filter(setup.is_working, self._reads.folders))):
                for visit, base, _ in lazy.route(world, lazy.occupied_folders(world, folder), is_trial=True):
                    if base and visit.found:
                        bases.setdefault(visit, base)
        return ((file, base) for visit, base in bases.items() for file, _ in visit.conditional)

    def _is_of_real_file(self, decision: Decision) -> bool:
        """Return False for a decision about an empty slot. One about a missing import counts."""
        is_import = bool(decision.chain) and decision.reason not in _ABOUT_A_SLOT
        return is_import or self._state.fs.lstat(decision.path) is not None
