"""What `verify` finds, as facts. `report/verification.py` puts them into words."""

from typing import Literal, NamedTuple

from ctxsim.engine.config.setup import Setup
from ctxsim.engine.event_base import Event


class CountMismatch(NamedTuple):
    """A file is in one of the two contexts more often than in the other."""

    path: str
    kind: Literal["not_sent", "not_simulated"]
    is_attachment: bool
    is_in_both: bool


class OrderMismatch(NamedTuple):
    """Claude Code has a file earlier than the simulation does."""

    path: str
    kind: Literal["order"] = "order"


class ScopeMismatch(NamedTuple):
    """A scope of None stands for a lazy file."""

    path: str
    simulated: str | None
    sent: str | None
    kind: Literal["scope"] = "scope"


class CutMismatch(NamedTuple):
    path: str
    is_sent_cut: bool
    kind: Literal["cut"] = "cut"


class TextMismatch(NamedTuple):
    """The first line that differs. It is None in a text that ends before it."""

    path: str
    line: int
    simulated: str | None
    sent: str | None
    kind: Literal["text"] = "text"


Mismatch = CountMismatch | OrderMismatch | ScopeMismatch | CutMismatch | TextMismatch


class ComparedStep(NamedTuple):
    event: Event | None
    files: tuple[str, ...]
    """The instruction files that Claude Code sent."""
    mismatches: tuple[Mismatch, ...]
    """Those that the step before did not have."""
    complete: bool
    """False if only the startup files were compared."""


class VerifyOutcome(NamedTuple):
    """A copied file has the path of its original."""

    program: str
    installed: str
    setup: Setup
    steps: tuple[ComparedStep, ...]
    unchecked: tuple[str, ...]

    @property
    def agrees(self) -> bool:
        return not any(step.mismatches for step in self.steps)
