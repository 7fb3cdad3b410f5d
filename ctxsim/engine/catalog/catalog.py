"""All the skills, agents, hooks, plugins and MCP servers that one launch finds."""

from typing import NamedTuple

from ctxsim.engine.catalog import agent_files, hook_files, mcp, plugins, skill_files
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.decisions import Decision
from ctxsim.engine.items import Item
from ctxsim.engine.world import World


class Catalog(NamedTuple):
    plugins: tuple[Plugin, ...] = ()
    skills: tuple[SkillFile, ...] = ()
    """In the order of the listing, which is also the order of precedence."""
    agents: tuple[Agent, ...] = ()
    """The winner for each name."""
    unranked_agents: tuple[Agent, ...] = ()
    """The losers too, in the order in which Claude Code finds them."""
    hooks: tuple[Hook, ...] = ()
    servers: tuple[Item, ...] = ()


def discover(world: World, decisions: list[Decision]) -> Catalog:
    found = tuple(plugins.discover(world, decisions))
    return Catalog(
        found,
        skill_files.discover(world, found, decisions),
        *agent_files.discover(world, found, decisions),
        hook_files.discover(
            world, plugins.with_hooks_in_safe_mode(world) if world.setup.late_safe_mode else found, decisions
        ),
        mcp.discover(world, found, decisions),
    )
