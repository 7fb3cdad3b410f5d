"""The findings of a check as the API hands them out."""

from datetime import date
from typing import TYPE_CHECKING

from ctxsim.analysis.checks.finding import Finding
from ctxsim.api import checking
from ctxsim.api.drawing import Drawn, Record

if TYPE_CHECKING:
    from ctxsim.api.project import Project

_FIELDS = ("code", "severity", "path", "line", "message", "tokens")


class Findings(list[Finding], Drawn):
    """The gravest first."""

    def __init__(self, project: "Project", since: str | None) -> None:
        super().__init__(checking.check(project, since=since, today=date.today()))
        self._names = project._names

    def records(self) -> list[Record]:
        """One for each finding."""
        return [{name: getattr(finding, name) for name in _FIELDS} for finding in self]

    def __repr__(self) -> str:
        return f"<Findings: {', '.join(finding.code for finding in self) or 'none'}>"
