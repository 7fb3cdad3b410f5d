"""A subagent's own conversation. It shares with its parent the disk and which skills are awake, and nothing else."""

from collections.abc import Callable
from dataclasses import replace

from ctxsim.engine.agents import agents, system_prompt
from ctxsim.engine.catalog import agent_files
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.config.setup import Switch
from ctxsim.engine.conversation import additions
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Event, Subagent, Teammate
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import startup
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_listing, skills
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.parts import Extras
from ctxsim.engine.state.state import State
from ctxsim.errors import suggestion

TEAMMATES = "Teammates follow the vendor's docs: they are documented, not recorded."


def delegate(state: State, event: Subagent, advance: Callable[[State, Event, Observed], State]) -> bool:
    agent = _chosen(state, event)
    if agent is None:
        return False
    extras = state.extras
    inner = State(state.world, state.clock, state.shell_folder, state.startup, tools=agent.tools, is_subagent=True)
    inner.extras = Extras(extras.catalog, agent=agent, **extras.shared())
    inner.observed = state.observed.in_subagent(0)
    (_start_teammate if isinstance(event, Teammate) else _start_subagent)(inner, agent)
    additions.ended(inner)
    steps = [inner.step(None)]
    for number, call in enumerate(event.events, 1):
        inner = advance(inner, call, state.observed.in_subagent(number))
        inner.shell_folder = state.shell_folder  # its `cd` never lasts (folder-is-reset)
        steps.append(inner.step(call))
    state.world, state.clock, state.subagent = inner.world, inner.clock, tuple(steps)
    state.extras = replace(extras, **inner.extras.shared())
    state.add_text("tool_result", None, None, event.name)
    return True


def _chosen(state: State, event: Subagent) -> Agent | None:
    known = state.extras.agents
    agent = agent_files.named(known, event.type)
    if agent is None:
        hint = suggestion(event.type, [agent.name for agent in known]).removesuffix(".")
        state.decide(Decision(event.type, Reason.CALL_FAILED, f"there is no such subagent; {hint}"))
    elif denied := state.world.denials.of_name(event.tool, agent.name):
        state.decide(denied)
    elif agent.lacks_tools:
        state.decide(Decision(agent.path or "", Reason.CALL_FAILED, "its `tools` names no tool"))
    else:
        return agent
    return None


def _start_subagent(inner: State, agent: Agent) -> None:
    inner.system = (
        *_servers(inner),
        *agents.prompt(inner, agent),
        *agents.remembered(inner, agent),
        *system_prompt.from_flag(inner, "--append-subagent-system-prompt"),
    )
    for item in inner.startup.items:
        if off := _leaves_out(inner, agent, item):
            inner.decide(off.skips(item.path or ""))
        else:
            inner.front += (item,)
    hooks.add(inner, "SubagentStart", agent.name)
    for name in agent.definition.names("skills") if agent.definition else ():
        skills.preload(inner, name, agent.plugin.name if agent.plugin else None)
    skill_listing.send(inner)


def _start_teammate(inner: State, agent: Agent) -> None:
    inner.note(TEAMMATES)
    inner.has_own_prompt = True
    inner.system = (*inner.extras.catalog.servers, *agents.prompt(inner, agent))
    inner.startup = startup.discover(inner, Reason.SESSION_START)
    inner.front = inner.startup.items
    hooks.add(inner, "SessionStart", "startup")
    agents.send_listing(inner)
    skill_listing.send(inner)


def _servers(inner: State) -> tuple[Item, ...]:
    return inner.extras.catalog.servers if inner.has_tool("mcp") else ()


def _leaves_out(inner: State, agent: Agent, item: Item) -> Switch | None:
    if not agent.gets_instructions:
        return Switch(f"the {agent.name} agent")
    definition = agent.definition
    if definition and inner.client.extras.knows_omit_claude_md and definition.flag("omitClaudeMd"):
        is_kept = item.scope == "managed" and agent.scope != "managed"  # agent-managed-omits-managed
        return None if is_kept else Switch("omitClaudeMd", (definition.place("omitClaudeMd"),))
    return None
