"""Compare the simulation with your installed Claude Code. It talks to a scripted API, so no tokens are spent.

events:
  read:PATH  mention:PATH  compact  clear
  Without events, reads are chosen that cover the nested files and rules.

examples:
  ctxsim verify
  ctxsim verify read:src/api/users.ts compact
  ctxsim verify --claude ~/bin/claude --json

Unless --client is given, the simulation uses the installed version.
"""

import argparse
import signal
from collections.abc import Iterator
from contextlib import ExitStack

from ctxsim.api import verifying
from ctxsim.cli import common, output
from ctxsim.cli.output import Line
from ctxsim.report import progress
from ctxsim.report.verification import VerificationReport

_STYLES = {"ok": "green", "in part": "", "differs": "red"}


def describe(parser: argparse.ArgumentParser) -> None:
    add, seconds = parser.add_argument, verifying.DEFAULT_TIMEOUT
    add("words", metavar="EVENT", nargs="*", help="what happens, in order")
    add("--claude", metavar="PATH", default="claude", help="the program to run (default: claude, on PATH)")
    add("--timeout", metavar="SECONDS", type=float, default=seconds, help="for each turn (default: %(default)g)")


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    with ExitStack() as afterwards:
        # These too must stop Claude Code and remove the copy of the user's files, as Ctrl-C does.
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            afterwards.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        bar = afterwards.enter_context(progress.bar("Asking Claude Code"))
        verification = project.verify(*options.words, claude=options.claude, timeout=options.timeout, progress=bar)
    if options.json:
        output.write_json(verifying.as_json(verification))
    else:
        output.write(_lines(verifying.report(verification)))
    return 0 if verification.agrees else 1


def _lines(report: VerificationReport) -> Iterator[Line]:
    yield from output.paragraph(report.verdict, "bold green" if report.agrees else "bold red")
    yield from output.paragraph(report.method, "dim")
    yield []
    for row in report.rows:
        yield [(f"{row.status:<9}", _STYLES[row.status]), row.title, (f"  ({row.files})", "dim")]
        for difference in row.differences:
            yield from output.paragraph(difference, indent=11)
    yield []
    if report.unchecked:
        yield from output.paragraph(report.unchecked)
    for note in report.notes:
        yield from output.paragraph(note, "dim")
