"""Hold the simulation against your installed Claude Code. It talks to a scripted API, so no tokens are spent.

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

from ctxsim.analysis.names import PathNames
from ctxsim.cli import common, output, progress
from ctxsim.cli.output import Line
from ctxsim.engine import event_words
from ctxsim.errors import CtxsimError
from ctxsim.live.process import TURN_SECONDS
from ctxsim.live.verify.run import Verdict, verify
from ctxsim.report.wording import counted

_MOST_SECONDS = 86_400
_MOST_UNCHECKED = 10


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", metavar="EVENT", nargs="*", help="what happens, in order")
    add("--claude", metavar="PATH", default="claude", help="the client to run (default: claude, on PATH)")
    add("--timeout", metavar="SECONDS", type=float, default=TURN_SECONDS, help="for each turn (default: %(default)g)")


def run(options: argparse.Namespace) -> int:
    if options.mode == "terminal":
        raise CtxsimError("verify runs the client in print mode, so it cannot use --mode terminal.")
    if not 0 < options.timeout <= _MOST_SECONDS:
        raise CtxsimError(f"--timeout takes seconds, above 0 and up to {_MOST_SECONDS:,}.")
    launch, events = common.project(options)._inputs.launch, list(map(event_words.parse, options.words))
    with ExitStack() as afterwards:
        # These too must stop the client and remove the copy of the user's files, as Ctrl-C does.
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            afterwards.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        verdict = verify(
            launch,
            events,
            claude=options.claude,
            keep_row=options.client is not None,
            timeout=options.timeout,
            progress=afterwards.enter_context(progress.bar("Asking the client")),
        )
    if options.json:
        from ctxsim.formats.verification import Verification

        output.write_json(Verification.of(verdict).model_dump(by_alias=True))
    else:
        output.write(_lines(verdict))
    return 0 if verdict.agrees else 1


def _lines(verdict: Verdict) -> Iterator[Line]:
    setup = verdict.simulated.state.setup
    names = PathNames.of(setup)
    title = f"Claude Code {verdict.installed} ({names.from_home(verdict.claude)})"
    yield from output.paragraph(f"{title} against the simulation of {setup.client.version}", "bold")
    yield []
    for step in verdict.steps:
        word = ("differs", "red") if step.differences else ("ok     ", "green") if step.complete else "in part"
        event = str(step.event.with_paths(names)) if step.event else "start"
        yield [word, "  ", event, (f"  ({counted(len(step.files), 'file')})", "dim")]
        for difference in step.differences:
            yield from output.paragraph(f"{names(difference.path)}: {difference.message}", indent=11)
    yield []
    if verdict.agrees:
        files = counted(len({path for step in verdict.steps for path in step.files}), "instruction file")
        yield [(f"They agree on {files} in {counted(len(verdict.steps), 'step')}.", "bold green")]
    else:
        count = sum(len(step.differences) for step in verdict.steps)
        yield [(f"{counted(count, 'difference')}, each shown where it first appears.", "bold red")]
    if verdict.unchecked:
        listed, more = verdict.unchecked[:_MOST_UNCHECKED], len(verdict.unchecked) - _MOST_UNCHECKED
        rest = f" and {more} more" if more > 0 else ""
        yield from output.paragraph(f"Not checked, since no step loads them: {', '.join(map(names, listed))}{rest}.")
    for note in verdict.notes:
        yield from output.paragraph(note, "dim")
