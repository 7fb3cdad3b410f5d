"""Find mistakes in the set-up, and hold it to the budgets of ctxsim.toml.

examples:
  ctxsim check                               every finding, with its cost and its remedy
  ctxsim check --diff                        what --fix would change
  ctxsim check --fix                         make the fixes that work in simulation
  ctxsim check --project-only --since main --fail-on warning --format github
"""

import argparse
import sys
from datetime import date

from ctxsim.analysis.checks.codes import SEVERITIES
from ctxsim.analysis.checks.finding import Finding
from ctxsim.api import checking, findings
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
            fixes = findings.fixes(project._inputs, since, today=today, progress=report)
            fixed, found = fixes.fixed, list(fixes.left)
        else:
            fixed, found = [], checking.check(project._inputs, since=since, today=today, progress=report)
    if options.diff:
        _write_patch(fixes.patch)
        found = [*fixed, *found]
    else:
        if options.fix:
            fixes.apply()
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


def _write_patch(patch: str) -> None:
    data = patch.encode(errors="surrogateescape")
    if not patch:
        output.complain("There is nothing that --fix would change.")
    elif sys.stdout.isatty():
        styles = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}
        shown = (line.rstrip("\r").expandtabs() for line in data.decode(errors="replace").split("\n")[:-1])
        output.write([(line, styles.get(line[:1], ""))] for line in shown)
    else:
        sys.stdout.buffer.write(data)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-01-31") from None
