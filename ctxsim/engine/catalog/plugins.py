"""Which plugins load, and which parts each has."""

from collections.abc import Mapping
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.catalog import plugin_sources
from ctxsim.engine.catalog.definitions import malformed
from ctxsim.engine.catalog.plugin_sources import MANIFEST, PluginSource, as_list
from ctxsim.engine.config import hook_shapes, json_files
from ctxsim.engine.config.json_files import InvalidJson, Json, dig
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import OtherFile
from ctxsim.engine.world import World
from ctxsim.paths.syntax import PathSyntax

_PATH_KEYS = ("agents", "commands", "hooks", "outputStyles", "skills")
_HookFiles = tuple[tuple[str, hook_shapes.Table], ...]


@dataclass(eq=False, repr=False)
class Plugin:
    """A plugin that is enabled and installed."""

    name: str
    source: PluginSource
    manifest: Mapping[str, Json]
    hooks: _HookFiles
    """Its sound hooks, by the file that holds them."""
    syntax: PathSyntax

    @property
    def root(self) -> str:
        return self.source.root

    def places(self, key: str, default: str, *, replaces: bool) -> list[str]:
        """Where its parts of one kind lie (plugin-manifest-paths). An entry only adds (plugin-entry-components)."""
        named = self._named(self.manifest, key)
        own = named if named and replaces else [paths.join(self.root, default), *named]
        added = self._named(self.source.entry, key) if key in _PATH_KEYS else []
        return list(dict.fromkeys([*own, *added]))

    def skill_places(self, world: World) -> list[str]:
        """At the top of its marketplace, it has only those that its entry names (plugin-entry-shared-root)."""
        entry = self.source.entry
        named = [place for place in self._named(entry, "skills") if world.fs.is_folder(place)]
        if named and entry.get("source") in ("./", ".") and self.root not in named:
            return list(dict.fromkeys([*self._named(self.manifest, "skills"), *named]))
        return self.places("skills", "skills", replaces=False)

    def _named(self, table: Mapping[str, Json], key: str) -> list[str]:
        return _named(self.syntax, self.root, table, key)

    def main_agent(self, world: World) -> str | None:
        """Return the agent that its own settings choose (plugin-forces-style-and-agent)."""
        in_file = json_files.object_or_empty(world.fs.text(paths.child(self.root, "settings.json")))
        names = (in_file.get("agent"), dig(self.manifest, "settings", "agent"))
        return next((name for name in names if isinstance(name, str)), None)


def discover(world: World, decisions: list[Decision]) -> list[Plugin]:
    setup = world.setup
    found: dict[str, Plugin] = {}
    for source in list(plugin_sources.find(world, decisions)):
        root = source.root
        if setup.safe_mode:
            decisions.append(setup.safe_mode.skips(root))
        elif not world.fs.is_folder(root):
            decisions.append(malformed(root, "a plugin must be a folder or a zip file"))
        elif plugin := _load(world, source, decisions):
            winner = found.setdefault(plugin.name, plugin)
            if winner.root != root:
                decisions.append(Decision(root, Reason.SHADOWED, OtherFile(winner.root)))
    return list(found.values())


def with_hooks_in_safe_mode(world: World) -> list[Plugin]:
    """Return the plugins of which safe mode leaves the hooks, and nothing else (plugin-of-policy-in-safe-mode)."""
    if not world.client.safe_mode_runs_managed_plugins_hooks:
        return []
    managed = (source for source in plugin_sources.find(world, []) if source.is_managed)
    loaded = (_load(world, source, []) for source in managed)
    return [plugin for plugin in loaded if plugin]


