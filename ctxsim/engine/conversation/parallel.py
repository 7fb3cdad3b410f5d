"""Several tool calls in one reply. All of them run before anything loads (parallel-read-of-instructions)."""

from ctxsim.engine.conversation import dispatch
from ctxsim.engine.events import Parallel, Subagent
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls

RACE = "Files that parallel calls load are shown in the order of the calls; in Claude Code their order varies."
SUBAGENTS = "The steps of a subagent are shown only if it is an event of its own, not one of parallel calls."


def parallel(state: State, event: Parallel) -> None:
    state.event.postponed = state.event.postponed or []
    for call in event.calls:
        calls.make(state, call, dispatch.handler(call.name))
    state.event.subagent = None
    if calls.load_postponed(state) > 1:
        state.note(RACE)
    if any(isinstance(call, Subagent) for call in event.calls):
        state.note(SUBAGENTS)
