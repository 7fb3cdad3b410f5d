"""Where plugins come from: `--plugin-dir`, marketplaces, and the skills folders."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from ctxsim import paths
from ctxsim.engine.catalog import policy
from ctxsim.engine.catalog.definitions import malformed
from ctxsim.engine.config import json_files
from ctxsim.engine.config.json_files import Json, dig
from ctxsim.engine.config.settings import Layer, Settings, Source, read_layer
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.world import World
from ctxsim.fs.interface import FileSystem

MANIFEST = ".claude-plugin/plugin.json"
_SKILLS_FOLDER = "@skills-dir"
_PARTS = (".claude-plugin", "agents", "commands", "hooks", "output-styles", "skills")
_ADDED_SETTINGS: Mapping[Source, str] = {"project": "settings.json", "local": "settings.local.json"}
_LEFT_BY_MACOS = ("__MACOSX", ".DS_Store")


class PluginSource(NamedTuple):
    root: str
    name: str
    """A manifest's own name wins over it."""
    entry: Mapping[str, Json] = MappingProxyType({})
    """What its marketplace says of it."""
    entry_path: str = ""
    is_in_skills_folder: bool = False
    is_managed: bool = False
    """Managed settings turn it on, so its hooks count as managed ones (plugin-of-policy-keeps-hooks)."""

    @property
    def entry_label(self) -> str:
        """The path of a decision about its entry."""
        return f"{self.entry_path}#{self.name}"


def find(world: World, decisions: list[Decision]) -> Iterator[PluginSource]:
    """Yield them in the order of precedence (plugin-in-project-skills-folder)."""
    yield from _given(world, decisions)
    yield from _enabled(world, decisions)
    yield from _in_skills_folders(world, decisions)


def with_zips(world: World) -> World:
    """Return `world` with the content of each `--plugin-dir NAME.zip` in the folder `NAME.zip!`."""
    setup, fs = world.setup, world.fs
    zips = {_inside(fs, path): path for path in _given_paths(setup) if _is_zip(fs, path)}
    if not zips:
        return world
    from ctxsim.fs.archives import WithArchives  # `zipfile` is slow to import

    return World(setup, fs.with_base(WithArchives(fs, zips)))


def turned_off(world: World, folder: str) -> Switch | None:
    """Return what turns off the plugin in `skills/NAME`, and its SKILL.md with it (plugin-skills-folder-allowed)."""
    name = _load(world, folder, MANIFEST).get("name")
    setting = world.setup.settings.highest("enabledPlugins", name + _SKILLS_FOLDER) if isinstance(name, str) else None
    return Switch("enabledPlugins", (setting.place,)) if setting and setting.value is False else None


def _given_paths(setup: Setup) -> Iterator[str]:
    return map(setup.resolve, setup.launch.arguments.all("--plugin-dir"))


def _is_zip(fs: FileSystem, path: str) -> bool:
    return paths.extension(path) == ".zip" and fs.is_file(path)


def _inside(fs: FileSystem, archive: str) -> str:
    return f"{fs.in_real_folder(archive)}!"


def _given(world: World, decisions: list[Decision]) -> Iterator[PluginSource]:
    fs = world.fs
    for path in _given_paths(world.setup):
        if not _is_zip(fs, path):
            yield PluginSource(path, paths.name(path))
        elif fs.is_folder(top := _inside(fs, path)):
            # One folder around the plugin does not count (plugin-zip, plugin-zip-one-folder).
            names = [name for name in fs.names(top) if name not in _LEFT_BY_MACOS]
            is_wrapped = len(names) == 1 and names[0] not in _PARTS and fs.is_folder(paths.child(top, names[0]))
            yield PluginSource(paths.child(top, names[0]) if is_wrapped else top, paths.name(path)[: -len(".zip")])
        else:
            decisions.append(malformed(path, "it is not a zip file that can be unpacked"))


