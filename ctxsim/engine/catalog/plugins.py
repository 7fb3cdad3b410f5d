"""Which plugins load, and from where."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.catalog.definitions import malformed
from ctxsim.engine.config import hook_shapes, json_files
from ctxsim.engine.config.json_files import InvalidJson, Json, dig
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.details import OtherFile
from ctxsim.engine.world import World

_MANIFEST = ".claude-plugin/plugin.json"
_PATH_KEYS = ("agents", "commands", "hooks", "outputStyles", "skills")


@dataclass(eq=False, repr=False)
class Plugin:
    """A plugin that is enabled and installed."""

    name: str
    root: str
    manifest: Mapping[str, Json]
    hooks: tuple[tuple[str, hook_shapes.Table], ...]
    """Its sound hooks, by the file that holds them."""

    def places(self, key: str, default: str, *, replaces: bool) -> list[str]:
        """Where its parts of one kind lie (plugin-manifest-paths)."""
        named = _named(self.root, self.manifest, key)
        return list(dict.fromkeys(named if named and replaces else [paths.join(self.root, default), *named]))


def discover(world: World, decisions: list[Decision]) -> list[Plugin]:
    setup = world.setup
    given = (paths.join(setup.cwd, folder) for folder in setup.launch.arguments.all("--plugin-dir"))
    found: dict[str, Plugin] = {}
    for root, name in (*((root, paths.name(root)) for root in given), *_enabled(world, decisions)):
        if setup.safe_mode:
            decisions.append(setup.safe_mode.skips(root))
        elif not world.fs.is_folder(root):
            decisions.append(malformed(root, "a plugin must be a folder"))
        elif plugin := _load(world, root, name, decisions):
            winner = found.setdefault(plugin.name, plugin)
            if winner.root != root:
                decisions.append(Decision(root, Reason.SHADOWED, OtherFile(winner.root)))
    return list(found.values())


def _enabled(world: World, decisions: list[Decision]) -> Iterator[tuple[str, str]]:
    settings = world.setup.settings
    for key in {key: None for setting in settings.each("enabledPlugins") for key in setting.value}:
        setting = settings.highest("enabledPlugins", key)
        if setting is None:
            continue
        if setting.value is False:
            decisions.append(Switch("enabledPlugins", (setting.place,)).skips(key))
        elif root := _installed_at(world, key):
            yield root, key.partition("@")[0]
        elif off := world.setup.scope_off("managed"):
            decisions.append(off.skips(key))
        else:
            decisions.append(Decision(key, Reason.NOT_INSTALLED, None, (setting.place,)))


def _installed_at(world: World, key: str) -> str | None:
    def load(folder: str, name: str) -> Json:
        return json_files.object_or_empty(world.fs.text(paths.join(folder, name)))

    name, _, market = key.partition("@")
    store = paths.child(world.setup.config_dir, "plugins")
    known = dig(load(store, "known_marketplaces.json"), market)
    location = dig(known, "installLocation")
    if not isinstance(location, str):
        return None
    offered = _list(dig(load(location, ".claude-plugin/marketplace.json"), "plugins"))
    entry = next((entry for entry in offered if dig(entry, "name") == name), None)
    if entry is None:
        return None
    if dig(known, "source", "source") == "directory" and isinstance(entry.get("source"), str):
        return paths.join(store, location, entry["source"])
    installs = (dig(one, "installPath") for one in _list(dig(load(store, "installed_plugins.json"), "plugins", key)))
    return next((paths.join(store, path) for path in installs if isinstance(path, str)), None)


def _load(world: World, root: str, default_name: str, decisions: list[Decision]) -> Plugin | None:
    path = paths.join(root, _MANIFEST)
    text = world.fs.text(path)
    try:
        manifest = {"name": default_name} if text is None else json_files.parse_object(text)
    except InvalidJson as problem:
        decisions.append(malformed(path, f"{problem}, so the plugin does not load", Place(path, problem.line)))
        return None
    if fault := _manifest_fault(manifest):
        decisions.append(malformed(path, f"{fault}, so the plugin does not load"))
        return None
    hooks = _hooks(world, root, manifest, decisions)
    return None if hooks is None else Plugin(manifest["name"], root, manifest, hooks)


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


def _hooks(
    world: World, root: str, manifest: Mapping[str, Json], decisions: list[Decision]
) -> tuple[tuple[str, hook_shapes.Table], ...] | None:
    """None if a fault keeps the whole plugin from loading."""
    given: list[tuple[str, Json]] = []
    for path in dict.fromkeys([paths.join(root, "hooks/hooks.json"), *_named(root, manifest, "hooks")]):
        if (text := world.fs.text(path)) is not None:
            try:
                given.append((path, json_files.parse_object(text).get("hooks", {})))
            except InvalidJson as problem:
                decisions.append(malformed(path, str(problem), Place(path, problem.line)))
    inline = manifest.get("hooks")
    given += ((paths.join(root, _MANIFEST), one) for one in _list(inline) or [inline] if isinstance(one, dict))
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


def _named(root: str, manifest: Mapping[str, Json], key: str) -> list[str]:
    return [paths.join(root, path) for path in _strings(manifest.get(key))]


def _strings(value: Json) -> list[str]:
    return [one for one in _list(value) or [value] if isinstance(one, str)]


def _list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []
