"""Checking a scenario's `expect` entries."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeGuard, cast

from ctxsim import paths
from ctxsim.analysis.expectations import claims
from ctxsim.analysis.expectations.claims import Outcome
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.api.project import MEMORY_HOME, MEMORY_PROJECT, Project
from ctxsim.api.session import Session
from ctxsim.engine.events import Subagent
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.paths import native
from ctxsim.scenarios.event_entries import EventEntry, ExpectEntry, events_of
from ctxsim.scenarios.expect import Expect
from ctxsim.scenarios.scenario import Scenario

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
        before = session
        for event in events_of([entry]):
            session = session.apply(event.with_paths(locate))
        if _may_expect(entry):
            inquiry = Inquiry.of(before._conversation)
            step = len(inquiry.steps) - isinstance(entry, ExpectEntry)
            checked += (Checked(step, *found) for found in _of_entry(inquiry, entry, locate))
    return session, checked


def _may_expect(entry: object) -> TypeGuard[EventEntry | ExpectEntry]:
    return isinstance(entry, ExpectEntry) or (isinstance(entry, EventEntry) and bool(entry.inner))


def _in_memory(path: str) -> str:
    return path if path == MANAGED_SETTINGS else paths.locate(native.inner(path), MEMORY_PROJECT, MEMORY_HOME)


def _of_entry(inquiry: Inquiry, entry: EventEntry | ExpectEntry, locate: Locate) -> Iterator[tuple[str, Outcome]]:
    """`inquiry` is of the moment before the entry."""
    number = len(inquiry.steps) - 1
    if isinstance(entry, ExpectEntry):
        moment = f"{'after' if number else 'at'} {inquiry.step_name(number)}"
        yield from ((moment, outcome) for outcome in _outcomes(inquiry, entry.expect, locate))
        return
    call = cast(Subagent, entry.event().with_paths(locate))
    within, calls = f"in step {number + 1} ({inquiry.typed(call)})", 0
    for inner in entry.inner:
        if _may_expect(inner):
            subagent = inquiry.inside(replace(call, events=tuple(call.events)[:calls]))
            if not subagent.steps:
                yield f"{within}, at the start", claims.starts(inquiry, call)
                return
            yield from ((f"{within}, {moment}", outcome) for moment, outcome in _of_entry(subagent, inner, locate))
        calls += not isinstance(inner, ExpectEntry)


def _outcomes(inquiry: Inquiry, expect: Expect, locate: Locate) -> Iterator[Outcome]:
    yield from (claims.loaded(inquiry, locate(path)) for path in expect.loaded)
    yield from (claims.not_loaded(inquiry, locate(path)) for path in expect.not_loaded)
    yield from (claims.listed(inquiry, locate(path)) for path in expect.listed)
    yield from (claims.not_listed(inquiry, locate(path)) for path in expect.not_listed)
    if expect.exactly is not None:
        yield claims.exactly(inquiry, [*map(locate, expect.exactly)])
    if expect.order is not None:
        yield claims.order(inquiry, [*map(locate, expect.order)])
    yield from (claims.text(inquiry, phrase) for phrase in expect.text)
    yield from (claims.no_text(inquiry, phrase) for phrase in expect.no_text)
    if expect.max_tokens is not None:
        yield claims.max_tokens(inquiry, expect.max_tokens)
    for path, targets in expect.reach.items():
        yield claims.reach(inquiry, locate(path), [*map(locate, targets)])
