"""Finding agents, and which of two with one name wins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.catalog import definitions, hook_files
from ctxsim.engine.catalog.definitions import Definition, malformed
from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.config import json_files, permissions
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.details import OtherFile
from ctxsim.engine.items import Scope
from ctxsim.engine.world import World
from ctxsim.text.javascript import trim
from ctxsim.text.yaml.frontmatter import Frontmatter

FLAG = "--agents"
TOOLS = frozenset({"Agent", "Bash", "Edit", "Glob", "Grep", "PowerShell", "Read", "Skill", "Write", "mcp"})
"""Those that bear on context. `mcp` stands for the tools of all MCP servers."""
_OTHER_TOOLS = frozenset(
    {"EnterWorktree", "ExitWorktree", "LSP", "Monitor", "NotebookEdit", "SendMessage", "WebFetch", "WebSearch"}
    | {"TaskCreate", "TaskGet", "TaskList", "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch"}
    | {"CronCreate", "CronDelete", "CronList", "ListAgents", "ScheduleWakeup", "TaskOutput", "Workflow"}
)
_MEMORY_TOOLS = frozenset({"Edit", "Read", "Write"})
_READ_ONLY = TOOLS - {"Agent", "Edit", "Write"}


@dataclass(eq=False, repr=False)
class Agent:
    """An agent that the model can start."""

    name: str
    tools: frozenset[str] = TOOLS
    gets_instructions: bool = True
    definition: Definition | None = None
    """None for one of Claude Code's own."""
    description: str = ""
    scope: Scope | None = None
    plugin: Plugin | None = None
    memory: str | None = None
    hooks: tuple[Hook, ...] = ()
    lacks_tools: bool = False

    @property
    def path(self) -> str | None:
        return self.definition.path if self.definition else None


BUILT_IN = (
    Agent("general-purpose"),
    Agent("claude"),
    Agent("Explore", _READ_ONLY, gets_instructions=False),
    Agent("Plan", _READ_ONLY, gets_instructions=False),
    Agent("statusline-setup", frozenset({"Read", "Edit"})),
)


def discover(
    world: World, plugins: Iterable[Plugin], decisions: list[Decision]
) -> tuple[tuple[Agent, ...], tuple[Agent, ...]]:
    """The winner for each name (agent-name-clash), and all agents as they are found."""
    folders: dict[str, list[list[Agent]]] = {"managed": [], "user": [], "added": [], "project": []}
    roots = list(definitions.roots(world, "agents", decisions))
    usual = {root.folder for root in roots if not root.added}
    for root in roots:
        if not (root.added and root.folder in usual):
            folders["added" if root.added else root.scope].append(list(_in_folder(world, root, decisions)))
    # Within one folder the later file wins, and so does the later added folder (agent-clash-of-added-folders).
    ranked = (folders["managed"], folders["user"], [*folders["project"], *reversed(folders["added"])])
    managed, user, project = ([agent for one in some for agent in reversed(one)] for some in ranked)
    of_plugins = [agent for plugin in plugins if not world.setup.bare for agent in _of_plugin(world, plugin, decisions)]
    winners: dict[str, Agent] = {}
    for agent in (*managed, *_given(world, decisions), *project, *user, *of_plugins):
        winner = winners.setdefault(agent.name, agent)
        if winner.path != agent.path:
            decisions.append(Decision(agent.path or "", Reason.SHADOWED, OtherFile(winner.path or "")))
    of_files = {agent.path: agent for some in folders.values() for one in some for agent in one}.values()
    given = (agent for agent in winners.values() if agent.path == FLAG)
    removed = ("Explore", "Plan") if world.setup.explore_and_plan_off else ()  # language
    built_in = [agent for agent in BUILT_IN if agent.name not in removed]
    return (
        (*_by_name(winners.values()), *(agent for agent in built_in if agent.name not in winners)),
        (*built_in, *_by_name((*of_plugins, *of_files, *given))),
    )


def _by_name(agents: Iterable[Agent]) -> list[Agent]:
    return sorted(agents, key=lambda agent: agent.name.lower())


