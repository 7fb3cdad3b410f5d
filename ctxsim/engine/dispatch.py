"""From one turn to the next: which module handles which event."""

from collections.abc import Callable, Mapping
from typing import Any

from ctxsim.engine import changes, compaction, events, lifecycle, reading, subagents, writing
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Event, ToolCall
from ctxsim.engine.turn import Turn


def advance(before: Turn, event: Event) -> Turn:
    """The conversation after `event`, whose paths are absolute. `before` stays as it is."""
    turn = before.next()
    if isinstance(event, ToolCall) and (refusal := _tool_refusal(turn, event)):
        turn.decide(refusal)
    else:
        _HANDLERS[type(event)](turn, event)
    if turn.fs is not before.fs:
        changes.check_watched(turn)
    return turn


def _tool_refusal(turn: Turn, event: ToolCall) -> Decision | None:
    if turn.tools is not None and event.tool not in turn.tools:
        return Decision(event.subject, Reason.CALL_FAILED, f"this subagent has no {event.tool} tool")
    return turn.world.denials.of_tool(event.tool, event.subject)


_HANDLERS: Mapping[type[Event], Callable[[Turn, Any], object]] = {
    events.Read: reading.read,
    events.Grep: reading.search,
    events.Glob: reading.search,
    events.Bash: reading.run_command,
    events.Mention: reading.mention,
    events.Prompt: reading.prompt,
    events.Write: writing.write,
    events.Edit: writing.edit,
    events.Subagent: lambda turn, event: subagents.delegate(turn, event, advance),
    events.Change: changes.change,
    events.Touch: changes.touch,
    events.Compact: compaction.compact,
    events.Clear: lifecycle.clear,
    events.Resume: lifecycle.resume,
}
