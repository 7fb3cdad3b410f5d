"""Show the timeline of a sequence of events, or of a scenario file.
The exit status is 1 if one of the scenario's `expect` entries fails.

examples:
  ctxsim run read:src/api/users.ts compact
  ctxsim run skill:deploy --budget --turns 50
  ctxsim run --events events.yaml
  ctxsim run scenario.yaml --client 2.1.240
"""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ctxsim.api.event_types import events as event_types
from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, output, timeline
from ctxsim.cli.output import Line, paragraph

if TYPE_CHECKING:
    from ctxsim.api.project import Project
    from ctxsim.api.scenarios import Scenario, ScenarioResult
    from ctxsim.report.expectations import Expectation


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="EVENT | SCENARIO", nargs="*", help="events may also follow a scenario")
    parser.add_argument("--events", metavar="FILE", help="a JSON or YAML list of events; - is standard input")
    timeline.describe(parser)
    words = (f"  {declared.word:<23} {declared.summary}" for declared in event_types.WORDS.values())
    parser.epilog = "\n".join(("events:", *words, "", parser.epilog or ""))


def run(options: argparse.Namespace) -> int:
    words, source = list(options.words), options.events
    if source is None and words and _names_a_scenario(words[0]):
        source = words.pop(0)
    if source is None and not words:
        raise CtxsimError("run needs events or a scenario, as in `ctxsim run read:README.md compact`.")
    events = [event_types.parse(word) for word in words]
    if source is None:
        timeline.present(common.project(options).start().apply(*events), options, expectations=())
        return 0
    result = _play(source, options)
    timeline.present(result.session.apply(*events), options, expectations=result.expectations)
    if result.expectations and not options.json:
        output.write(_expectation_lines(result.expectations))
    return 0 if result.passed else 1


def read_scenario(source: str) -> "Scenario":
    from ctxsim.api import scenarios  # it imports pydantic, which is slow

    return scenarios.from_bytes(sys.stdin.buffer.read(), "standard input") if source == "-" else scenarios.load(source)


def project_of(scenario: "Scenario", source: str, options: argparse.Namespace) -> "Project":
    from ctxsim.api import scenarios

    folder = scenarios.default_folder(scenario, source, ".") if options.folder == "." else options.folder
    return scenarios.project_of(scenario, folder, common.given_options(options))


def _names_a_scenario(word: str) -> bool:
    if event_types.names_an_event(word):
        return False
    return word == "-" or os.path.exists(word) or (word.endswith((".json", ".yaml", ".yml")) and ":" not in word[2:])


def _play(source: str, options: argparse.Namespace) -> "ScenarioResult":
    from ctxsim.api import scenarios

    scenario = read_scenario(source)
    return scenarios.run(scenario, project_of(scenario, source, options))


def _expectation_lines(expectations: "Sequence[Expectation]") -> Iterator[Line]:
    from ctxsim.report.expectations import ExpectationReport

    report = ExpectationReport.of(expectations)
    for group in report.groups:
        yield from ([], *paragraph(group.title, "bold"))
        for expectation in group.expectations:
            first, *rest = paragraph(expectation.claim, indent=8)
            mark = ("ok    ", "green") if expectation.passed else ("FAIL  ", "bold red")
            yield from (["  ", mark, *first[1:]], *rest)
            for line in expectation.explanation.splitlines():
                yield from paragraph(line, "dim", 8)
    yield from ([], [(report.summary, "bold")])
