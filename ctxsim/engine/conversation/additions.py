"""The moments of a conversation at which skills, agents, hooks and the rest have something to add."""

from collections.abc import Sequence

from ctxsim.engine.agents import agents, system_prompt
from ctxsim.engine.catalog import agent_files, hook_files, mcp, plugins, skill_files
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.hooks import hooks, injection
from ctxsim.engine.items import Item, Log
from ctxsim.engine.skills import skill_listing, skill_triggers, skills
from ctxsim.engine.state.parts import Catalog
from ctxsim.engine.state.state import State


def started(state: State) -> None:
    system_prompt.settle(state, _find_everything(state))
    _begin(state)
    _open(state, "startup")


def cleared(state: State) -> None:
    _find_everything(state)
    state.extras.invoked = state.extras.restored = ()
    _begin(state)
    _open(state, "clear")


def resumed(state: State) -> None:
    extras = state.extras
    extras.agents_are_unranked = False
    system_prompt.settle(state, _find_everything(state))
    extras.invoked, extras.resumes, history = extras.restored, extras.resumes + 1, list(state.log)
    if not state.client.extras.resume_keeps_system_prompt:
        state.system = extras.system
    if not state.client.extras.resume_keeps_pre_tool_context:
        state.log = Log(latest=tuple(item for item in history if item.reason != "PreToolUse"))
    listed = {item.name for item in history if item.kind == "skill_listing"}
    extras.listed_skills = {name: text for name, text in extras.listed_skills.items() if name in listed}
    _open(state, "resume", history)


def compacted(state: State) -> None:
    skills.restore(state)
    state.system, state.extras.listed_agents = state.extras.system, frozenset()
    agents.send_listing(state)
    if state.client.extras.relists_skills_after_compaction:
        state.extras.listed_skills = {}
        skill_listing.send(state)
    system_prompt.send_style(state)
    hooks.add(state, "SessionStart", "compact")
    injection.add(state, "compact")


def prompted(state: State) -> None:
    hooks.add(state, "UserPromptSubmit")
    injection.add(state, "prompt")


def ended(state: State, before: State | None = None) -> None:
    """The event is over, and the next request is put together."""
    for path in state.touched:
        skill_triggers.wake(state, path)
    if before and len(state.extras.woken) > len(before.extras.woken):
        skill_listing.send(state)
    if (
        state.client.extras.waking_unranks_agents
        and not state.is_subagent
        and (state.extras.woken or state.extras.searched)
    ):
        state.extras.agents_are_unranked = True
    if before and state.is_subagent and not state.extras.listed_agents:
        agents.send_listing(state)
    hooks.add_observed(state)


def _find_everything(state: State) -> list[Plugin]:
    world, decisions, extras = state.world, state.decisions, state.extras
    found = plugins.discover(world, decisions)
    extras.catalog = Catalog(
        skill_files.discover(world, found, decisions),
        *agent_files.discover(world, found, decisions),
        hook_files.discover(world, found, decisions),
        mcp.discover(world, found, decisions),
    )
    extras.woken, extras.searched, extras.skill_hooks = (), frozenset(), ()
    if not all(server.size_known for server in extras.catalog.servers):
        state.note(mcp.UNKNOWN)
    return found


def _begin(state: State) -> None:
    state.system, state.extras.listed_skills, state.extras.listed_agents = state.extras.system, {}, frozenset()


def _open(state: State, source: str, history: Sequence[Item] = ()) -> None:
    # A resume does not repeat what the same hook has said before.
    said = {item.text for item in history if item.reason == "SessionStart" and item.text}
    state.add(*(item for item in hooks.fire(state, "SessionStart", source).items if item.text not in said))
    injection.add(state, "start" if source == "startup" else source)
    system_prompt.send_style(state)
    agents.send_listing(state)
    skill_listing.send(state)
