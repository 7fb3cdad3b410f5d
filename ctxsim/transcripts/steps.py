"""What a replay gives: each step, with what the log adds to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import CONVERSATION_KINDS, Item

StepNumber = tuple[int, ...]
"""The number of a step, followed by its number in each subagent."""
InferredFiles = frozenset[tuple[str | None, bool]]
"""The `path` and `lazy` of each instruction file in context that the log does not show."""
DifferenceKind = Literal["only_in_log", "only_simulated", "other_text"]
_LOGGED_KINDS = {*CONVERSATION_KINDS, "attachment", "skill", "hook"} - {"reminder"}


@dataclass(frozen=True)
class LogDifference:
    kind: DifferenceKind
    path: str
    decision: Decision | None
    """Why the simulation loaded the file, or skipped it."""
    modified_since: bool
    """The file on disk is newer than the step, which may be the whole cause."""


@dataclass(frozen=True)
class ChangedFile:
    """An instruction file that the log shows with another text than the disk has."""

    path: str
    missing: bool


class Outcome(NamedTuple):
    """How one prompt or tool call went."""

    event: Event
    failed: bool = False
    absent: tuple[str, ...] = ()
    """For a write or an edit: the instructions for its file that the model did not have when it made the call."""
    subagent: tuple["ReplayedStep", ...] | None = None
    loads: bool = False
    """Whether it loaded an instruction file."""


@dataclass(frozen=True)
class ReplayedStep:
    step: Step
    time: str | None
    entered: tuple[Item, ...]
    """What this step put in context, or kept there through a compaction."""
    inferred_files: InferredFiles
    inferred: bool = False
    """The log does not show the event itself."""
    keeps_latest: bool = False
    """It is a compaction that leaves the step before it in place."""
    differences: tuple[LogDifference, ...] = ()
    changed: tuple[ChangedFile, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    """That of its event, or one for each of its parallel calls. A start, a compaction and a resume have none."""

    @property
    def failed(self) -> bool:
        return any(outcome.failed for outcome in self.outcomes)

    @property
    def absent(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule for outcome in self.outcomes for rule in outcome.absent))

    @property
    def subagent(self) -> tuple["ReplayedStep", ...] | None:
        """The steps of the subagents that it began, one subagent after the other."""
        begun = [outcome.subagent for outcome in self.outcomes if outcome.subagent is not None]
        return tuple(played for steps in begun for played in steps) if begun else None

    def is_inferred(self, item: Item) -> bool:
        """Return whether only the simulation says that `item` is there."""
        if item.kind == "instructions":
            return (item.path, item.lazy) in self.inferred_files
        return item.kind not in _LOGGED_KINDS or item.reason == Reason.PRELOADED

    def with_subagents(self, number: StepNumber) -> Iterator[tuple[StepNumber, "ReplayedStep"]]:
        """Yield this step and those of its subagents, each with its number."""
        yield number, self
        for index, inner in enumerate(self.subagent or ()):
            yield from inner.with_subagents((*number, index))

    def as_step(self) -> Step:
        """Return the plain step, with its subagent's steps in it."""
        inner = None if self.subagent is None else tuple(played.as_step() for played in self.subagent)
        return replace(self.step, subagent=inner)
