"""The JSON of `verify`."""

from typing import Any

from ctxsim.formats.document import DocumentJson, Model
from ctxsim.live.verify.outcome import VerifyOutcome
from ctxsim.report import verification


class VerifiedDifferenceJson(Model):
    path: str
    kind: str
    """`not_sent`, `not_simulated`, `text`, `scope`, `cut` or `order`. More may be added."""
    message: str


class VerifiedStepJson(Model):
    event: str
    """`start`, or the event as it is typed, with an absolute path."""
    files: list[str]
    """The instruction files that Claude Code sent, in order."""
    differences: list[VerifiedDifferenceJson]
    """Those that the step before did not have."""
    complete: bool
    """False if a tie in a compaction left only the startup files to compare."""


class VerificationJson(DocumentJson):
    claude: str
    """The program that was run."""
    installed: str
    """Its version."""
    agrees: bool
    steps: list[VerifiedStepJson]
    unchecked: list[str]
    """Rules that no chosen read loads, and startup files that the copy of the user's files does not lead to."""
    notes: list[str]


def verification_json(outcome: VerifyOutcome) -> dict[str, Any]:
    launch = outcome.setup.launch
    document = VerificationJson(
        client=launch.client.version,
        model=outcome.setup.model.name,
        counter=launch.counter.name,
        claude=outcome.program,
        installed=outcome.installed,
        agrees=outcome.agrees,
        steps=list(map(_step, verification.steps(outcome))),
        unchecked=list(outcome.unchecked),
        notes=list(verification.notes(outcome)),
    )
    return document.model_dump(by_alias=True)


def _step(step: verification.VerifiedStep) -> VerifiedStepJson:
    return VerifiedStepJson(
        event=str(step.event or "start"),
        files=list(step.files),
        differences=[VerifiedDifferenceJson.model_validate(found, from_attributes=True) for found in step.differences],
        complete=step.complete,
    )
