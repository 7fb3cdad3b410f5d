"""From one state to the next: what happens around every event."""

from functools import cache
from importlib import import_module
from typing import Any

from ctxsim.engine.conversation import additions, lifecycle
from ctxsim.engine.events import EVENT_TYPES, AutoCompact, Event, Parallel, Subagent, ToolCall
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import lazy
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.parts import Postponed
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls, changes

RETURNS_RACE = "The files that came back from the compaction load others, in an order that varies in Claude Code."


def advance(
    before: State,
    event: Event,
    observed: Observed = UNOBSERVED,
    *,
    turn_has_begun: bool = False,
    postponed: Postponed | None = None,
) -> State:
    """Return the state after `event`, whose paths are absolute. `before` stays as it is.

    In the main conversation each event is a turn with one prompt: before a tool call, or after anything else.
    With `postponed`, the event is one of parallel calls, and the caller loads what it triggers.
    """
    state = before.next(observed)
    state.event.postponed = postponed
    additions.after_rereads(state)
    if isinstance(event, ToolCall):
        if not turn_has_begun:
            lifecycle.begin_turn(state)
        if not state.conversation.is_subagent:
            additions.at_prompt(state)
        state.conversation.begin_reply()
        state.event.subagent = () if isinstance(event, Subagent) else None
        _call(state, event)
        hooks.add(state, "PostToolBatch")
    else:
        handler(event.name)(state, event)
        if not isinstance(event, AutoCompact):
            lifecycle.begin_turn(state)
            additions.at_prompt(state)
    state.conversation.exchanges += 1
    finish(state, before)
    if not (state.conversation.is_subagent or isinstance(event, AutoCompact)):
        hooks.add(state, "Stop")
    return state


def _call(state: State, event: ToolCall) -> None:
    turn = state.conversation.turn
    if turn.calls is not None or turn.attached:
        state.conversation.turn = turn._replace(calls=(turn.calls or 0) + 1, attached=())
    due: Postponed = [(lazy.trigger, path) for path in turn.attached]
    is_one_of_many = state.event.postponed is not None
    if state.event.postponed is not None:
        state.event.postponed += due
    elif due:
        state.event.postponed = due
    if isinstance(event, Parallel):
        handler(event.name)(state, event)
    else:
        calls.make(state, event, handler(event.name))
        if is_one_of_many or not due:
            return
        if calls.load_postponed(state) > 1 and not state.client.compaction_attaches:
            state.note(RETURNS_RACE)


def finish(state: State, before: State) -> None:
    """Add what Claude Code adds just before a request."""
    additions.before_request(state, before)
    # A `cd` can lift the deny rule that held a notice back (deny-after-cd-hides-change).
    if state.fs is not before.fs or state.shell_folder != before.shell_folder:
        changes.report_changes(state)


@cache
def handler(name: str) -> Any:
    """Import the handler that an event's declaration names. A short run needs few of them."""
    module, _, attribute = EVENT_TYPES[name].handler.partition(":")
    return getattr(import_module(f"ctxsim.engine.{module}"), attribute)
