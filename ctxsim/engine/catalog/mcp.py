"""MCP servers in the configuration. None is started, so only a name is known, and a size if the user gives one."""

from collections.abc import Iterable, Iterator

from ctxsim import paths
from ctxsim.engine.catalog import policy
from ctxsim.engine.catalog.definitions import malformed
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.config import json_files
from ctxsim.engine.config.json_files import Json, dig
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.world import World

UNKNOWN = "MCP servers are never started. To count one, give its size: --mcp-tokens NAME=N."
_FLAG = "--mcp-config"
_Source = tuple[str, Scope | None, str, Json]
"""A file, its scope, a prefix for the names in it, and its servers."""


def discover(world: World, plugins: Iterable[Plugin], decisions: list[Decision]) -> tuple[Item, ...]:
    setup = world.setup
    strict = Switch("--strict-mcp-config") if setup.launch.arguments.has("--strict-mcp-config") else None
    disabled = {setting.value: setting for setting in setup.settings.strings("disabledMcpjsonServers")}
    found: dict[str, Item] = {}
    for path, scope, prefix, servers in _sources(world, plugins, decisions):
        off = None if scope is None and not prefix else strict or setup.bare or setup.safe_mode
        off = off or (policy.lock(setup, "mcp") if scope in ("user", "project", "local") else None)
        for name in (prefix + name for name in (servers if isinstance(servers, dict) else ())):
            if off or (scope == "project" and name in disabled):
                decisions.append(
                    (off or Switch("disabledMcpjsonServers", (disabled[name].place,))).skips(f"{path}#{name}")
                )
            elif name not in found:
                tokens = setup.launch.assumed.mcp_tokens.get(name)
                decision = Decision(path, Reason.SYSTEM_PROMPT, Because(Cause.SERVER_TOOLS, name), tokens=tokens or 0)
                decisions.append(decision)
                found[name] = world.item_for(
                    decision,
                    "mcp_server",
                    None,
                    tokens=tokens or 0,
                    size_known=tokens is not None,
                    scope=scope,
                    name=name,
                )
    return tuple(found.values())


def _sources(world: World, plugins: Iterable[Plugin], decisions: list[Decision]) -> Iterator[_Source]:
    """In the order of precedence."""

    def load(path: str, text: str | None = None) -> Json:
        try:
            return json_files.parse_object(text or world.fs.text(path) or "{}")
        except json_files.InvalidJson as problem:
            decisions.append(malformed(path, str(problem), Place(path, problem.line)))
            return {}

    setup = world.setup
    managed = paths.child(setup.launch.managed_dir, "managed-mcp.json")
    if not setup.scope_off("managed") and world.fs.is_file(managed):
        yield managed, "managed", "", load(managed).get("mcpServers")
        return
    for given in setup.launch.arguments.all(_FLAG):
        path, text = (_FLAG, given) if given.lstrip().startswith("{") else (paths.join(setup.cwd, given), None)
        yield path, None, "", load(path, text).get("mcpServers")
    stored = {} if setup.launch.project_only else json_files.object_or_empty(world.fs.text(setup.state_file))
    if not setup.scope_off("local"):
        yield setup.state_file, "local", "", dig(stored, "projects", setup.project_root, "mcpServers")
    for folder in () if setup.scope_off("project") else reversed(paths.lineage(setup.cwd)):
        yield paths.child(folder, ".mcp.json"), "project", "", load(paths.child(folder, ".mcp.json")).get("mcpServers")
    if not setup.scope_off("user"):
        yield setup.state_file, "user", "", stored.get("mcpServers")
    for plugin in plugins:
        prefix = f"plugin:{plugin.name}:"
        for path in plugin.places("mcpServers", ".mcp.json", replaces=False):
            servers = load(path)
            yield path, None, prefix, servers.get("mcpServers", servers)
        yield plugin.root, None, prefix, plugin.manifest.get("mcpServers")
