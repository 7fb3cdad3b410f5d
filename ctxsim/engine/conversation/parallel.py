"""Several tool calls in one reply. All of them run before anything loads (parallel-read-of-instructions)."""

from ctxsim.engine.conversation import dispatch
from ctxsim.engine.events import Bash, Glob, Grep, Parallel, Read, Skill, Subagent
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls

RACE = "Files that parallel calls load are shown in the order of the calls; in Claude Code their order varies."
PARTS = "Parallel calls read different lines of one file. Claude Code remembers one of these reads, and which varies."
SUBAGENTS = "The steps of a subagent are shown only if it is an event of its own, not one of parallel calls."
_CONCURRENT = (Read, Grep, Glob, Bash)


def parallel(state: State, event: Parallel) -> None:
    state.event.postponed = state.event.postponed or []
    state.event.is_parallel = True
    conversation, process = state.conversation, state.process
    shared_folder = next_folder = state.shell_folder
    of_last: list[Item] = []
    for previous, call in zip((None, *event.calls), event.calls, strict=False):
        start, is_concurrent = conversation.log, isinstance(previous, _CONCURRENT) and isinstance(call, _CONCURRENT)
        # Commands that run at the same time all start in one folder (parallel-cd).
        shared_folder = shared_folder if is_concurrent else next_folder
        process.move_shell(shared_folder)
        if not is_concurrent:
            state.event.ends_at = state.tick() if isinstance(call, _CONCURRENT) else None
        if isinstance(call, Skill):  # parallel-skill-after-its-trigger
            skill_triggers.trigger_touched(state)
        calls.make(state, call, dispatch.handler(call.name))
        next_folder = next_folder if state.shell_folder == shared_folder else state.shell_folder
        beside = [item for item in conversation.log.since(start) if item.kind not in ("read", "write", "tool_result")]
        # Of calls that run at the same time, one with a hook ends last (parallel-hook-ends-last).
        if beside or not is_concurrent:
            conversation.side_items, of_last = conversation.side_items.plus(*of_last), beside
    process.move_shell(next_folder if state.client.shell_keeps_folder else None)
    state.event.subagent = None
    if calls.load_postponed(state) > 1:
        state.note(RACE)
    parts = {(call.path, call.lines) for call in event.calls if isinstance(call, Read)}
    if len(parts) > len(dict(parts)):
        state.note(PARTS)
    if any(isinstance(call, Subagent) for call in event.calls):
        state.note(SUBAGENTS)
