"""Find mistakes in the set-up, and check it against the budgets in ctxsim.toml.

examples:
  ctxsim check                               every finding, with its cost and what to do
  ctxsim check --diff                        what --fix would change
  ctxsim check --fix                         apply the fixes that work in simulation
  ctxsim check --explain dead-path           why that finding matters, with an example
  ctxsim check --project-only --since main --fail-on warning --format github
"""

import argparse
from collections.abc import Iterator
from datetime import date

from ctxsim.api.answers.check import CheckRun, explanation_document, run_check
from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, output
from ctxsim.cli.output import Line, paragraph
from ctxsim.report import progress
from ctxsim.report.checks.summary import SEVERITIES

_LABEL_STYLES = {"error": "bold red", "warning": "yellow", "note": "cyan", "fixed": "green"}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--fail-on", choices=(*SEVERITIES, "never"), default="error", help="exit with 1 from this severity up")
    add("--since", metavar="REV", help="only the findings that this git revision does not have")
    add("--today", metavar="DATE", type=_date, help="the day against which memories expire, as 2026-01-31")
    add("--format", choices=("terminal", "json", "sarif", "github"), help="github writes workflow annotations")
    add("--fix", action="store_true", help="apply the fixes that work in simulation, and report what is left")
    add("--diff", action="store_true", help="print what --fix would change, and write nothing")
    add("--explain", metavar="CODE", help="give the reason for a finding's code and an example, and check nothing")


def run(options: argparse.Namespace) -> int:
    if options.json and options.format not in (None, "json"):
        raise CtxsimError(f"--json and --format {options.format} cannot both be given.")
    form = "json" if options.json else options.format or "terminal"
    if options.explain is not None:
        return _explain(options, form)
    if options.diff and form != "terminal":
        raise CtxsimError(f"--diff prints a patch, so it cannot be given as {form}.")
    project, with_fixes = common.project(options), options.fix or options.diff
    with progress.bar("Checking") as report:
        result = run_check(project, since=options.since, today=options.today, with_fixes=with_fixes, progress=report)
    if result.fixes and options.diff:
        if result.fixes.patch:
            common.write_patch(result.fixes.patch, project)
        else:
            output.complain("There is nothing that --fix would change.")
    else:
        if result.fixes:
            result.fixes.apply()
        _write(result, form)
    for note in _notes(result) if options.diff or form != "terminal" else ():
        output.complain(note)
    failing = () if options.fail_on == "never" else SEVERITIES[: SEVERITIES.index(options.fail_on) + 1]
    remaining = (*result.fixed, *result.found) if options.diff else result.found
    return int(any(finding.severity in failing for finding in remaining))


def _explain(options: argparse.Namespace, form: str) -> int:
    from ctxsim.report.checks.explanations import explanation

    if options.fix or options.diff or form not in ("terminal", "json"):
        raise CtxsimError("--explain checks nothing, so it cannot be given with --fix, --diff or that --format.")
    about = explanation(options.explain)
    if form == "json":
        output.write_json(explanation_document(common.project(options), about))
        return 0
    lines: list[Line] = [[(about.code, "bold"), "  ", (about.severity, _LABEL_STYLES[about.severity])]]
    lines += (*paragraph(about.summary), [], *paragraph(about.reason), [], *paragraph(about.heading))
    for file in about.example:
        lines += (*paragraph(file.title, "bold", indent=2), *(["    ", line] for line in file.lines))
    output.write([*lines, [], *paragraph(about.cure)])
    return 0


def _notes(result: CheckRun) -> list[str]:
    return [note for note in (result.remark, *result.unmodelled) if note]


def _write(result: CheckRun, form: str) -> None:
    if form == "terminal":
        output.write(_lines(result))
    elif form == "json":
        output.write_json(result.json())
    else:
        print(result.sarif() if form == "sarif" else result.annotations(), end="")


def _lines(result: CheckRun) -> Iterator[Line]:
    report = result.report()
    yield from paragraph(report.summary, "bold")
    if report.how_to_fix:
        yield from paragraph(report.how_to_fix)
    for note in _notes(result):
        yield from paragraph(note, "dim")
    for entry in report.entries:
        yield []
        yield [(entry.place, "bold"), "  ", (entry.label, _LABEL_STYLES[entry.label]), "  ", (entry.code, "dim")]
        for sentence in entry.sentences:
            yield from paragraph(sentence, indent=2)
        if entry.other_places:
            yield from paragraph(entry.other_places, "dim", indent=2)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-01-31") from None
