"""Working on a scenario's `events` as plain JSON, so that each entry keeps the form in which it was written."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from ctxsim.engine.events import EVENT_TYPES, Event, FileEvent, Parallel, Subagent, parse
from ctxsim.errors import CtxsimError

_Respell = Callable[[str], str]
_CLAIMS_OF_FILES = ("loaded", "not_loaded", "listed", "not_listed", "exactly", "order")


def by_step(entries: Iterable[Any]) -> list[tuple[Any, list[dict[str, Any]]]]:
    """Return each event with what is expected after it. The start comes first, as the event None."""
    steps: list[tuple[Any, list[dict[str, Any]]]] = [(None, [])]
    for entry in entries:
        if _is_expectation(entry):
            steps[-1][1].append(entry["expect"])
        else:
            steps.append((entry, []))
    return steps


def expects(entry: Any) -> bool:
    """Return whether the entry is an expectation, or a subagent with one inside."""
    return _is_expectation(entry) or (isinstance(entry, dict) and any(map(expects, entry.get("events", ()))))


def opened(entry: Any) -> Any:
    """Turn the word of a subagent, or of parallel calls, into an object, which can be given more tool calls."""
    event = _word(entry)
    if isinstance(event, Parallel):
        return {event.name: list(map(str, event.calls))}
    return {event.name: event.type} if isinstance(event, Subagent) else entry


def with_paths(entries: Iterable[Any], respell: _Respell) -> list[Any]:
    """Respell each path of the events and of the expectations."""
    return [_respelled(entry, respell) for entry in entries]


def _is_expectation(entry: Any) -> bool:
    return isinstance(entry, dict) and "expect" in entry


def _word(entry: Any) -> Event | None:
    with suppress(CtxsimError):  # A wrong word is reported when it is played.
        return parse(entry) if isinstance(entry, str) else None
    return None


def _respelled(entry: Any, respell: _Respell) -> Any:
    event = _word(entry)
    if isinstance(event, Parallel):
        return _respelled(opened(entry), respell)
    if isinstance(event, FileEvent):
        return str(event.with_paths(respell))
    if not isinstance(entry, dict):
        return entry
    return {key: _value(key, value, respell) for key, value in entry.items()}


def _value(key: str, value: Any, respell: _Respell) -> Any:
    if key in ("events", Parallel.name) and isinstance(value, list):
        return with_paths(value, respell)
    if key == "expect" and isinstance(value, dict):
        return {claim: _claimed(claim, given, respell) for claim, given in value.items()}
    names_a_file = key in EVENT_TYPES and issubclass(EVENT_TYPES[key].cls, FileEvent)
    return respell(value) if names_a_file and isinstance(value, str) else value


def _claimed(claim: str, given: Any, respell: _Respell) -> Any:
    if claim == "reach" and isinstance(given, dict):
        return {respell(path): _claimed("loaded", targets, respell) for path, targets in given.items()}
    if claim not in _CLAIMS_OF_FILES or given is None:
        return given
    return respell(given) if isinstance(given, str) else list(map(respell, given))
