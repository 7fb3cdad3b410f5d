"""What one replay, or many, add up to. It is gathered as the steps go by, so that no step has to be kept."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ctxsim.engine.events import Compact, Edit, ToolCall, Write
from ctxsim.transcripts.billing.unused import ListingUse
from ctxsim.transcripts.steps import ChangedFile, LogDifference, ReplayedStep, StepNumber


@dataclass(frozen=True)
class EditWithoutRule:
    """A file that the model wrote or edited while an instruction file for it was not in context."""

    rule: str
    """The instruction file that a read of `path` loads."""
    path: str
    steps: tuple[StepNumber, ...]
    """When it happened. Each is the number of a step, followed by its number in each subagent."""


@dataclass
class ReplayTotals:
    steps: int = 0
    calls: int = 0
    edits: int = 0
    compactions: int = 0
    loads: Counter[str] = field(default_factory=Counter)
    """How often each instruction file entered a context, a subagent's included."""
    differences: list[tuple[StepNumber, LogDifference]] = field(default_factory=list)
    changed: list[ChangedFile] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)
    _absent: dict[str, dict[str, list[StepNumber]]] = field(default_factory=dict)

    def add(self, outermost: ReplayedStep) -> None:
        for number, played in outermost.with_subagents((self.steps,)):
            for outcome in played.outcomes:
                event = outcome.event
                self.calls += isinstance(event, ToolCall)
                self.edits += isinstance(event, Write | Edit) and not outcome.failed
                for rule in outcome.absent:
                    numbers = self._absent.setdefault(rule, {}).setdefault(event.subject, [])
                    numbers += [] if number in numbers[-1:] else [number]
            self.compactions += isinstance(played.step.event, Compact)
            self.loads.update(item.path for item in played.entered if item.kind == "instructions" and item.path)
            self.differences += ((number, difference) for difference in played.differences)
            self.changed += played.changed
            self.notes |= dict.fromkeys(played.step.notes)
        self.steps += 1

    @property
    def edits_without_rule(self) -> tuple[EditWithoutRule, ...]:
        """Those of one rule stand together."""
        return tuple(
            EditWithoutRule(rule, path, tuple(steps))
            for rule, edited in self._absent.items()
            for path, steps in edited.items()
        )


@dataclass
class FileUsage:
    path: str
    sessions: int = 0
    loads: int = 0
    edits_without: int = 0


@dataclass
class ProjectUsage:
    """How often a project's instruction files loaded, over many conversations."""

    sessions: int = 0
    calls: int = 0
    differences: int = 0
    listings: ListingUse = field(default_factory=ListingUse)
    _files: dict[str, FileUsage] = field(default_factory=dict)

    def add(self, totals: ReplayTotals) -> None:
        self.sessions += 1
        self.calls += totals.calls
        self.differences += len(totals.differences)
        for path, loads in totals.loads.items():
            self._file(path).sessions += 1
            self._file(path).loads += loads
        for edit in totals.edits_without_rule:
            self._file(edit.rule).edits_without += len(edit.steps)

    def include(self, files: Iterable[str]) -> None:
        """List these too, even if they never loaded."""
        for path in files:
            self._file(path)

    @property
    def files(self) -> list[FileUsage]:
        """The most loaded come first."""
        return sorted(self._files.values(), key=lambda file: (-file.sessions, -file.loads, file.path))

    def _file(self, path: str) -> FileUsage:
        return self._files.setdefault(path, FileUsage(path))
