"""A subagent's own conversation. It shares the disk and the process with its parent, and nothing else."""

from dataclasses import replace

from ctxsim.engine.agents import agent_models, agents, system_prompt
from ctxsim.engine.catalog import agent_files
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.config import model_notes
from ctxsim.engine.config.limits import window_limits
from ctxsim.engine.config.model import ChosenModel
from ctxsim.engine.conversation import additions, lifecycle, turns
from ctxsim.engine.decisions import Decision, Reason, Switch, failure
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.events import Subagent, Teammate
from ctxsim.engine.hooks import hooks
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_listing, skills
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.parts import ConversationState, EventState, Persona
from ctxsim.engine.state.state import State
from ctxsim.engine.tools.calls import Tool
from ctxsim.engine.world import World
from ctxsim.errors import suggestion

TEAMMATES = "Teammates follow Anthropic's docs: they are documented, not recorded."


def start(parent: State, event: Subagent, observed: Observed, logged_model: ChosenModel | None = None) -> State | None:
    """Return the subagent's state at its first request, or None if it cannot start."""
    agent = _chosen(parent, event)
    if agent is None:
        return None
    conversation = ConversationState()
    conversation.is_subagent, conversation.startup = True, parent.conversation.startup
    model = logged_model or agent_models.of_subagent(parent, agent)
    limits = window_limits(parent.setup, model)
    is_teammate, above = isinstance(event, Teammate), parent.conversation.persona
    of_main = above.agent.hooks if above.agent and not parent.conversation.is_subagent else above.inherited_hooks
    conversation.persona = Persona(
        agent, has_own_prompt=is_teammate, model=model, limits=limits, inherited_hooks=() if is_teammate else of_main
    )
    inner = State(parent.world, parent.clock, parent.process.copy(), conversation, EventState(observed))
    if model.tokenizer != parent.model.tokenizer:
        _change_tokenizer(inner, model.tokenizer)
    for remark in model_notes.notes(parent.setup, model) if model != parent.model else ():
        inner.note(remark)
    (_start_teammate if is_teammate else _start_subagent)(inner, agent)
    if errors := [item for item in conversation.log if item.reason == skills.REFUSED_COMMAND]:
        # A preloaded skill's command may not run (skill-command-needs-bash).
        parent.decide(failure(errors[0].path or "", Cause.SKILL_COMMAND_FAILS, errors[0].text or ""))
        parent.add(errors[0])
        return None
    conversation.persona = conversation.persona._replace(system=conversation.system)
    additions.before_request(inner)
    return inner


def finish(parent: State, inner: State, event: Subagent) -> None:
    """Give the parent what its subagent has changed, and a result of unknown size."""
    process = inner.process.copy()
    process.move_shell(parent.process.shell_folder)
    parent.clock, parent.process = inner.clock, process
    if inner.setup is parent.setup:
        parent.world = inner.world
    elif inner.fs is not parent.fs:
        parent.world = World(parent.setup, inner.fs)
    parent.add_text("tool_result", None, None, event.name)


def _delegate(state: State, event: Subagent) -> bool:
    observed = state.event.observed
    inner = start(state, event, observed.in_subagent(0))
    if inner is None:
        return False
    steps = [inner.step(None)]
    for number, call in enumerate(event.events, 1):
        inner, played = turns.play(inner, call, observed.in_subagent(number))
        inner.process.move_shell(state.process.shell_folder)  # its `cd` never lasts (folder-is-reset)
        steps += played
        if cause := inner.conversation.turn.stopped_because:
            state.note(f"The subagent is stopped at {call}: {cause}.")
            break
    state.event.subagent = tuple(steps)
    finish(state, inner, event)
    return True


DELEGATE = Tool(_delegate)


def _chosen(state: State, event: Subagent) -> Agent | None:
    offered = state.process.agents
    agent = agent_files.named(offered, event.type)
    if agent is None:
        hint = suggestion(event.type, [agent.name for agent in offered]).removesuffix(".")
        state.decide(Decision(event.type, Reason.CALL_FAILED, Because(Cause.NO_SUCH_AGENT, hint=hint)))
    elif denied := state.world.denials.of_name(event.tool, agent.name):
        state.decide(denied)
    elif agent.lacks_tools:
        state.decide(failure(agent.path or "", Cause.AGENT_HAS_NO_TOOLS))
    else:
        return agent
    return None


def _change_tokenizer(inner: State, tokenizer: str) -> None:
    """Give the subagent a world of its own, since a world's results hold counts, and count its startup files again."""
    inner.world = World(replace(inner.setup, subagent_tokenizer=tokenizer), inner.fs)
    startup = inner.conversation.startup
    items = (replace(item, tokens=inner.world.count(item.text)) if item.text else item for item in startup.items)
    inner.conversation.startup = startup._replace(items=tuple(items))


def _start_subagent(inner: State, agent: Agent) -> None:
    conversation, is_print = inner.conversation, inner.setup.launch.mode == "print"  # language-with-own-prompt
    conversation.system = (
        *(inner.process.catalog.servers if inner.has_tool("mcp") else ()),
        *agents.prompt(inner, agent),
        *agents.memory_index(inner, agent),
        *(system_prompt.from_flag(inner, "--append-subagent-system-prompt") if is_print else ()),
    )
    for item in conversation.startup.items:
        if off := _leaves_out(inner, agent, item):
            inner.decide(off.skips(item.path or ""))
        else:
            conversation.front += (item,)
    hooks.add(inner, "SubagentStart", agent.name)
    for name in agent.definition.names("skills") if agent.definition else ():
        skills.preload(inner, name, agent.plugin.name if agent.plugin else None)
    skill_listing.send(inner)


def _start_teammate(inner: State, agent: Agent) -> None:
    inner.note(TEAMMATES)
    inner.conversation.system = (*inner.process.catalog.servers, *agents.prompt(inner, agent))
    lifecycle.load_startup_files(inner, Reason.SESSION_START)
    hooks.add(inner, "SessionStart", "startup")
    agents.send_listing(inner)
    skill_listing.send(inner)


def _leaves_out(inner: State, agent: Agent, item: Item) -> Switch | None:
    if not agent.gets_instructions:
        return Switch(f"the {agent.name} agent")
    definition = agent.definition
    if definition and inner.client.knows_omit_claude_md and definition.flag("omitClaudeMd"):
        is_kept = item.scope == "managed" and agent.scope != "managed"  # agent-managed-omits-managed
        return None if is_kept else Switch("omitClaudeMd", (definition.place("omitClaudeMd"),))
    return None
