"""Everything about an event follows from its one declaration."""

import pytest

from ctxsim.engine import events
from ctxsim.engine.conversation import dispatch
from ctxsim.engine.events import EVENT_TYPES, ToolCall
from ctxsim.engine.tools.calls import Tool
from ctxsim.scenarios import scenario
from ctxsim.scenarios.event_entries import events_of


@pytest.mark.parametrize("declared", EVENT_TYPES.values(), ids=EVENT_TYPES)
def test_it_has_a_handler_and_a_scenario_entry(declared):
    handler = dispatch.handler(declared.name)
    is_parallel = declared.cls is events.Parallel
    assert isinstance(handler, Tool) if issubclass(declared.cls, ToolCall) and not is_parallel else callable(handler)
    entry = {declared.name: [{"read": "x"}] if is_parallel else "x" if declared.placeholder else True}
    assert list(map(type, events_of(scenario.of([entry], "test").events))) == [declared.cls]


@pytest.mark.parametrize("declared", events.WORDS.values(), ids=events.WORDS)
def test_its_word_is_parsed_printed_and_in_the_help(declared, cli):
    assert str(events.parse(declared.word)) == declared.word
    assert f"{declared.word} {declared.summary}" in " ".join(cli("run", "--help").out.split())
