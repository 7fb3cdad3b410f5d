"""A subagent's own conversation. It shares the disk with its parent, and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass

from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Event, Subagent
from ctxsim.engine.turn import Turn

_TOOLS = frozenset({"Agent", "Bash", "Edit", "Glob", "Grep", "Read", "Skill", "Write"})


@dataclass(frozen=True)
class Agent:
    name: str
    tools: frozenset[str] = _TOOLS
    gets_instructions: bool = True


BUILT_IN = (
    Agent("general-purpose"),
    Agent("claude"),
    Agent("Explore", _TOOLS - {"Agent", "Edit", "Write"}, gets_instructions=False),
    Agent("Plan", _TOOLS - {"Agent", "Edit", "Write"}, gets_instructions=False),
    Agent("statusline-setup", frozenset({"Read", "Edit"})),
)


def delegate(turn: Turn, event: Subagent, advance: Callable[[Turn, Event], Turn]) -> bool:
    agent = next((agent for agent in BUILT_IN if agent.name.lower() == event.type.lower()), None)
    if agent is None:
        known = ", ".join(agent.name for agent in BUILT_IN)
        turn.decide(Decision(event.type, Reason.CALL_FAILED, f"there is no such subagent, only {known}"))
        turn.subagent = ()
        return False
    inner = Turn(turn.world, turn.clock, turn.shell_folder, turn.startup, tools=agent.tools)
    inner.front = turn.startup.items if agent.gets_instructions else ()
    steps = [inner.step(None)]
    for call in event.events:
        inner = advance(inner, call)
        inner.shell_folder = turn.shell_folder  # its `cd` never lasts (folder-is-reset)
        steps.append(inner.step(call))
    turn.world, turn.clock, turn.subagent = inner.world, inner.clock, tuple(steps)
    turn.add_text("tool_result", None, None, event.name)
    return True
