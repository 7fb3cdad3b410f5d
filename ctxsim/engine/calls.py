"""One tool call of the model's, and the hooks around it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Edit, Read, ToolCall, Write
from ctxsim.engine.extras import hooks, injection, memory_reminder
from ctxsim.engine.turn import Turn

Stage = Callable[[Turn, Any], bool]


def _always(turn: Turn, event: ToolCall) -> bool:
    return True


class Tool(NamedTuple):
    """Each stage says whether the call goes on, and records why if it does not."""

    run: Stage
    accepts: Stage = _always
    """Whether the call is well formed. No hook hears of one that is not."""
    permits: Stage = _always
    """Asked after the PreToolUse hooks, which can answer in its place."""


def make(turn: Turn, event: ToolCall, tool: Tool) -> None:
    if _is_there(turn, event) and tool.accepts(turn, event):
        before = hooks.fire(turn, "PreToolUse", event.tool, event)
        if before.refuser:
            turn.decide(Decision(event.subject, Reason.CALL_FAILED, "a hook refuses it", (before.refuser.place,)))
        goes_on = not before.refuser and (before.approves or tool.permits(turn, event))
        succeeded = goes_on and tool.run(turn, event)
        turn.add(*before.items)
        if goes_on:
            hooks.add(turn, "PostToolUse" if succeeded else "PostToolUseFailure", event.tool, event)
        if goes_on and not succeeded and turn.client.extras.managed_hooks_hear_failures and not turn.is_subagent:
            turn.add(*hooks.fire(turn, "PostToolUse", event.tool, event, managed_only=True).items)
        if succeeded and isinstance(event, Read) and (entry := turn.fs.stat(event.path)):
            injection.add(turn, "read", entry.size)
        if succeeded and isinstance(event, Write | Edit):
            memory_reminder.after_write(turn, event.path)
    hooks.add(turn, "PostToolBatch")


def _is_there(turn: Turn, event: ToolCall) -> bool:
    if not turn.has_tool(event.tool):
        lacking = Decision(event.subject, Reason.CALL_FAILED, f"this agent has no {event.tool} tool")
        turn.decide(turn.world.denials.of_tool(event.tool, event.subject) or lacking)
    return turn.has_tool(event.tool)
