"""The call behind `ctxsim check`, and each form in which its result is printed."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from ctxsim.api.project import Project
from ctxsim.engine.config import unmodelled
from ctxsim.engine.config.setup import configure
from ctxsim.report.checks.summary import CheckReport, check_report

if TYPE_CHECKING:
    from ctxsim.analysis.map.survey import Progress
    from ctxsim.api.findings import Fixes
    from ctxsim.report.checks.explanations import Explanation
    from ctxsim.report.checks.finding import Finding


class CheckRun(NamedTuple):
    project: Project
    since: str | None
    found: "Sequence[Finding]"
    """With `fixes`, the findings that are left after them."""
    fixes: "Fixes | None"

    @property
    def fixed(self) -> "Sequence[Finding]":
        return self.fixes.fixed if self.fixes else ()

    @property
    def remark(self) -> str | None:
        """The note that the version which was asked for is simulated by another."""
        return self.project._inputs.launch.remark

    @property
    def unmodelled(self) -> list[str]:
        """The notes for the settings, variables and arguments that the findings take no account of."""
        inputs = self.project._inputs
        return list(unmodelled.notes(configure(inputs.launch, inputs.fs, [])))

    def report(self) -> CheckReport:
        project = self.project
        return check_report(self.found, self.fixed, project._inputs.names, project.client, project.counter, self.since)

    def json(self) -> Mapping[str, Any]:
        from ctxsim.formats.findings import findings_json

        return findings_json(self.project.client, self.project.model, self.project.counter, self.found, self.fixed)

    def sarif(self) -> str:
        from ctxsim.formats import ci

        return ci.sarif(
            self.found, self.project._inputs.root, self.project.client, self.project.model, self.project.counter
        )

    def annotations(self) -> str:
        from ctxsim.formats import ci

        return ci.annotations(self.found, self.project._inputs.root)


def explanation_document(project: Project, about: "Explanation") -> Mapping[str, Any]:
    from ctxsim.formats.findings import explanation_json

    return explanation_json(project.client, project.model, project.counter, about)


def run_check(
    project: Project, *, since: str | None, today: date | None, with_fixes: bool, progress: "Progress | None"
) -> CheckRun:
    """Check a project. With `with_fixes`, also compute what applying every fix would do. Nothing is written."""
    inputs, today = project._inputs, today or date.today()
    inputs.start_listing()
    from ctxsim.api import checking

    if with_fixes:
        from ctxsim.api import findings

        fixes = findings.fixes(inputs, since, today=today, progress=progress)
        return CheckRun(project, since, fixes.left, fixes)
    return CheckRun(project, since, checking.check(inputs, since=since, today=today, progress=progress), None)
