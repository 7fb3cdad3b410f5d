"""Several tool calls in one reply. All of them run before anything loads (parallel-read-of-instructions)."""

from ctxsim.engine.conversation import dispatch
from ctxsim.engine.events import Parallel, Subagent
from ctxsim.engine.instructions import agents_md, lazy
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls

RACE = "Files that parallel calls load are shown in the order of the calls; in Claude Code their order varies."
SUBAGENTS = "The steps of a subagent are shown only if it is an event of its own, not one of parallel calls."


def parallel(state: State, event: Parallel) -> None:
    postponed = state.event.postponed = []
    for call in event.calls:
        calls.make(state, call, dispatch.handler(call.name))
    state.event.postponed = state.event.subagent = None
    loading = 0
    for load in (lazy.trigger, agents_md.on_read):
        for path in dict.fromkeys(path for asked, path in postponed if asked is load):
            log = state.conversation.log
            load(state, path)
            loading += state.conversation.log is not log
    if loading > 1:
        state.note(RACE)
    if any(isinstance(call, Subagent) for call in event.calls):
        state.note(SUBAGENTS)
