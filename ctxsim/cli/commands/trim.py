"""Propose ways to make the start smaller, each with its simulated saving. No text is lost or reworded.

examples:
  ctxsim trim                         the proposals, the largest first
  ctxsim trim --diff | git apply      all of them, as one patch
  ctxsim trim --apply skill-table     write one of them
  ctxsim trim --unused                also the skills and servers that your conversations never called
"""

import argparse
from collections.abc import Iterator

from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, output
from ctxsim.cli.output import Line, paragraph
from ctxsim.report import progress
from ctxsim.report.trim.summary import TrimReport


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--diff", nargs="*", metavar="ID", action="extend", help="print one patch for these proposals, or for all")
    add("--apply", nargs="+", metavar="ID", action="extend", help="write these proposals; `all` stands for all")
    add("--unused", action="store_true", help="look in this project's transcripts for what was never called")


def run(options: argparse.Namespace) -> int:
    if options.diff is not None and (options.apply or options.json):
        raise CtxsimError(
            f"--diff prints a patch, so it cannot be given with --{'apply' if options.apply else 'json'}."
        )
    project = common.project(options)
    with progress.bar("Simulating") as report:
        proposals = project.trim(unused=options.unused, progress=report)
    ids = options.apply or options.diff
    chosen = None if ids is None else proposals.choose(*ids)
    if chosen and options.apply:
        chosen.apply()
    if options.json:
        from ctxsim.api.answers.trim import trim_json

        output.write_json(trim_json(project, proposals, chosen))
    elif chosen is None:
        output.write(_lines(proposals.report()))
    elif not chosen.ids:
        output.complain("There is nothing to propose.")
    elif options.apply:
        output.write(line for text in (*chosen.summary(), *chosen.cautions) for line in paragraph(text))
    else:
        common.write_patch(chosen.patch, project)
        for caution in chosen.cautions:
            output.complain(caution)
    return 0


def _lines(report: TrimReport) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold")
    if report.warning:
        yield from paragraph(report.warning, "yellow")
    if report.advice:
        yield from paragraph(report.advice)
    for explanation in report.shared:
        yield from ([], *paragraph(explanation))
    for row in report.rows:
        yield []
        title: Line = [(row.id, "bold"), "  ", (row.saves, "green"), "  ", (row.effect, "cyan")]
        if output.cells("  ".join((row.id, row.saves, row.effect, row.place))) <= output.width():
            yield [*title, "  ", (row.place, "dim")]
        else:
            yield from (title, *paragraph(row.place, "dim", indent=2))
        yield from paragraph(row.brief, indent=2)
    if report.notes:
        yield []
    for note in report.notes:
        yield from paragraph(note, "dim")
