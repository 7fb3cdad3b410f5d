"""Show what is in context at the start, and after reading each PATH.

examples:
  ctxsim                          what loads at the start
  ctxsim src/api/users.ts         and what reading that file adds
  ctxsim --subagent reviewer      what that subagent starts with
  ctxsim --text                   the text itself
  ctxsim -- --add-dir ../lib      with an argument of Claude Code's
"""

import argparse

from ctxsim.analysis.names import PathNames
from ctxsim.api.project import Project
from ctxsim.cli import common, timeline
from ctxsim.engine import event_words
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Read, Subagent
from ctxsim.errors import CtxsimError
from ctxsim.report.reasons import clause


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="a file that the model reads")
    parser.add_argument("--subagent", metavar="NAME", help="show that subagent, which then does the reading")
    timeline.describe(parser)


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    reads = [_read(project, path) for path in options.paths]
    if options.subagent is None:
        timeline.present(project.start().apply(*reads), options)
        return 0
    session = project.start().apply(Subagent(options.subagent, reads))
    step = session.steps[1]
    if not step.subagent:
        refusal = next(made for made in step.decisions if made.reason in (Reason.CALL_FAILED, Reason.DENIED))
        why = clause(refusal, PathNames.of(session._conversation.state.setup)).removeprefix("the call fails, because ")
        raise CtxsimError(f"{options.subagent} does not start: {why}{'.' * (not why.endswith('?'))}")
    timeline.present(session, options, step.subagent)
    return 0


def _read(project: Project, path: str) -> Read:
    located = project.start()._locate(path)
    if project._inputs.fs.is_file(located):
        return Read(path)
    raise CtxsimError(f"{path} {_problem(project, path, located)}")


def _problem(project: Project, path: str, located: str) -> str:
    from difflib import get_close_matches

    from ctxsim.cli.main import COMMANDS

    if project._inputs.fs.is_folder(located):
        return f"is a folder; name a file in it, or launch there with `-C {path}`."
    if project._inputs.fs.stat(located):
        return "is not a regular file."
    if project._inputs.launch.project_only and project._inputs.tree.fs.stat(located):
        return "is outside the repository or ignored by git, so --project-only leaves it out."
    if event_words.names_an_event(path):
        return f"is not a file; events go to `ctxsim run {path}`."
    if command := get_close_matches(path, COMMANDS, n=1, cutoff=0.7):
        return f"is neither a file nor a command; did you mean `ctxsim {command[0]}`?"
    return f"does not exist in {project.folder}; `ctxsim run read:{path}` tries a missing file."
