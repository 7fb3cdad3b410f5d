"""MCP servers in the configuration. None is started, so only a name is known, and any given or measured size."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ctxsim import paths
from ctxsim.engine.catalog import policy
from ctxsim.engine.catalog.definitions import malformed
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.config import json_files, measured, tool_search
from ctxsim.engine.config.json_files import Json, dig
from ctxsim.engine.decisions import Decision, Place, Reason, Switch, cause_of
from ctxsim.engine.details import Because, Cause, OtherFile
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.world import World

INSTRUCTIONS_STAY = (
    "A deny rule takes away an MCP server's tools, but not the instructions that it may send. Those are not counted."
)
_FLAG = "--mcp-config"
_DISABLED = "disabledMcpServers"
_Source = tuple[str, Scope | None, str, Json]
"""A file, its scope, a prefix for the names in it, and its servers."""


def discover(world: World, plugins: Iterable[Plugin], decisions: list[Decision]) -> tuple[Item, ...]:
    setup = world.setup
    strict = Switch("--strict-mcp-config") if setup.launch.arguments.has("--strict-mcp-config") else None
    rejected = {setting.value: setting for setting in setup.settings.strings("disabledMcpjsonServers")}
    stored = {} if setup.launch.project_only else json_files.object_or_empty(world.fs.text(setup.state_file))
    disabled = dig(stored, "projects", setup.project_key, _DISABLED)
    winners: dict[str, tuple[str, Scope | None, bool, Json]] = {}
    for path, scope, prefix, servers in _sources(world, stored, plugins, decisions):
        is_given = scope is None and not prefix
        off = (None if is_given else strict or setup.early_bare) or setup.safe_mode  # mcp-config-in-safe-mode
        off = off or (policy.lock(setup, "mcp") if scope in ("user", "project", "local") else None)
        for key, server in servers.items() if isinstance(servers, dict) else ():
            name = prefix + key
            if off or (scope == "project" and name in rejected):
                decisions.append(
                    (off or Switch("disabledMcpjsonServers", (rejected[name].place,))).skips(f"{path}#{name}")
                )
            else:
                winners.setdefault(name, (path, scope, bool(prefix), server))
    # A server that is kept out from here on does not give way to another of its name (mcp-denied).
    found: list[Item] = []
    targets: dict[str, str] = {}
    for name, (path, scope, is_plugins, server) in winners.items():
        from ctxsim.engine.catalog import mcp_policy

        subject, target = f"{path}#{name}", repr([dig(server, key) or None for key in ("command", "args", "url")])
        if isinstance(disabled, list) and name in disabled:
            decisions.append(Switch(_DISABLED, (Place(setup.state_file),)).skips(subject))
        elif refusal := mcp_policy.refusal(setup, name, server):
            decisions.append(refusal.skips(subject))
        elif is_plugins and target in targets:
            decisions.append(Decision(subject, Reason.SHADOWED, OtherFile(targets[target])))
        elif denied := world.denials.of_server(name, subject):
            decisions.append(denied)
        else:
            targets.setdefault(target, path)
            found.append(_item(world, path, scope, name, server, decisions))
    return tuple(found)


def notes(servers: Sequence[Item], decisions: Iterable[Decision]) -> Iterator[str]:
    """`decisions` are those of finding the catalog, where a deny rule can refuse only a server."""
    if any(decision.reason is Reason.DENIED for decision in decisions):
        yield INSTRUCTIONS_STAY
    if not all(server.size_known for server in servers):
        yield measured.UNKNOWN
    given = (server for server in servers if server.tokens and not server.measured)
    if names := [server.name or "" for server in given if is_deferred(server)]:
        yield (
            f"Until the model searches for the tools of {', '.join(names)}, only their names are in context. "
            "The size that you gave is counted in full."
        )


def is_deferred(server: Item) -> bool:
    """Return whether the definitions of its tools wait for a search."""
    return server.decision is not None and cause_of(server.decision) is Cause.SERVER_TOOL_NAMES


def _item(world: World, path: str, scope: Scope | None, name: str, server: Json, decisions: list[Decision]) -> Item:
    waits = dig(server, "alwaysLoad") is not True and tool_search.is_on(world.setup, world.denials)
    assumed = world.setup.launch.assumed
    tokens = assumed.mcp_tokens.get(name, assumed.measured.mcp_servers.get(name))
    is_measured = tokens is not None and name not in assumed.mcp_tokens
    details = Because(Cause.SERVER_TOOL_NAMES if waits else Cause.SERVER_TOOLS, name)
    decisions.append(decision := Decision(path, Reason.SYSTEM_PROMPT, details, tokens=tokens or 0))
    return world.item_for(
        decision,
        "mcp_server",
        None,
        tokens=tokens or 0,
        size_known=tokens is not None,
        measured=is_measured,
        scope=scope,
        name=name,
    )


def _sources(
    world: World, stored: Mapping[str, Json], plugins: Iterable[Plugin], decisions: list[Decision]
) -> Iterator[_Source]:
    """In the order of precedence."""

    def load(path: str, text: str | None = None) -> Json:
        try:
            written = text or world.fs.text(path)
            return json_files.parse_object(written) if written else {}
        except json_files.InvalidJson as problem:
            decisions.append(malformed(path, str(problem), Place(path, problem.line)))
            return {}

    setup = world.setup
    managed = paths.child(setup.launch.managed_dir, "managed-mcp.json")
    if not setup.scope_off("managed") and world.fs.is_file(managed):
        yield managed, "managed", "", load(managed).get("mcpServers")
        return
    for given in setup.launch.arguments.all(_FLAG):
        path, text = (_FLAG, given) if given.lstrip().startswith("{") else (setup.resolve(given), None)
        yield path, None, "", load(path, text).get("mcpServers")
    if not setup.scope_off("local"):
        yield setup.state_file, "local", "", dig(stored, "projects", setup.project_key, "mcpServers")
    for folder in () if setup.scope_off("project") else reversed(setup.ancestors):
        yield paths.child(folder, ".mcp.json"), "project", "", load(paths.child(folder, ".mcp.json")).get("mcpServers")
    if not setup.scope_off("user"):
        yield setup.state_file, "user", "", stored.get("mcpServers")
    for plugin in plugins:
        prefix = f"plugin:{plugin.name}:"
        for path in plugin.places("mcpServers", ".mcp.json", replaces=False):
            servers = load(path)
            yield path, None, prefix, servers.get("mcpServers", servers)
        yield plugin.root, None, prefix, plugin.manifest.get("mcpServers")
