"""The moments of a conversation at which skills, agents, hooks and the rest have something to add."""

from collections.abc import Sequence

from ctxsim.engine.extras import (
    agent_files,
    agents,
    hook_files,
    hooks,
    injection,
    mcp,
    plugins,
    skill_files,
    skill_listing,
    skill_waking,
    skills,
    system_prompt,
)
from ctxsim.engine.extras.plugins import Plugin
from ctxsim.engine.extras.state import Catalog
from ctxsim.engine.items import Item, Log
from ctxsim.engine.turn import Turn


def started(turn: Turn) -> None:
    system_prompt.settle(turn, _find_everything(turn))
    _begin(turn)
    _open(turn, "startup")


def cleared(turn: Turn) -> None:
    _find_everything(turn)
    turn.extras.invoked = turn.extras.restored = ()
    _begin(turn)
    _open(turn, "clear")


def resumed(turn: Turn) -> None:
    extras = turn.extras
    extras.agents_are_unranked = False
    system_prompt.settle(turn, _find_everything(turn))
    extras.invoked, extras.resumes, history = extras.restored, extras.resumes + 1, list(turn.log)
    if not turn.client.extras.resume_keeps_system_prompt:
        turn.system = extras.system
    if not turn.client.extras.resume_keeps_pre_tool_context:
        turn.log = Log(latest=tuple(item for item in history if item.reason != "PreToolUse"))
    listed = {item.name for item in history if item.kind == "skill_listing"}
    extras.listed_skills = {name: text for name, text in extras.listed_skills.items() if name in listed}
    _open(turn, "resume", history)


def compacted(turn: Turn) -> None:
    skills.restore(turn)
    turn.system, turn.extras.listed_agents = turn.extras.system, frozenset()
    agents.send_listing(turn)
    if turn.client.extras.relists_skills_after_compaction:
        turn.extras.listed_skills = {}
        skill_listing.send(turn)
    system_prompt.send_style(turn)
    hooks.add(turn, "SessionStart", "compact")
    injection.add(turn, "compact")


def prompted(turn: Turn) -> None:
    hooks.add(turn, "UserPromptSubmit")
    injection.add(turn, "prompt")


def ended(turn: Turn, before: Turn | None = None) -> None:
    """The event is over, and the next request is put together."""
    for path in turn.touched:
        skill_waking.wake(turn, path)
    if before and len(turn.extras.woken) > len(before.extras.woken):
        skill_listing.send(turn)
    if (
        turn.client.extras.waking_unranks_agents
        and not turn.is_subagent
        and (turn.extras.woken or turn.extras.searched)
    ):
        turn.extras.agents_are_unranked = True
    if before and turn.is_subagent and not turn.extras.listed_agents:
        agents.send_listing(turn)
    hooks.add_observed(turn)


def _find_everything(turn: Turn) -> list[Plugin]:
    world, decisions, extras = turn.world, turn.decisions, turn.extras
    found = plugins.discover(world, decisions)
    extras.catalog = Catalog(
        skill_files.discover(world, found, decisions),
        *agent_files.discover(world, found, decisions),
        hook_files.discover(world, found, decisions),
        mcp.discover(world, found, decisions),
    )
    extras.woken, extras.searched, extras.skill_hooks = (), frozenset(), ()
    if not all(server.size_known for server in extras.catalog.servers):
        turn.note(mcp.UNKNOWN)
    return found


def _begin(turn: Turn) -> None:
    turn.system, turn.extras.listed_skills, turn.extras.listed_agents = turn.extras.system, {}, frozenset()


def _open(turn: Turn, source: str, history: Sequence[Item] = ()) -> None:
    # A resume does not repeat what the same hook has said before.
    said = {item.text for item in history if item.reason == "SessionStart" and item.text}
    turn.add(*(item for item in hooks.fire(turn, "SessionStart", source).items if item.text not in said))
    injection.add(turn, "start" if source == "startup" else source)
    system_prompt.send_style(turn)
    agents.send_listing(turn)
    skill_listing.send(turn)