def _load(world: World, source: PluginSource, decisions: list[Decision]) -> Plugin | None:
    path = paths.join(source.root, MANIFEST)
    text = world.fs.text(path)
    try:
        # An entry's MCP servers count only where there is no manifest.
        stand_in: dict[str, Json] = {"name": source.name, "mcpServers": source.entry.get("mcpServers")}
        manifest = stand_in if text is None else json_files.parse_object(text)
    except InvalidJson as problem:
        decisions.append(malformed(path, f"{problem}, so the plugin does not load", Place(path, problem.line)))
        return None
    if fault := _manifest_fault(manifest):
        decisions.append(malformed(path, f"{fault}, so the plugin does not load"))
        return None
    if source.entry and (fault := _entry_fault(source.entry, has_manifest=text is not None)):
        place = Place(
            source.entry_path, json_files.line_of(world.fs.text(source.entry_path) or "", "plugins", source.name)
        )
        decisions.append(malformed(source.entry_label, f"{fault}, so the plugin does not load", place))
        return None
    hooks = _hooks(world, source.root, manifest, decisions)
    if hooks is None:
        return None
    hooks = _with_entry(hooks, source, has_manifest=text is not None)
    return Plugin(manifest["name"], source, manifest, hooks, world.setup.launch.syntax)


def _entry_fault(entry: Mapping[str, Json], *, has_manifest: bool) -> str | None:
    """(plugin-entry-components, plugin-entry-details)"""
    if has_manifest and entry.get("strict") is False and any(key in entry for key in _PATH_KEYS):
        return "it has `strict: false` and names parts beside a plugin.json"
    return _manifest_fault(entry)


def _with_entry(hooks: _HookFiles, source: PluginSource, *, has_manifest: bool) -> _HookFiles:
    """An entry's hooks replace the plugin's own: for their events, or without a manifest all (plugin-entry-details)."""
    if not isinstance(source.entry.get("hooks"), dict):
        return hooks
    given = hook_shapes.sort_out(source.entry["hooks"])[0]
    kept = ((path, {event: table[event] for event in table if event not in given}) for path, table in hooks)
    return (*(kept if has_manifest else ()), (source.entry_path, given))


def _manifest_fault(manifest: Mapping[str, Json]) -> str | None:
    name = manifest.get("name")
    if not isinstance(name, str) or not name or " " in name:
        return "it needs a `name` without spaces"
    for key in _PATH_KEYS:
        for path in _strings(manifest.get(key)):
            if not path.startswith("./") and (key, path) != ("skills", "."):
                return f"a path under `{key}` must start with `./`"
            if key == "agents" and not path.endswith(".md"):
                return "`agents` must name `.md` files"
    return None


def _hooks(world: World, root: str, manifest: Mapping[str, Json], decisions: list[Decision]) -> _HookFiles | None:
    """None if a fault keeps the whole plugin from loading."""
    given: list[tuple[str, Json]] = []
    for path in dict.fromkeys(
        [paths.join(root, "hooks/hooks.json"), *_named(world.setup.launch.syntax, root, manifest, "hooks")]
    ):
        if (text := world.fs.text(path)) is not None:
            try:
                given.append((path, json_files.parse_object(text).get("hooks", {})))
            except InvalidJson as problem:
                decisions.append(malformed(path, str(problem), Place(path, problem.line)))
    inline = manifest.get("hooks")
    given += ((paths.join(root, MANIFEST), one) for one in as_list(inline) or [inline] if isinstance(one, dict))
    tables = []
    spares = world.client.spares_sound_hooks
    for path, value in given:
        table, faults = hook_shapes.sort_out(value)
        decisions += (malformed(path, fault.problem) for fault in faults)
        if spares and any(fault.event in ("", *hook_shapes.GUARDS) for fault in faults):
            decisions.append(malformed(root, "its hooks are malformed, so the plugin does not load"))
            return None
        if spares or not faults:
            tables.append((path, table))
    return tuple(tables)


def _named(syntax: PathSyntax, root: str, manifest: Mapping[str, Json], key: str) -> list[str]:
    return [syntax.resolve(path, root) for path in _strings(manifest.get(key))]


def _strings(value: Json) -> list[str]:
    return [one for one in as_list(value) or [value] if isinstance(one, str)]
