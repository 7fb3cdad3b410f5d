"""The findings of a check as the API hands them out."""

from datetime import date

from ctxsim.analysis.checks.finding import Finding
from ctxsim.api import checking
from ctxsim.api.drawing import Drawn, Record
from ctxsim.api.inputs import Inputs

_FIELDS = ("code", "severity", "path", "line", "message", "tokens")


class Findings(list[Finding], Drawn):
    """The gravest first."""

    def __init__(self, inputs: Inputs, since: str | None) -> None:
        super().__init__(checking.check(inputs, since=since, today=date.today()))
        self._names = inputs.names

    def records(self) -> list[Record]:
        """One for each finding."""
        return [{name: getattr(finding, name) for name in _FIELDS} for finding in self]

    def __repr__(self) -> str:
        return f"<Findings: {', '.join(finding.code for finding in self) or 'none'}>"


def findings(inputs: Inputs, since: str | None) -> Findings:
    return Findings(inputs, since)
