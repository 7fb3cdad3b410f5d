"""The answer of `verify` in words: the verdict, then each step with its differences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.event_base import Event
from ctxsim.live.verify import outcome as facts
from ctxsim.live.verify.outcome import VerifyOutcome
from ctxsim.report.wording import counted, listed

_EXCERPT = 60
_MOST_UNCHECKED = 10
_COPY_NOTE = "Both ran in print mode with hooks off. User files and memory were checked through a copy."
_TIE_NOTE = (
    "Equal modification times decide what a compaction brings back, "
    "so from there to the next clear only the startup files were compared."
)


@dataclass(frozen=True)
class VerifiedDifference:
    """One way in which the simulation differs from what Claude Code sent."""

    path: str
    kind: str
    """`not_sent`, `not_simulated`, `text`, `scope`, `cut` or `order`. More may be added."""
    message: str


@dataclass(frozen=True)
class VerifiedStep:
    """The start or one event, as Claude Code played it."""

    event: Event | None
    """None for the start."""
    files: tuple[str, ...]
    """The instruction files that Claude Code sent, in order."""
    differences: tuple[VerifiedDifference, ...]
    """Those that the step before did not have."""
    complete: bool
    """False if equal modification times in a compaction left only the startup files to compare."""


class VerifiedRow(NamedTuple):
    status: Literal["ok", "in part", "differs"]
    title: str
    files: str
    differences: Sequence[str]


class VerificationReport(NamedTuple):
    agrees: bool
    verdict: str
    method: str
    """What was compared with what."""
    rows: Sequence[VerifiedRow]
    unchecked: str
    """A sentence, or empty if every file was checked."""
    notes: Sequence[str]


def report(outcome: VerifyOutcome) -> VerificationReport:
    names = PathNames.of(outcome.setup)
    program = f"Claude Code {outcome.installed} ({names.from_home(outcome.program)})"
    unchecked = listed([names(path) for path in outcome.unchecked], _MOST_UNCHECKED)
    return VerificationReport(
        outcome.agrees,
        verdict(outcome),
        f"{program} against the simulation of {outcome.setup.client.version}",
        [_row(step, names) for step in steps(outcome)],
        f"Not checked, since no step loads them: {unchecked}." if unchecked else "",
        notes(outcome),
    )


def verdict(outcome: VerifyOutcome) -> str:
    if outcome.agrees:
        files = counted(len({path for step in outcome.steps for path in step.files}), "instruction file")
        return f"Claude Code and the simulation agree on {files} in {counted(len(outcome.steps), 'step')}."
    differences = counted(sum(len(step.mismatches) for step in outcome.steps), "difference")
    return f"Claude Code and the simulation disagree: {differences}."


def steps(outcome: VerifyOutcome) -> tuple[VerifiedStep, ...]:
    return tuple(
        VerifiedStep(step.event, step.files, tuple(map(difference, step.mismatches)), step.complete)
        for step in outcome.steps
    )


def notes(outcome: VerifyOutcome) -> tuple[str, ...]:
    has_tie = not all(step.complete for step in outcome.steps)
    return tuple(filter(None, (outcome.setup.launch.remark, _COPY_NOTE, _TIE_NOTE if has_tie else None)))


def difference(mismatch: facts.Mismatch) -> VerifiedDifference:
    return VerifiedDifference(mismatch.path, mismatch.kind, _message(mismatch))


def _row(step: VerifiedStep, names: PathNames) -> VerifiedRow:
    return VerifiedRow(
        "differs" if step.differences else "ok" if step.complete else "in part",
        str(step.event.with_paths(names)) if step.event else "start",
        counted(len(step.files), "file"),
        [f"{names(found.path)}: {found.message}" for found in step.differences],
    )


def _message(mismatch: facts.Mismatch) -> str:
    match mismatch:
        case facts.CountMismatch():
            verb, is_ours = "attaches" if mismatch.is_attachment else "loads", mismatch.kind == "not_sent"
            more, fewer = ("The simulation", "Claude Code") if is_ours else ("Claude Code", "the simulation")
            if mismatch.is_in_both:
                return f"{more} {verb} it more often than {fewer}."
            return f"{more} {verb} it, and {fewer} does not."
        case facts.OrderMismatch():
            return "Claude Code has it earlier than the simulation does."
        case facts.ScopeMismatch():
            return f"Claude Code loads it {_when(mismatch.sent)}; the simulation {_when(mismatch.simulated)}."
        case facts.CutMismatch():
            return f"Only {'Claude Code' if mismatch.is_sent_cut else 'the simulation'} cuts it short."
        case facts.TextMismatch():
            pairs = enumerate(zip_longest(mismatch.simulated or "", mismatch.sent or ""))
            start = max(0, next((column for column, (ours, theirs) in pairs if ours != theirs), 0) - _EXCERPT // 2)
            sent, simulated = _excerpt(mismatch.sent, start), _excerpt(mismatch.simulated, start)
            return f"At line {mismatch.line} of its loaded text Claude Code has {sent}, and the simulation {simulated}."


def _when(scope: str | None) -> str:
    return f"at the start, as {scope}" if scope else "on a trigger"


def _excerpt(line: str | None, start: int) -> str:
    return "nothing" if line is None else repr(line[start : start + _EXCERPT])
