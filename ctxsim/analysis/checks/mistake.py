"""What a check yields: a mistake with its evidence, and the changes that may fix it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES, Severity

if TYPE_CHECKING:
    from ctxsim.analysis.edits.risks import Risk

Goal = Callable[[CheckedLaunch], bool]
"""What must be true of the files after a fix."""


class TextEdit(NamedTuple):
    """Replace `old`, which is at `line` and `column` of the finding's file, with `new`."""

    line: int
    column: int
    old: str
    new: str


class Attempt(NamedTuple):
    """A change to the mistake's file that may fix it."""

    works: Goal
    edits: tuple[TextEdit, ...] = ()
    rename: str | None = None


class Narrowing(NamedTuple):
    """A fix gives patterns to a rule that loaded without any."""

    kept: int
    """How many files still have the rule."""
    lost: tuple[tuple[str, int], ...]
    """The files that lose it, counted by the file or the folder (with a closing `/`) at the top, the most first."""


class Mistake(NamedTuple):
    """A finding without its words. `report.checks.finding.Finding` describes the fields that both have."""

    code: str
    path: str
    line: int
    evidence: object
    """A NamedTuple of the check's own module. Its type chooses the sentences."""
    tokens: int | None = None
    columns: tuple[int, int] | None = None
    lowered: Severity | None = None
    subject: str = ""
    """It goes into SARIF fingerprints, so its spelling must never change."""
    cause: str | None = None
    repeated: str | None = None
    """For a repeat, the text that it starts with. Its `subject` changes when another copy loads first."""
    explains: tuple[str, ...] = ()
    """The other files for which `why` names this mistake."""
    attempts: tuple[Attempt, ...] = ()
    """In the order in which they are tried."""
    fix: Attempt | None = None
    """The first of `attempts` that works and does no harm, once they have been tried."""
    risks: tuple["Risk", ...] = ()
    """Why an attempt that works is no fix."""
    narrowing: Narrowing | None = None

    @property
    def severity(self) -> Severity:
        return self.lowered or CODES[self.code].severity


def loading(path: str) -> Goal:
    """Return the goal that a file loads."""
    return lambda checked: checked.loads(path)
