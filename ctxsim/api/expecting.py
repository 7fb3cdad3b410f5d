"""Checking a scenario's `expect` entries."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ctxsim.analysis import expectations
from ctxsim.analysis.expectations import Outcome
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.api.project import MEMORY_HOME, MEMORY_PROJECT, Project
from ctxsim.api.session import Session
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.formats.event_entries import ExpectEntry, SubagentEntry, events_of
from ctxsim.formats.expect import Expect
from ctxsim.formats.scenario import Scenario
from ctxsim.fs import native, paths

Locate = Callable[[str], str]


@dataclass(frozen=True)
class Checked:
    step: int
    """Of the main conversation. For a subagent's own expectation, it is that of the subagent event."""
    moment: str
    outcome: Outcome


def play(scenario: Scenario, project: Project) -> tuple[Session, list[Checked]]:
    """The session after the last event, and each expectation as it was checked on the way."""
    session, checked = project.start(), list[Checked]()
    locate = session._locate if scenario.files is None else _in_memory
    final = [] if scenario.expect is None else [ExpectEntry(expect=scenario.expect)]
    for entry in (*scenario.events, *final):
        for event in events_of([entry]):
            session = session.apply(event if scenario.files is None else event.located(MEMORY_PROJECT, MEMORY_HOME))
        if isinstance(entry, ExpectEntry | SubagentEntry):
            inquiry = Inquiry.of(session._conversation)
            checked += (Checked(len(inquiry.steps) - 1, *found) for found in _of_entry(inquiry, entry, locate))
    return session, checked


def _in_memory(path: str) -> str:
    return path if path == MANAGED_SETTINGS else paths.locate(native.inner(path), MEMORY_PROJECT, MEMORY_HOME)


def _of_entry(inquiry: Inquiry, entry: ExpectEntry | SubagentEntry, locate: Locate) -> Iterator[tuple[str, Outcome]]:
    number = len(inquiry.steps) - 1
    moment = f"{'after' if number else 'at'} {inquiry.step_name(number)}"
    if isinstance(entry, ExpectEntry):
        yield from ((moment, outcome) for outcome in _outcomes(inquiry, entry.expect, locate))
    else:
        inside = _in_subagent(inquiry, entry.subagent, entry.events, locate)
        yield from ((f"in {inquiry.step_name(number)}, {inner}", outcome) for inner, outcome in inside)


def _in_subagent(outer: Inquiry, name: str, entries: Sequence[Any], locate: Locate) -> Iterator[tuple[str, Outcome]]:
    steps, calls = outer.steps[-1].subagent or (), 0
    for entry in entries:
        calls += not isinstance(entry, ExpectEntry)
        if not isinstance(entry, ExpectEntry | SubagentEntry):
            continue
        if steps:
            yield from _of_entry(replace(outer, steps=steps[: calls + 1], subagent=name), entry, locate)
        else:
            cause = next((made.detail for made in outer.steps[-1].decisions), "")
            yield "at the start", Outcome(f"the {name} subagent starts", f"It does not: {cause}.")
            return


def _outcomes(inquiry: Inquiry, expect: Expect, locate: Locate) -> Iterator[Outcome]:
    yield from (expectations.loaded(inquiry, locate(path)) for path in expect.loaded)
    yield from (expectations.not_loaded(inquiry, locate(path)) for path in expect.not_loaded)
    if expect.exactly is not None:
        yield expectations.exactly(inquiry, [*map(locate, expect.exactly)])
    if expect.order is not None:
        yield expectations.order(inquiry, [*map(locate, expect.order)])
    yield from (expectations.text(inquiry, phrase) for phrase in expect.text)
    yield from (expectations.no_text(inquiry, phrase) for phrase in expect.no_text)
    if expect.max_tokens is not None:
        yield expectations.max_tokens(inquiry, expect.max_tokens)
    for path, targets in expect.reach.items():
        yield expectations.reach(inquiry, locate(path), [*map(locate, targets)])
