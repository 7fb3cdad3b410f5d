"""A map and a diff as the API hands them out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Self

from ctxsim.api.drawing import Drawn, Record
from ctxsim.paths import native

if TYPE_CHECKING:
    from ctxsim.analysis.diff.compare import Comparison, DiffFacts, DiffVersion, FileChange
    from ctxsim.analysis.diff.moves import Move
    from ctxsim.analysis.map.cost_map import MapFacts
    from ctxsim.analysis.map.survey import Group, LazyFile, LazySkill
    from ctxsim.engine.items import Item
    from ctxsim.report.html.view import View


@dataclass(frozen=True, eq=False, repr=False)
class CostMap(Drawn):
    """What a read of each file adds to a conversation that has just started. `Project.map` returns one."""

    client: str
    counter: str
    folder: str
    """The launch folder."""
    root: str
    startup: "tuple[Item, ...]"
    groups: "tuple[Group, ...]"
    """The most expensive comes first. Each file is in exactly one group."""
    lazy_files: "tuple[LazyFile, ...]"
    """The instruction files that reads load, and the path rules that no read loads, sorted by path."""
    _facts: "MapFacts" = field(kw_only=True)

    @property
    def startup_tokens(self) -> int:
        return sum(item.tokens for item in self.startup)

    @property
    def startup_by_kind(self) -> "Mapping[str, Sequence[Item]]":
        """The items of the start, by kind. Instruction files come first."""
        return self._facts.startup_by_kind

    @property
    def skills(self) -> "tuple[LazySkill, ...]":
        """The skills that a read can trigger. A group's tokens do not include their entries in the listing."""
        return self._facts.survey.skills

    @property
    def file_count(self) -> int:
        return self._facts.file_count

    def group_of(self, path: str) -> "Group | None":
        """Return what a read of one file loads, or None if the file is not in the map."""
        return self._facts.survey.group_of(self._locate(path))

    @property
    def reads(self) -> "tuple[Group, ...]":
        """The groups, divided further by their `extras`. Their tokens include hook output and triggered skills."""
        return self._facts.survey.reads

    def reach(self, path: str) -> tuple[str, ...]:
        """Return the files whose read loads an instruction file."""
        return self._facts.survey.reach(self._locate(path))

    def percentile(self, share: int) -> int:
        """Return the most tokens that a read adds, among the cheapest `share` per cent of the files."""
        return self._facts.percentile(share)

    def records(self) -> list[Record]:
        """Return a record for each file, the most expensive first."""
        records: list[Record] = []
        for number, group in enumerate(self.reads):
            loads, tokens = group.loads, group.tokens
            records += ({"path": path, "group": number, "tokens": tokens, "loads": [*loads]} for path in group.files)
        return records

    def __repr__(self) -> str:
        return f"<CostMap of {self.file_count:,} files in {len(self.groups):,} groups>"

    @classmethod
    def _of(cls, facts: "MapFacts") -> Self:
        setup = facts.setup
        launch = (setup.client.version, setup.launch.counter.name, setup.cwd, setup.root)
        return cls(*launch, facts.startup, facts.survey.groups, facts.lazy_files, _facts=facts)

    def _locate(self, path: str) -> str:
        return self._facts.setup.typed(native.inner(path))

    def _view(self) -> "View":
        from ctxsim.report.html.cost_map import view

        return view(self._facts)


@dataclass(frozen=True, repr=False)
class Diff(Drawn):
    """What a change of files, or of Claude Code's version, does to context. `Project.diff` returns one."""

    before: "DiffVersion"
    after: "DiffVersion"
    counter: str
    root: str
    folders: "tuple[Comparison, ...]"
    """A comparison for each launch folder."""
    notes: tuple[str, ...]
    _facts: "DiffFacts" = field(kw_only=True, compare=False)

    @property
    def changes(self) -> "tuple[FileChange, ...]":
        """The changes to instruction files, for each launch folder in turn."""
        return tuple(change for folder in self.folders for change in folder.changes)

    @property
    def moves(self) -> "tuple[Move, ...]":
        return tuple(move for folder in self.folders for move in folder.moves)

    @property
    def lost(self) -> "tuple[Move, ...]":
        """The moves of text that could reach the model, and no longer can by any read, call or pointer."""
        return self._facts.lost

    @property
    def growth(self) -> int:
        """The most tokens that the start grows by, alone or with one read. It is negative if they all shrink."""
        return self._facts.growth

    def records(self) -> list[Record]:
        """Return a record for each change."""
        return [
            {"folder": comparison.folder}
            | {attribute.name: getattr(change, attribute.name) for attribute in fields(change)}
            | {"gained": list(change.gained), "lost": list(change.lost)}
            for comparison in self.folders
            for change in (*comparison.changes, *comparison.other_changes)
        ]

    def __repr__(self) -> str:
        return f"<Diff of {len(self.changes):,} changes: growth {self.growth:+,} tokens>"

    @classmethod
    def _of(cls, facts: "DiffFacts") -> Self:
        return cls(facts.before, facts.after, facts.counter, facts.names.root, facts.folders, facts.notes, _facts=facts)

    def _view(self) -> "View":
        from ctxsim.report.html.diff import view

        return view(self._facts)
