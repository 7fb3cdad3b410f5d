"""Show where the tokens of a real conversation went, from the transcript that Claude Code keeps of it:
what the API billed and why, the instructions at each tool call, edits made without their rules,
and where the simulation differs.

examples:
  ctxsim replay
  ctxsim replay --follow
  ctxsim replay --html context.html
  ctxsim replay --list
  ctxsim replay 8288cbcc --save tests/checkout.ctxsim.yaml
  ctxsim replay --all
  ctxsim replay --learn
"""

import argparse
import pickle
import sys
from collections.abc import Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile

from ctxsim.api.answers import replay
from ctxsim.api.answers.learn import LearnAnswer
from ctxsim.api.answers.page_file import page_file
from ctxsim.api.answers.replay import ReplayAnswer
from ctxsim.api.project import Project
from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, learn_view, output, replay_view
from ctxsim.cli.output import Line
from ctxsim.report import account, progress
from ctxsim.report.replay import SUMMARY_IS_ABOVE

_BYTES_IN_MEMORY = 2**20
_LINES_AT_ONCE = 200


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "transcript", metavar="TRANSCRIPT", nargs="?", help="a file, or the start of a session id (default: the newest)"
    )
    add("--brief", action="store_true", help="print only the summary")
    add("--html", metavar="FILE", help="write one self-contained page with a chart of the context over time")
    add("--with-text", action="store_true", help="put the start of each prompt and the names of files on that page")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--list", action="store_true", help="list this project's transcripts")
    add(
        "--all",
        action="store_true",
        help="sum them all up: what was listed and never used, and how often each rule loaded",
    )
    add("--follow", action="store_true", help="keep printing steps as the transcript grows, until Ctrl-C")
    add("--learn", action="store_true", help="measure hooks, MCP servers, a summary and overhead; store the numbers")
    add("--save", metavar="FILE", help="write a scenario that expects what loaded, without prompt text")


def run(options: argparse.Namespace) -> int:
    if options.with_text and options.html is None:
        raise CtxsimError("--with-text adds to the page of --html FILE, so it needs that option.")
    if options.html is not None and (options.follow or options.learn or options.list or options.all):
        raise CtxsimError("--html draws one replay, so it does not go with --follow, --learn, --list or --all.")
    if options.brief and (options.json or options.follow or options.learn or options.list or options.all):
        raise CtxsimError("--brief does not go with --json, --follow, --learn, --list or --all.")
    project = common.project(options)
    if options.follow:
        _follow(project, options)
    elif options.learn:
        _learn(project, options)
    elif not (options.list or options.all):
        _replay(project, options)
    elif options.transcript is not None:
        raise CtxsimError(f"--{'list' if options.list else 'all'} covers every transcript, so it cannot be given one.")
    elif options.list:
        _list(project, options)
    else:
        _sum_up(project, options)
    return 0


def _follow(project: Project, options: argparse.Namespace) -> None:
    from ctxsim.api.answers.following import FollowAnswer
    from ctxsim.cli.following import follow

    if options.json:
        raise CtxsimError("--follow never ends, so it cannot write one JSON document. Leave out --json.")
    follow(FollowAnswer(project, options.transcript, follow_folder=options.folder == "."))


def _learn(project: Project, options: argparse.Namespace) -> None:
    with progress.bar("Measuring") as bar:
        answer = LearnAnswer(project, options.transcript, bar, follow_folder=options.folder == ".")
    if options.json:
        output.write_json(answer.document())
    else:
        output.write(learn_view.lines(answer.report()))


def _list(project: Project, options: argparse.Namespace) -> None:
    if options.json:
        output.write_json(replay.list_json(project))
    else:
        output.write(replay_view.listing(replay.list_report(project)))


def _sum_up(project: Project, options: argparse.Namespace) -> None:
    if options.json:
        with progress.bar("Replaying") as bar:
            document = replay.usage_json(project, bar)
        output.write_json(document)
    else:
        with progress.bar("Replaying") as bar:
            report = replay.usage_report(project, bar)
        output.write(replay_view.usage(report))


def _replay(project: Project, options: argparse.Namespace) -> None:
    page = None if options.html is None else page_file(options.html, "replay")
    answer = ReplayAnswer(project, options.transcript, follow_folder=options.folder == ".", save_to=options.save)
    if options.with_text:
        answer.keep_text()
    if options.json:
        with progress.bar("Replaying") as bar:
            sys.stdout.writelines(answer.json_text(None if sys.stdout.isatty() else bar))
    elif page or options.brief:
        with progress.bar("Replaying") as bar:
            answer.play(bar)
        if options.brief:
            output.write(replay_view.summary(answer.summary()))
    else:
        _write_summary_first(answer)
    if page:
        page.write(answer.page())
        if not options.json:
            output.write([[f"Wrote {options.html}"]])
    if options.save is not None:
        output.complain(answer.save())


def _write_summary_first(answer: ReplayAnswer) -> None:
    """The summary is known only at the end, so the timeline waits. A long one waits in a temporary file."""
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
        batches = 0
        with progress.bar("Replaying") as bar:
            lines: Iterator[Line] = replay_view.timeline(answer.steps(bar))
            while batch := list(islice(lines, _LINES_AT_ONCE)):
                pickle.dump(batch, spool)
                batches += 1
        summary = answer.summary()
        output.write([*replay_view.summary(summary), *replay_view.details(summary)])
        output.write(replay_view.requests(account.request_rows(answer.account)))
        spool.seek(0)
        for _ in range(batches):
            output.write(pickle.load(spool))
    if batches > 1:
        output.write([[], *output.paragraph(SUMMARY_IS_ABOVE, "dim")])
