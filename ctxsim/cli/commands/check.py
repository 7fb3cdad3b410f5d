"""Find mistakes in the set-up, and hold it to the budgets of ctxsim.toml.

examples:
  ctxsim check                               every finding, with its cost and its remedy
  ctxsim check --diff                        what --fix would change
  ctxsim check --fix                         make the fixes that work in simulation
  ctxsim check --project-only --since main --fail-on warning --format github
"""

import argparse
from datetime import date

from ctxsim.analysis.checks.codes import SEVERITIES
from ctxsim.analysis.checks.finding import Finding
from ctxsim.api import checking
from ctxsim.api.project import Project
from ctxsim.cli import check_view, common, output, progress
from ctxsim.errors import CtxsimError


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--fail-on", choices=(*SEVERITIES, "never"), default="error", help="exit with 1 from this severity up")
    add("--since", metavar="REV", help="only the findings that this git revision does not have")
    add("--today", metavar="DATE", type=_date, help="the day against which memories expire, as 2026-01-31")
    add("--format", choices=("terminal", "json", "sarif", "github"), help="github writes workflow annotations")
    add("--fix", action="store_true", help="make the fixes that work in simulation, and report what is left")
    add("--diff", action="store_true", help="print what --fix would change, and write nothing")


def run(options: argparse.Namespace) -> int:
    if options.json and options.format not in (None, "json"):
        raise CtxsimError(f"--json and --format {options.format} cannot both be given.")
    form = "json" if options.json else options.format or "terminal"
    if options.diff and form != "terminal":
        raise CtxsimError(f"--diff prints a patch, so it cannot be given as {form}.")
    project, since, today = common.project(options), options.since, options.today or date.today()
    with progress.bar("Checking") as report:
        if options.fix or options.diff:
            fixed, rewrites, found = checking.repair(project._inputs, since=since, today=today, progress=report)
        else:
            fixed, rewrites, found = [], [], checking.check(project._inputs, since=since, today=today, progress=report)
    if options.diff:
        from ctxsim.cli import check_patch

        check_patch.write(rewrites, project.root)
        found = [*fixed, *found]
    else:
        for rewrite in rewrites:
            from ctxsim.fs import rewriting

            rewriting.rewrite(*rewrite)
        _report(form, project, found, fixed, since)
    if project._inputs.launch.remark and (options.diff or form != "terminal"):
        output.complain(project._inputs.launch.remark)
    failing = () if options.fail_on == "never" else SEVERITIES[: SEVERITIES.index(options.fail_on) + 1]
    return int(any(finding.severity in failing for finding in found))


def _report(form: str, project: Project, found: list[Finding], fixed: list[Finding], since: str | None) -> None:
    if form == "terminal":
        output.write(check_view.lines(project, found, fixed, since))
    elif form == "json":
        from ctxsim.formats.findings import Findings

        output.write_json(Findings.of(project.client, project.counter, found, fixed).model_dump(by_alias=True))
    else:
        from ctxsim.cli import check_ci

        print((check_ci.sarif if form == "sarif" else check_ci.annotations)(project, found), end="")


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-01-31") from None
