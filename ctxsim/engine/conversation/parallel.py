"""Several tool calls in one reply. All of them run before anything loads (parallel-read-of-instructions)."""

from ctxsim.engine.conversation import dispatch
from ctxsim.engine.events import Bash, Glob, Grep, Parallel, Read, Subagent
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls

RACE = "Files that parallel calls load are shown in the order of the calls; in Claude Code their order varies."
PARTS = "Parallel calls read different lines of one file. Claude Code remembers one of these reads, and which varies."
SUBAGENTS = "The steps of a subagent are shown only if it is an event of its own, not one of parallel calls."
_CONCURRENT = (Read, Grep, Glob, Bash)


def parallel(state: State, event: Parallel) -> None:
    state.event.postponed = state.event.postponed or []
    conversation = state.conversation
    of_last: list[Item] = []
    for previous, call in zip((None, *event.calls), event.calls, strict=False):
        start = conversation.log
        calls.make(state, call, dispatch.handler(call.name))
        beside = [item for item in conversation.log.since(start) if item.kind not in ("read", "write", "tool_result")]
        # Of calls that run at the same time, one with a hook ends last (parallel-hook-ends-last).
        if beside or not (isinstance(previous, _CONCURRENT) and isinstance(call, _CONCURRENT)):
            conversation.side_items, of_last = conversation.side_items.plus(*of_last), beside
    state.event.subagent = None
    if calls.load_postponed(state) > 1:
        state.note(RACE)
    parts = {(call.path, call.lines) for call in event.calls if isinstance(call, Read)}
    if len(parts) > len(dict(parts)):
        state.note(PARTS)
    if any(isinstance(call, Subagent) for call in event.calls):
        state.note(SUBAGENTS)
