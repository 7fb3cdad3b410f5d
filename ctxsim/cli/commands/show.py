"""Show what is in context at the start, and after reading each PATH.

examples:
  ctxsim                          what loads at the start
  ctxsim src/api/users.ts         and what reading that file adds
  ctxsim --subagent reviewer      what that subagent starts with
  ctxsim --text                   the text itself
  ctxsim --sections               the tokens under each heading
  ctxsim -- --add-dir ../lib      with an argument of Claude Code's
"""

import argparse

from ctxsim.api.answers import showing
from ctxsim.api.session import Session
from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, output, timeline
from ctxsim.cli.parsing import COMMANDS


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="a file that the model reads")
    parser.add_argument("--subagent", metavar="NAME", help="show that subagent, which then does the reading")
    parser.add_argument("--sections", action="store_true", help="list the tokens under each heading instead")
    timeline.describe(parser)


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    reads = [showing.read_of(project, path, COMMANDS) for path in options.paths]
    if options.sections:
        _show_sections(project.start().apply(*reads), options)
    elif options.subagent is None:
        timeline.present(project.start().apply(*reads), options)
    else:
        from ctxsim.api.event_types import events

        session = project.start().apply(events.Subagent(options.subagent, reads))
        showing.require_subagent(session)
        timeline.present(session, options, of_subagent=True)
    return 0


def _show_sections(session: Session, options: argparse.Namespace) -> None:
    from ctxsim.api.answers import sections
    from ctxsim.cli import sections_view

    for name in ("subagent", "text", "budget", "cost", "prices", "turns"):
        if getattr(options, name) not in (None, False):
            raise CtxsimError(f"--sections and --{name} cannot both be given.")
    if options.json:
        output.write_json(sections.document(session))
    else:
        output.write(sections_view.lines(sections.report(session)))
