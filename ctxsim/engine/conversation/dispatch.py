"""From one turn to the next: which module handles which event."""

from collections.abc import Callable, Mapping
from typing import Any

from ctxsim.engine import events
from ctxsim.engine.conversation import additions, compaction, lifecycle, subagents
from ctxsim.engine.events import Event, ToolCall
from ctxsim.engine.skills import skills
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls, changes, reading, writing
from ctxsim.engine.tools.calls import Tool


def advance(before: State, event: Event, observed: Observed = UNOBSERVED) -> State:
    """The conversation after `event`, whose paths are absolute. `before` stays as it is.

    In the main conversation each event is a turn with one prompt: before a tool call, or after anything else.
    """
    state = before.next(observed)
    if isinstance(event, ToolCall):
        if not state.is_subagent:
            additions.prompted(state)
        state.subagent = () if isinstance(event, events.Subagent) else None
        calls.make(state, event, _TOOLS[type(event)])
    else:
        _HANDLERS[type(event)](state, event)
        if not isinstance(event, events.AutoCompact):
            additions.prompted(state)
    state.exchanges += 1
    additions.ended(state, before)
    if state.fs is not before.fs:
        changes.check_watched(state)
    return state


def _prompt(state: State, event: events.Prompt) -> None:
    name, arguments = event.command or (None, "")
    if name == "compact":
        compaction.compact(state, events.Compact())
    elif name == "clear":
        lifecycle.clear(state, events.Clear())
    elif not (name and skills.typed(state, event.text, name, arguments)):
        state.add_text("prompt", None, event.text, event.name)
        if not event.text.startswith("/") or (name and state.client.extras.unknown_command_is_prompt):
            reading.attach_mentioned(state, event.text)


def _is_not_denied(state: State, event: events.Skill) -> bool:
    return state.allow_unless(state.world.denials.of_name(event.tool, event.skill.removeprefix("/")))


_DELEGATION = Tool(lambda state, event: subagents.delegate(state, event, advance))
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
_HANDLERS: Mapping[type[Event], Callable[[State, Any], None]] = {
    events.Mention: reading.mention,
    events.Prompt: _prompt,
    events.Change: changes.change,
    events.Touch: changes.touch,
    events.Compact: compaction.compact,
    events.AutoCompact: compaction.compact,
    events.Clear: lifecycle.clear,
    events.Resume: lifecycle.resume,
}
