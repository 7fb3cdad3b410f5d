"""One tool call of the model's, and the hooks around it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ctxsim.engine.decisions import failure
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Edit, Read, ToolCall, Write
from ctxsim.engine.hooks import hooks, injection
from ctxsim.engine.instructions import copies
from ctxsim.engine.instructions.on_read import loaders
from ctxsim.engine.state.state import State

Stage = Callable[[State, Any], bool]


def _always(state: State, event: ToolCall) -> bool:
    return True


class Tool(NamedTuple):
    """Each stage says whether the call goes on, and records why if it does not."""

    run: Stage
    accepts: Stage = _always
    """Whether the call is well formed. No hook runs for one that is not."""
    permits: Stage = _always
    """Asked after the PreToolUse hooks, which can answer in its place."""
    after: Callable[[State, Any], None] | None = None
    """What follows the hooks of a call that has succeeded."""


def make(state: State, event: ToolCall, tool: Tool) -> None:
    if isinstance(event, Read | Write | Edit):
        copies.record_use(state, event.path)
    succeeded = _has_tool(state, event) and tool.accepts(state, event) and _run_among_hooks(state, event, tool)
    if isinstance(event, Read) and not succeeded:
        state.conversation.record_failed_read(event.path)


def _run_among_hooks(state: State, event: ToolCall, tool: Tool) -> bool:
    before = hooks.fire(state, "PreToolUse", event.tool, event)
    if before.refuser:
        state.decide(failure(event.subject, Cause.HOOK_REFUSES, chain=(before.refuser.place,)))
    goes_on = not before.refuser and (before.approves or tool.permits(state, event))
    succeeded = goes_on and tool.run(state, event)
    state.add(*before.items)
    if goes_on:
        hooks.add(state, "PostToolUse" if succeeded else "PostToolUseFailure", event.tool, event)
    if goes_on and not succeeded and state.client.managed_hooks_hear_failures and not state.conversation.is_subagent:
        state.add(*hooks.fire(state, "PostToolUse", event.tool, event, managed_only=True).items)
    if succeeded and isinstance(event, Read) and (entry := state.fs.stat(event.path)):
        injection.add(state, "read", entry.size)
    if succeeded and tool.after:
        tool.after(state, event)
    return succeeded


def load_postponed(state: State) -> int:
    """Load what has waited for the calls to end, and return how many paths have loaded something."""
    due = [(load, path) for load in loaders(state) for path in state.take_postponed(load)]
    state.stop_postponing()
    loading = 0
    for load, path in due:
        log = state.conversation.log
        load(state, path)
        loading += state.conversation.log is not log
    return loading


def _has_tool(state: State, event: ToolCall) -> bool:
    if not state.has_tool(event.tool):
        lacking = failure(event.subject, Cause.TOOL_MISSING, event.tool)
        state.decide(state.world.denials.of_tool(event.tool, event.subject) or lacking)
    return state.has_tool(event.tool)
