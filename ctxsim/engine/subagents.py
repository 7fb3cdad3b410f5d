"""A subagent's own conversation. It shares with its parent the disk and which skills are awake, and nothing else."""

from collections.abc import Callable
from dataclasses import replace

from ctxsim.engine import startup
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Event, Subagent, Teammate
from ctxsim.engine.extras import agent_files, agents, hooks, moments, skill_listing, skills, system_prompt
from ctxsim.engine.extras.agent_files import Agent
from ctxsim.engine.extras.state import Extras
from ctxsim.engine.items import Item
from ctxsim.engine.observed import Observed
from ctxsim.engine.setup import Switch
from ctxsim.engine.turn import Turn
from ctxsim.errors import suggestion

TEAMMATES = "Teammates follow the vendor's docs: they are documented, not recorded."


def delegate(turn: Turn, event: Subagent, advance: Callable[[Turn, Event, Observed], Turn]) -> bool:
    agent = _chosen(turn, event)
    if agent is None:
        return False
    extras = turn.extras
    inner = Turn(turn.world, turn.clock, turn.shell_folder, turn.startup, tools=agent.tools, is_subagent=True)
    inner.extras = Extras(extras.catalog, agent=agent, **extras.shared())
    inner.observed = turn.observed.in_subagent(0)
    (_start_teammate if isinstance(event, Teammate) else _start_subagent)(inner, agent)
    moments.ended(inner)
    steps = [inner.step(None)]
    for number, call in enumerate(event.events, 1):
        inner = advance(inner, call, turn.observed.in_subagent(number))
        inner.shell_folder = turn.shell_folder  # its `cd` never lasts (folder-is-reset)
        steps.append(inner.step(call))
    turn.world, turn.clock, turn.subagent = inner.world, inner.clock, tuple(steps)
    turn.extras = replace(extras, **inner.extras.shared())
    turn.add_text("tool_result", None, None, event.name)
    return True


def _chosen(turn: Turn, event: Subagent) -> Agent | None:
    known = turn.extras.agents
    agent = agent_files.named(known, event.type)
    if agent is None:
        hint = suggestion(event.type, [agent.name for agent in known]).removesuffix(".")
        turn.decide(Decision(event.type, Reason.CALL_FAILED, f"there is no such subagent; {hint}"))
    elif denied := turn.world.denials.of_name(event.tool, agent.name):
        turn.decide(denied)
    elif agent.lacks_tools:
        turn.decide(Decision(agent.path or "", Reason.CALL_FAILED, "its `tools` names no tool"))
    else:
        return agent
    return None


def _start_subagent(inner: Turn, agent: Agent) -> None:
    inner.system = (
        *_servers(inner),
        *agents.prompt(inner, agent),
        *agents.remembered(inner, agent),
        *system_prompt.from_flag(inner, "--append-subagent-system-prompt"),
    )
    for item in inner.startup.items:
        if off := _leaves_out(inner, agent, item):
            inner.decide(off.passes_over(item.path or ""))
        else:
            inner.front += (item,)
    hooks.add(inner, "SubagentStart", agent.name)
    for name in agent.definition.names("skills") if agent.definition else ():
        skills.preload(inner, name, agent.plugin.name if agent.plugin else None)
    skill_listing.send(inner)


def _start_teammate(inner: Turn, agent: Agent) -> None:
    inner.note(TEAMMATES)
    inner.has_own_prompt = True
    inner.system = (*inner.extras.catalog.servers, *agents.prompt(inner, agent))
    inner.startup = startup.discover(inner, Reason.SESSION_START)
    inner.front = inner.startup.items
    hooks.add(inner, "SessionStart", "startup")
    agents.send_listing(inner)
    skill_listing.send(inner)


def _servers(inner: Turn) -> tuple[Item, ...]:
    return inner.extras.catalog.servers if inner.has_tool("mcp") else ()


def _leaves_out(inner: Turn, agent: Agent, item: Item) -> Switch | None:
    if not agent.gets_instructions:
        return Switch(f"the {agent.name} agent")
    definition = agent.definition
    if definition and inner.client.extras.knows_omit_claude_md and definition.flag("omitClaudeMd"):
        is_kept = item.scope == "managed" and agent.scope != "managed"  # agent-managed-omits-managed
        return None if is_kept else Switch("omitClaudeMd", (definition.place("omitClaudeMd"),))
    return None
