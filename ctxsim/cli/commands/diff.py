"""Show what a change, or another version of Claude Code, does to context. Nothing is checked out.

examples:
  ctxsim diff                             HEAD against the working tree
  ctxsim diff v1.0 main                   two revisions
  ctxsim diff main...HEAD                 what a branch has changed since it left main
  ctxsim diff --clients 2.1.240 2.1.358   the same files on two versions of Claude Code
  ctxsim diff --fail-on-loss              prove that a clean-up has lost no text
  ctxsim diff main --max-growth 500 --format markdown
"""

import argparse

from ctxsim.api import comparing
from ctxsim.api.answers import revisions
from ctxsim.api.project import Project
from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, diff_markdown, diff_view, output
from ctxsim.report import progress


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("revisions", metavar="REV", nargs="*", help="before (default: HEAD), and after (default: the working tree)")
    add("--clients", metavar=("A", "B"), nargs=2, help="compare two versions of Claude Code")
    add("--max-growth", metavar="N", type=int, help="exit with 1 if the start, or it and one read, grows by more")
    add("--fail-on-loss", action="store_true", help="exit with 1 if text can no longer reach the model")
    add("--format", choices=("terminal", "markdown", "json"), help="markdown is for a pull-request comment")
    add("--all", action="store_true", help="list every change, every file that it affects, and every paragraph")


def run(options: argparse.Namespace) -> int:
    if options.json and options.format not in (None, "json"):
        raise CtxsimError(f"--json and --format {options.format} cannot both be given.")
    if (options.max_growth or 0) < 0:
        raise CtxsimError(f"--max-growth takes 0 or more tokens, not {options.max_growth}.")
    before, after = _sides(common.project(options), options)
    with progress.bar("Comparing") as advance:
        diff = before.diff(after, progress=advance)
    fails_on_loss = options.fail_on_loss and bool(diff.lost)
    if options.json or options.format == "json":
        output.write_json(comparing.document(diff))
        report = comparing.report(diff, options.max_growth, most=0)
        if report.is_over_limit or fails_on_loss:
            output.complain(report.summary)
    elif options.format == "markdown":
        report = comparing.report(diff, options.max_growth, diff_markdown.ROWS, diff_markdown.code)
        output.write_text(diff_markdown.comment(report))
    else:
        report = comparing.report(diff, options.max_growth, None if options.all else diff_view.ROWS)
        output.write(diff_view.lines(report, everything=options.all))
    return int(report.is_over_limit or fails_on_loss)


def _sides(project: Project, options: argparse.Namespace) -> tuple[Project, Project]:
    if not options.clients:
        return revisions.two_revisions(project, options.revisions)
    if options.client:
        raise CtxsimError("--clients and --client cannot both be given.")
    return revisions.two_clients(project, options.revisions, options.clients)
