"""Show the timeline of a sequence of events, or of a scenario file.
The exit status is 1 if one of the scenario's `expect` entries fails.

examples:
  ctxsim run read:src/api/users.ts compact
  ctxsim run skill:deploy --budget --turns 50 --prices input=1
  ctxsim run --events events.yaml
  ctxsim run scenario.yaml --client 2.1.240
"""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ctxsim.api.session import Session
from ctxsim.api.values import CtxsimError, event_words
from ctxsim.cli import common, output, timeline
from ctxsim.cli.output import Line, paragraph

if TYPE_CHECKING:
    from ctxsim.api.expecting import Checked
    from ctxsim.scenarios.scenario import Scenario


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="EVENT | SCENARIO", nargs="*", help="events may also follow a scenario")
    parser.add_argument("--events", metavar="FILE", help="a JSON or YAML list of events; - is standard input")
    timeline.describe(parser)
    words = (f"  {declared.word:<15} {declared.summary}" for declared in event_words.WORDS.values())
    parser.epilog = "\n".join(("events:", *words, "", parser.epilog or ""))


def run(options: argparse.Namespace) -> int:
    words, source = list(options.words), options.events
    if source is None and words and _names_a_scenario(words[0]):
        source = words.pop(0)
    if source is None and not words:
        raise CtxsimError("run needs events or a scenario, as in `ctxsim run read:README.md compact`.")
    events = [event_words.parse(word) for word in words]
    session, checked = (common.project(options).start(), []) if source is None else _play(source, options)
    session = session.apply(*events)
    claims = [
        {"step": one.step, "claim": one.outcome.claim, "passed": one.outcome.passed, "message": one.outcome.explanation}
        for one in checked
    ]
    timeline.present(session, options, expectations=claims)
    if checked and not options.json:
        output.write(_report(checked))
    return 0 if all(one.outcome.passed for one in checked) else 1


def read_scenario(source: str) -> "Scenario":
    from ctxsim.api.scenarios import load
    from ctxsim.scenarios.scenario import read

    return read(sys.stdin.buffer.read(), "standard input") if source == "-" else load(source)


def _names_a_scenario(word: str) -> bool:
    if event_words.names_an_event(word):
        return False
    return word == "-" or os.path.exists(word) or (word.endswith((".json", ".yaml", ".yml")) and ":" not in word[2:])


def _play(source: str, options: argparse.Namespace) -> "tuple[Session, list[Checked]]":
    from ctxsim.api import expecting, scenarios

    scenario = read_scenario(source)
    return expecting.play(scenario, scenarios.project_of(scenario, options.folder, common.given_options(options)))


def _report(checked: "Sequence[Checked]") -> Iterator[Line]:
    for moment, together in groupby(checked, lambda one: one.moment):
        yield from ([], *paragraph(f"Expected {moment}", "bold"))
        for outcome in (one.outcome for one in together):
            first, *rest = paragraph(outcome.claim, indent=8)
            yield from (["  ", ("ok    ", "green") if outcome.passed else ("FAIL  ", "bold red"), *first[1:]], *rest)
            for line in outcome.explanation.splitlines():
                yield from paragraph(line, "dim", 8)
    failed = sum(not one.outcome.passed for one in checked)
    yield from ([], [(f"Expectations: {len(checked) - failed} passed, {failed} failed", "bold")])
