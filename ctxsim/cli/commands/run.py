"""Show the timeline of a sequence of events, or of a scenario file.

events:
  read:PATH  write:PATH  edit:PATH  mention:PATH  touch:PATH  bash:COMMAND
  skill:NAME  subagent:TYPE  prompt:TEXT  compact  clear  resume

examples:
  ctxsim run read:src/api/users.ts compact
  ctxsim run --events events.yaml
  ctxsim run scenario.yaml --client 2.1.240
"""

import argparse
import os
import sys

from ctxsim.api.session import Session
from ctxsim.cli import common, timeline
from ctxsim.engine import event_words
from ctxsim.errors import CtxsimError


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="EVENT | SCENARIO", nargs="*", help="events may also follow a scenario")
    parser.add_argument("--events", metavar="FILE", help="a JSON or YAML list of events; - is standard input")
    timeline.describe(parser)


def run(options: argparse.Namespace) -> int:
    words, source = list(options.words), options.events
    if source is None and words and _names_a_scenario(words[0]):
        source = words.pop(0)
    if source is None and not words:
        raise CtxsimError("run needs events or a scenario, as in `ctxsim run read:README.md compact`.")
    events = [event_words.parse(word) for word in words]
    session = common.project(options).start() if source is None else _play(source, options)
    timeline.present(session.apply(*events), options)
    return 0


def _names_a_scenario(word: str) -> bool:
    if event_words.names_an_event(word):
        return False
    return word == "-" or os.path.exists(word) or (word.endswith((".json", ".yaml", ".yml")) and ":" not in word[2:])


def _play(source: str, options: argparse.Namespace) -> Session:
    from ctxsim.api import scenarios
    from ctxsim.formats.scenario import read

    scenario = read(sys.stdin.buffer.read(), "standard input") if source == "-" else scenarios.load(source)
    return scenarios.play(scenario, scenarios.project_of(scenario, options.folder, common.given_options(options)))
