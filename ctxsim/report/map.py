"""The rows and sentences of a map. It can have thousands of groups, so a row is built only when it is asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.map.cost_map import MapFacts
from ctxsim.analysis.map.survey import Group, LazyFile, LazySkill
from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Decision
from ctxsim.engine.items import public_name
from ctxsim.report.labels import KINDS, Heading, as_measured, label, public_label
from ctxsim.report.reasons import clause
from ctxsim.report.shortening import FirstRows, first_rows, where
from ctxsim.report.wording import Size, counted, listed

START = "at the start"
GROUPS = "The most expensive reads"
REACH = "Reach, by files × tokens"
UNLOADED_RULES = "Rules that no read loads"
SKILLS = "Skills that a read adds to the listing"
_UNKNOWN_HOOKS = "A read's tokens leave out hook output of unknown size. `ctxsim replay --learn` measures it."
_PERCENTILES = {"median read": 50, "95th percentile": 95, "most expensive read": 100}
_NAMED = 3
"""How many names a list has when it must fit on one line."""


class Figure(NamedTuple):
    label: str
    size: Size
    parts: tuple["Figure", ...] = ()


class GroupRow(NamedTuple):
    """The files whose read loads the same instruction files."""

    label: str
    files: Sequence[str]
    """Their full paths. `MapReport.names` shortens one."""
    size: Size
    loads: list[Figure]

    @property
    def loads_line(self) -> str:
        return listed([load.label for load in self.loads], _NAMED)


class ReachRow(NamedTuple):
    """An instruction file or a skill, and for how many files it loads."""

    label: str
    path: str
    files: int
    size: Size
    patterns: str = ""


class MapReport:
    """Each method that takes `most` returns at most that many rows, or all rows for None."""

    def __init__(self, facts: MapFacts) -> None:
        self._facts = facts
        self.heading, self.names = Heading.of(facts.setup), PathNames.of(facts.setup)
        self.files = counted(facts.file_count, "file")
        self.start = Size.of(facts.startup)

    @property
    def has_costly_reads(self) -> bool:
        return any(group.items or group.extras for group in self._facts.survey.reads)

    @property
    def summary(self) -> str:
        start = f"A conversation starts with {self.start.phrase}."
        if not self.has_costly_reads:
            return f"{start} No read adds an instruction file."
        return f"{start} One read adds up to {self._facts.percentile(100):,} more."

    @property
    def public_method(self) -> str:
        """How the map was made, without any path of this machine."""
        setup = self._facts.setup
        launched = f", launched in {paths.relative(setup.cwd, setup.root)}" if setup.cwd != setup.root else ""
        return f"Claude Code {setup.client.version}{launched}, {self.heading.method}"

    @property
    def left_out(self) -> str:
        """A sentence on what a read adds beyond its figure. It is empty if there is nothing."""
        return _UNKNOWN_HOOKS if self._facts.survey.has_unknown_hooks else ""

    def startup(self) -> list[Figure]:
        """Return a figure for each kind of item at the start. That of the instruction files has a part for each."""
        return [
            Figure(
                as_measured(counted(len(items), KINDS[kind].noun), items),
                Size.of(items),
                tuple(Figure(label(item, self.names), Size.of([item])) for item in items if kind == "instructions"),
            )
            for kind, items in self._facts.startup_by_kind.items()
        ]

    def reads(self) -> list[Figure]:
        """Return what a typical read adds, an expensive one, and the most expensive one."""
        return [Figure(title, Size(self._facts.percentile(share))) for title, share in _PERCENTILES.items()]

    def free_reads(self) -> str:
        """Return a sentence that counts the files whose read loads nothing. It is empty if there are none."""
        count = sum(len(group.files) for group in self._facts.survey.reads if not (group.items or group.extras))
        return f"For {counted(count, 'file')}, a read adds no instruction file." if count else ""

    def groups(self, most: int | None, *, with_free: bool = False) -> FirstRows[GroupRow]:
        """Return the most expensive groups first. `with_free` includes the files whose read loads nothing."""
        groups = [group for group in self._facts.survey.reads if group.items or group.extras or with_free]
        return first_rows(groups, most, "group", self._group_row)

    def reach(self, most: int | None) -> FirstRows[ReachRow]:
        """Return the instruction files that some read loads, by their tokens times their files."""
        files = [file for file in self._facts.lazy_files if file.groups]
        files.sort(key=lambda file: -file.count * file.tokens)
        return first_rows(files, most, "instruction file", self._file_row)

    def unloaded_rules(self, most: int | None) -> FirstRows[ReachRow]:
        return first_rows(self._unloaded_rules(), most, "rule", self._file_row)

    def skills(self, most: int | None) -> FirstRows[ReachRow]:
        return first_rows(self._facts.survey.skills, most, "skill", self._skill_row)

    def unloaded_rules_line(self) -> str:
        """Return those rules as one sentence, which is empty if there are none."""
        return self._line(UNLOADED_RULES, [file.path for file in self._unloaded_rules()])

    def skills_line(self) -> str:
        return self._line(SKILLS, [skill.path for skill in self._facts.survey.skills if skill.reach])

    def untriggered_skills_line(self) -> str:
        skills = [skill.path for skill in self._facts.survey.skills if not skill.reach]
        return self._line("Skills that no read triggers", skills)

    def _line(self, title: str, files: Sequence[str]) -> str:
        return f"{title}: {listed(list(map(self.names, files)), _NAMED)}" if files else ""

    def _unloaded_rules(self) -> list[LazyFile]:
        return [file for file in self._facts.lazy_files if not file.groups]

    def _group_row(self, group: Group) -> GroupRow:
        loads = [Figure(self.names(item.path or ""), Size(item.tokens)) for item in group.items]
        for item in group.extras:  # A map may be published, so it does not show a hook's command.
            title = public_label(item.kind, public_name(item), item.path, self.names)
            loads.append(Figure(as_measured(title, [item]), Size(item.tokens)))
        return GroupRow(where(group.files, self.names), group.files, Size(group.tokens), loads)

    def _file_row(self, file: LazyFile) -> ReachRow:
        patterns = ", ".join(file.written_patterns)
        return ReachRow(self.names(file.path), file.path, file.count, Size(file.tokens), patterns)

    def _skill_row(self, skill: LazySkill) -> ReachRow:
        return ReachRow(self.names(skill.path), skill.path, len(skill.reach), Size(skill.tokens))


def never_loaded(path: str, decision: Decision | None, names: PathNames) -> str:
    because = f": {clause(decision, names)}" if decision else ""
    return f"No read of these files loads {names(path)}{because}."
