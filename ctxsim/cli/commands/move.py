"""Move a section to where it loads only when it is needed. Its imports and links are corrected.

examples:
  ctxsim show --sections                                 the tokens under each heading, with its line
  ctxsim move CLAUDE.md:40 packages/api/CLAUDE.md        it loads with any read in that folder
  ctxsim move CLAUDE.md:72 .claude/rules/sql.md --paths '**/*.sql'
  ctxsim move CLAUDE.md:95 .claude/skills/release/SKILL.md --description 'Use for a release.'
"""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxsim.cli import common, output
from ctxsim.cli.output import Line, paragraph

if TYPE_CHECKING:
    from ctxsim.report.moving.move import MoveReport


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("place", metavar="FILE:LINE", help="the section's heading")
    add("destination", metavar="DEST", help="a rule, a nested CLAUDE.md or a SKILL.md; one that exists is added to")
    add("--paths", metavar="GLOB", action="append", default=[], help="the files that a new rule is for; may repeat")
    add("--description", metavar="TEXT", help="when the model should call a new skill")
    add("--diff", action="store_true", help="print the patch, and write nothing")


def run(options: argparse.Namespace) -> int:
    from ctxsim.api.changing import moving

    file, line = moving.place_of(options.place)
    project = common.project(options)
    result = project.move(file, line, options.destination, paths=options.paths, description=options.description)
    report = moving.report(result)
    if not options.diff:
        result.apply()
    if options.json:
        output.write_json(moving.document(result))
    elif options.diff:
        common.write_patch(result.patch, project)
    else:
        output.write(_lines(report, moving.done(result)))
    for note in (report.heading.warning, *(report.warnings if options.diff and not options.json else ())):
        if note:
            output.complain(note)
    return 0


def _lines(report: "MoveReport", done: str) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold")
    yield from paragraph(str(report.heading), "dim")
    yield []
    for sentence in (done, *report.effects):
        yield from paragraph(sentence)
    for warning in report.warnings:
        yield from paragraph(warning, "yellow")