def _in_folder(world: World, root: definitions.Root, decisions: list[Decision]) -> Iterator[Agent]:
    # A project's hooks need trust, which an added folder lacks (agent-hooks-when-trusted).
    may_hook = root.scope != "project" or (world.setup.is_trusted and not root.added)
    for path in definitions.markdown_files(world.fs, root.folder):
        definition = definitions.read(world, path, decisions)
        if definition and _is_sound(definition, decisions):
            yield _agent(world, definition.text("name"), definition, root.scope, decisions, may_hook=may_hook)


def named(agents: Iterable[Agent], name: str) -> Agent | None:
    """An exact name wins; otherwise letter case and separators do not count."""
    alike = [agent for agent in agents if _loosely(agent.name) == _loosely(name)]
    return next((agent for agent in alike if agent.name == name), alike[0] if len(alike) == 1 else None)


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _is_sound(definition: Definition, decisions: list[Decision]) -> bool:
    name, description = definition.values.get("name"), definition.values.get("description")
    if definition.frontmatter.status == "broken":
        problem = "its frontmatter is not valid YAML"
    elif not (name and isinstance(name, str) and description and isinstance(description, str)):
        problem = "an agent needs a `name` and a `description` in its frontmatter"
    elif ":" in name or name.startswith("-"):
        problem = "an agent's `name` cannot hold `:` or start with `-`"
    else:
        return True
    decisions.append(malformed(definition.path, problem))
    return False


def _given(world: World, decisions: list[Decision]) -> Iterator[Agent]:
    text = world.setup.launch.arguments.last(FLAG)
    if text is None or world.setup.safe_mode:
        return
    try:
        given = json_files.parse_object(text)
    except json_files.InvalidJson as problem:
        decisions.append(malformed(FLAG, str(problem)))
        return
    keys = ("description", "prompt")
    if not all(isinstance(json_files.dig(values, key), str) for values in given.values() for key in keys):
        decisions.append(malformed(FLAG, "each agent needs a `description` and a `prompt`"))
        return
    for name, values in given.items():
        yield _agent(world, name, Definition(FLAG, Frontmatter("valid", values), values["prompt"]), None, decisions)


def _of_plugin(world: World, plugin: Plugin, decisions: list[Decision]) -> Iterator[Agent]:
    for place in plugin.places("agents", "agents", replaces=True):
        for path in definitions.markdown_files(world.fs, place):
            if definition := definitions.read(world, path, decisions):
                *folders, file = (paths.relative(path, place) or paths.name(path)).split("/")
                name = ":".join([plugin.name, *folders, definition.text("name") or file.removesuffix(".md")])
                yield _agent(world, name, definition, None, decisions, plugin, may_hook=False)  # hook-in-frontmatter


def _agent(
    world: World,
    name: str,
    definition: Definition,
    scope: Scope | None,
    decisions: list[Decision],
    plugin: Plugin | None = None,
    *,
    may_hook: bool = True,
) -> Agent:
    memory = definition.text("memory") if definition.text("memory") in ("user", "project", "local") else None
    listed = definition.names("tools")
    tools = TOOLS if "tools" not in definition.values or "*" in listed else _tools(listed)
    for_memory = _MEMORY_TOOLS if memory and not world.setup.memory_off else frozenset()  # agent-memory-off-no-tools
    return Agent(
        name,
        (tools | for_memory) - _tools(definition.names("disallowedTools")),
        definition=definition,
        description=trim(definition.text("description").replace("\\n", "\n")),
        scope=scope,
        plugin=plugin,
        memory=memory,
        hooks=hook_files.in_frontmatter(world.setup, definition, scope, None, decisions) if may_hook else (),
        lacks_tools=not (tools or for_memory or _OTHER_TOOLS.intersection(listed)),
    )


def _tools(listed: Iterable[str]) -> frozenset[str]:
    names = {"mcp" if name.startswith("mcp__") else name.partition("(")[0] for name in listed}
    return frozenset(tool for tool in TOOLS if not names.isdisjoint(permissions.spellings(tool)))
