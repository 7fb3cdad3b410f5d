"""The JSON of `verify`."""

from ctxsim.formats.document import Document, Model
from ctxsim.live.verify.run import Checked, Verdict


class Difference(Model):
    path: str
    kind: str
    """`not_sent`, `not_simulated`, `text`, `scope`, `cut` or `order`. More may be added."""
    message: str


class CheckedStep(Model):
    event: str
    """`start`, or the event as it is typed, with an absolute path."""
    files: list[str]
    """The instruction files that the real client sent, in order."""
    differences: list[Difference]
    """Those that the step before did not have."""
    complete: bool
    """False if a tie in a compaction left only the startup files to compare."""

    @classmethod
    def of(cls, step: Checked) -> "CheckedStep":
        return cls(
            event=str(step.event or "start"),
            files=list(step.files),
            differences=[Difference(path=one.path, kind=one.kind, message=one.message) for one in step.differences],
            complete=step.complete,
        )


class Verification(Document):
    claude: str
    """The program that was run."""
    installed: str
    """Its version."""
    agrees: bool
    steps: list[CheckedStep]
    unchecked: list[str]
    """Rules that no chosen read loads, and startup files that the copy of the user's files does not lead to."""
    notes: list[str]

    @classmethod
    def of(cls, verdict: Verdict) -> "Verification":
        launch = verdict.simulated.state.setup.launch
        return cls(
            client=launch.client.version,
            counter=launch.counter.name,
            claude=verdict.claude,
            installed=verdict.installed,
            agrees=verdict.agrees,
            steps=list(map(CheckedStep.of, verdict.steps)),
            unchecked=list(verdict.unchecked),
            notes=list(verdict.notes),
        )