def _enabled(world: World, decisions: list[Decision]) -> Iterator[PluginSource]:
    settings = Settings((*_layers_of_added_folders(world), *world.setup.settings.layers))
    for key in {key: None for setting in settings.each("enabledPlugins") for key in setting.value}:
        setting = settings.highest("enabledPlugins", key)
        if setting is None or key.endswith(_SKILLS_FOLDER):
            continue
        if setting.value is False:
            decisions.append(Switch("enabledPlugins", (setting.place,)).skips(key))
        elif source := _installed(world, key):
            yield source._replace(is_managed=setting.layer.source == "managed")
        elif off := world.setup.scope_off("managed"):
            decisions.append(off.skips(key))
        else:
            decisions.append(Decision(key, Reason.NOT_INSTALLED, None, (setting.place,)))


def _layers_of_added_folders(world: World) -> Iterator[Layer]:
    """Their settings can turn a plugin on, unless any other settings say otherwise (plugin-enabled-by-added-folder)."""
    for folder in world.setup.added_folders:
        for source, name in _ADDED_SETTINGS.items():
            path = paths.join(folder, ".claude", name)
            is_off = world.client.added_settings_follow_sources and world.setup.scope_off(source)
            text = None if is_off else world.fs.text(path)
            if text and (layer := read_layer(world.client, source, path, text, [])):
                yield layer


def _installed(world: World, key: str) -> PluginSource | None:
    name, _, market = key.partition("@")
    store = _store(world.setup)
    known = dig(_load(world, store, "known_marketplaces.json"), market)
    location = dig(known, "installLocation")
    if not isinstance(location, str):
        return None
    location = world.setup.resolve(location, store)
    listing = paths.join(location, ".claude-plugin/marketplace.json")
    entry = next((entry for entry in as_list(_load(world, listing).get("plugins")) if dig(entry, "name") == name), None)
    if entry is None:
        return None
    if dig(known, "source", "source") == "directory" and isinstance(entry.get("source"), str):
        return PluginSource(world.setup.resolve(entry["source"], location), name, entry, listing)
    for install in as_list(dig(_load(world, store, "installed_plugins.json"), "plugins", key)):
        if isinstance(path := dig(install, "installPath"), str):
            return PluginSource(world.setup.resolve(path, store), name, entry, listing)
    return None


def _store(setup: Setup) -> str:
    """A project's settings cannot move it (skill-shell-disabled)."""
    variable = "CLAUDE_CODE_PLUGIN_CACHE_DIR"
    setting = setup.settings.highest("env", variable, sources=("user", "flag", "managed"))
    moved = str(setting.value) if setting else setup.launch.variable(variable)
    return setup.locate(moved) if moved else paths.child(setup.config_dir, "plugins")


def _in_skills_folders(world: World, decisions: list[Decision]) -> Iterator[PluginSource]:
    """Only the user's and the launch folder's count (plugin-in-skills-folder, plugin-in-project-skills-folder)."""
    setup = world.setup
    folders = {paths.join(setup.config_dir, "skills"): "user"}
    folders.setdefault(paths.join(setup.cwd, ".claude/skills"), "project")
    for folder, scope in folders.items():
        for name in world.fs.names(folder):
            root = paths.child(folder, name)
            if not world.fs.is_file(paths.join(root, MANIFEST)):
                continue
            if off := _kept_out(world, root, scope):
                decisions.append(off.skips(paths.join(root, MANIFEST)))
            else:
                yield PluginSource(root, name, is_in_skills_folder=True)


def _kept_out(world: World, root: str, scope: str) -> Switch | None:
    setup, manifest = world.setup, _load(world, root, MANIFEST)
    if (
        off := setup.scope_off(scope)
        or setup.bare
        or policy.skills_folder_plugins_off(setup)
        or turned_off(world, root)
    ):
        return off
    if scope == "project" and not setup.is_trusted:
        return Switch("the lack of trust in the project")
    is_enabled = setup.settings.value("enabledPlugins", f"{manifest.get('name')}{_SKILLS_FOLDER}")
    if manifest.get("defaultEnabled") is False and not is_enabled:
        return Switch("defaultEnabled", (Place(paths.join(root, MANIFEST)),))
    return None


def _load(world: World, *parts: str) -> Mapping[str, Json]:
    return json_files.object_or_empty(world.fs.text(paths.join(*parts)))


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []
