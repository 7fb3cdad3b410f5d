"""From one turn to the next: which module handles which event."""

from collections.abc import Callable, Mapping
from typing import Any

from ctxsim.engine import calls, changes, compaction, events, lifecycle, reading, subagents, writing
from ctxsim.engine.calls import Tool
from ctxsim.engine.events import Event, ToolCall
from ctxsim.engine.extras import moments, skills
from ctxsim.engine.observed import UNOBSERVED, Observed
from ctxsim.engine.turn import Turn


def advance(before: Turn, event: Event, observed: Observed = UNOBSERVED) -> Turn:
    """The conversation after `event`, whose paths are absolute. `before` stays as it is.

    In the main conversation each event is a turn with one prompt: before a tool call, or after anything else.
    """
    turn = before.next(observed)
    if isinstance(event, ToolCall):
        if not turn.is_subagent:
            moments.prompted(turn)
        turn.subagent = () if isinstance(event, events.Subagent) else None
        calls.make(turn, event, _TOOLS[type(event)])
    else:
        _HANDLERS[type(event)](turn, event)
        if not isinstance(event, events.AutoCompact):
            moments.prompted(turn)
    turn.exchanges += 1
    moments.ended(turn, before)
    if turn.fs is not before.fs:
        changes.check_watched(turn)
    return turn


def _prompt(turn: Turn, event: events.Prompt) -> None:
    name, arguments = event.command or (None, "")
    if name == "compact":
        compaction.compact(turn, events.Compact())
    elif name == "clear":
        lifecycle.clear(turn, events.Clear())
    elif not (name and skills.typed(turn, event.text, name, arguments)):
        turn.add_text("prompt", None, event.text, event.name)
        if not event.text.startswith("/") or (name and turn.client.extras.unknown_command_is_prompt):
            reading.attach_mentioned(turn, event.text)


def _is_not_denied(turn: Turn, event: events.Skill) -> bool:
    return turn.lets_pass(turn.world.denials.of_name(event.tool, event.skill.removeprefix("/")))


_DELEGATION = Tool(lambda turn, event: subagents.delegate(turn, event, advance))
_TOOLS: Mapping[type[Event], Tool] = {
    events.Read: Tool(reading.read, reading.accepts),
    events.Grep: Tool(reading.search, reading.accepts_search),
    events.Glob: Tool(reading.search, reading.accepts_search),
    events.Bash: Tool(reading.run_command, permits=reading.permits_command),
    events.Write: Tool(writing.write, writing.accepts_write, writing.permits),
    events.Edit: Tool(writing.edit, writing.accepts_edit, writing.permits),
    events.Skill: Tool(skills.invoke, skills.accepts, _is_not_denied),
    events.Subagent: _DELEGATION,
    events.Teammate: _DELEGATION,
}
_HANDLERS: Mapping[type[Event], Callable[[Turn, Any], None]] = {
    events.Mention: reading.mention,
    events.Prompt: _prompt,
    events.Change: changes.change,
    events.Touch: changes.touch,
    events.Compact: compaction.compact,
    events.AutoCompact: compaction.compact,
    events.Clear: lifecycle.clear,
    events.Resume: lifecycle.resume,
}
