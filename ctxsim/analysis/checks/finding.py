"""What a check gives: findings, and fixes as data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ctxsim.analysis.checks.codes import CODES, Severity
from ctxsim.report.wording import counted

if TYPE_CHECKING:
    from ctxsim.analysis.checks.checked_launch import CheckedLaunch


class TextEdit(NamedTuple):
    """Replace `old`, which stands at `line` and `column` of the finding's file, with `new`."""

    line: int
    column: int
    old: str
    new: str


class Fix(NamedTuple):
    title: str
    edits: tuple[TextEdit, ...] = ()
    rename: str | None = None
    """The file's new path, once the edits are made."""


class Proposal(NamedTuple):
    """A fix that has not been tried yet, and what must hold of the files after it."""

    fix: Fix
    works: Callable[["CheckedLaunch"], bool]


@dataclass(frozen=True)
class Finding:
    """Lines count from 1 and end at LF. Columns count characters from 0, a byte order mark included."""

    code: str
    path: str
    line: int
    problem: str
    """What happens, and what it costs."""
    remedy: str
    columns: tuple[int, int] | None = None
    """The first, and just past the last."""
    tokens: int | None = None
    """What is lost or spent."""
    fix: Fix | None = None
    also: tuple["Finding", ...] = ()
    """The findings with the same cause that this one stands for."""
    lowered: Severity | None = field(default=None, repr=False)
    subject: str = field(default="", repr=False)
    """Tells it from others of its code in its file, wherever its line moves."""
    cause: str | None = field(default=None, repr=False)
    """Findings of one code and cause are shown as one."""
    proposals: tuple[Proposal, ...] = field(default=(), repr=False, compare=False)

    @property
    def severity(self) -> Severity:
        return self.lowered or CODES[self.code].severity

    @property
    def message(self) -> str:
        likewise = f" The same goes for {counted(len(self.also), 'more place')}." if self.also else ""
        return f"{self.problem} {self.remedy}{likewise}"

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.code, self.path, self.subject

    def each(self) -> Iterator["Finding"]:
        yield self
        yield from self.also
