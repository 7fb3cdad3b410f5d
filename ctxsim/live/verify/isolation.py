"""A launch that loads what the user's own would, but runs no command and writes only into a scratch folder."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ctxsim import paths
from ctxsim.engine.config import arguments, json_files
from ctxsim.engine.config.json_files import Json
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.settings import Layer, Settings
from ctxsim.engine.config.setup import configure
from ctxsim.engine.instructions import agents_md, memory, places
from ctxsim.engine.instructions.loader import Loader
from ctxsim.engine.world import World
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.live import scripted_api
from ctxsim.live.verify import guard, safeguards

SWITCHES = (
    "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_PROJECT_DIR_NAME",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SIMPLE",
)
"""The variables that affect loading. No other one of the user's reaches Claude Code."""

_NEVER_COPIED = (".credentials.json", ".claude.json", "history.jsonl")
_APPROVAL = "hasClaudeMdExternalIncludesApproved"


@dataclass(frozen=True)
class IsolatedLaunch:
    launch: Launch
    """What to simulate: Claude Code gets just its environment and `words`."""
    words: Sequence[str]
    originals: Mapping[str, str]
    """For each folder of copies, innermost first, the folder that it stands for."""

    def original(self, path: str) -> str:
        for copy, folder in self.originals.items():
            if paths.is_within(path, copy):
                return paths.join(folder, paths.relative(path, copy))
        return path


def environment(launch: Launch, scratch: Path, port: int) -> dict[str, str]:
    """Return the variables for Claude Code. Of the user's own, only PATH and `SWITCHES` are passed on."""
    for name in ("config", "tmp"):
        (scratch / name).mkdir(exist_ok=True)
    return {
        **{name: launch.env[name] for name in ("PATH", *SWITCHES) if name in launch.env},
        "HOME": launch.home,
        "CLAUDE_CONFIG_DIR": str(scratch / "config"),
        **dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME", "XDG_STATE_HOME"), str(scratch / "tmp")),
        **safeguards.VARIABLES,
        **scripted_api.variables(port),
    }


def isolate(world: World, layers: Sequence[Layer], scratch: Path, port: int) -> IsolatedLaunch:
    """Fill `scratch`, which must be a real path, with copies of the user's files."""
    setup = world.setup
    env = environment(setup.launch, scratch, port)
    settings = {**_given_settings(setup.settings), **safeguards.SETTINGS}
    # A variable that a settings file sets is set back, since it could redirect requests or load code into git.
    named = {name: "" for layer in layers for name in guard.variables(layer) if name not in SWITCHES}
    settings["env"] |= named | {name: value for name, value in env.items() if name not in SWITCHES}
    if any("autoMemoryDirectory" in layer.values for layer in layers):
        settings["autoMemoryDirectory"] = str(scratch / "memory")
    (scratch / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    words = [*_passed_words(setup.launch), *safeguards.FLAGS, "--settings", str(scratch / "settings.json")]
    launch = replace(setup.launch, env=env, arguments=arguments.parse(words), approve_imports=False)
    try:
        _copy_user_files(world, scratch / "config")
        _copy_user_settings(layers, scratch / "config/settings.json")
        state = {"projects": {setup.project_root: {_APPROVAL: setup.imports_approved}}}
        (scratch / "config/.claude.json").write_text(json.dumps(state), encoding="utf-8")
        moved = memory.folder(configure(launch, Disk(), []))
        if not paths.is_within(moved, str(scratch)):
            raise CtxsimError(f"Claude Code was not launched: it would write into its memory folder, {moved}.")
        _copy_memory(Path(memory.folder(setup)), Path(moved))
    except OSError as error:
        raise CtxsimError(
            f"{error.filename} cannot be copied for Claude Code: {str(error.strerror).lower()}."
        ) from None
    return IsolatedLaunch(launch, words, {moved: memory.folder(setup), env["CLAUDE_CONFIG_DIR"]: setup.config_dir})


def _passed_words(launch: Launch) -> Iterator[str]:
    for flag in filter(launch.arguments.has, guard.PASSED_FLAGS):
        yield from [f"{flag}={value}" for value in launch.arguments.all(flag)] or [flag]
    if launch.model:
        yield f"--model={launch.model}"


def _given_settings(settings: Settings) -> dict[str, Json]:
    """Return what affects loading in the user's own `--settings`, which ours replaces.

    Each value has its type checked, because one of a wrong type would void the file, and the safeguards with it.
    """
    given = Settings(tuple(layer for layer in settings.layers if layer.source == "flag"))
    kept: dict[str, Json] = {"env": {}}

    def keep(keys: Sequence[str], value: Json) -> None:
        inner = kept
        for key in keys[:-1]:
            inner = inner.setdefault(key, {})
        inner[keys[-1]] = value

    for listed in (["claudeMdExcludes"], ["permissions", "deny"], ["permissions", "additionalDirectories"]):
        if strings := [setting.value for setting in given.strings(*listed)]:
            keep(listed, strings)
    plain: list[tuple[type, list[str]]] = [
        (bool, ["autoMemoryEnabled"]),
        (bool, ["enabledPlugins", agents_md.PLUGIN]),
        (str, ["pluginConfigs", agents_md.PLUGIN, "options", "instructionFiles"]),
        *((str, ["env", name]) for name in SWITCHES),
    ]
    for kind, keys in plain:
        if isinstance(value := given.value(*keys), kind):
            keep(keys, value)
    return kept


def _copy_user_files(world: World, config: Path) -> None:
    """Copy CLAUDE.md, the rules, and what they import from the same folder. A link stays a link to the same file."""
    setup = world.setup
    main, rules = places.user_slots(setup)
    loader = Loader(world, [], approved=True)
    found = [*loader.file(main.path, "user"), *loader.rules(rules.path, "user")]
    original = Path(os.path.realpath(setup.config_dir))
    imported = [Path(file.path) for file in found if file.imported_by]
    relative = [
        path.relative_to(folder)
        for path in imported
        for folder in {original, Path(setup.config_dir)}
        if path.is_relative_to(folder) and path.name not in _NEVER_COPIED
    ]
    for name in (Path("CLAUDE.md"), Path("rules"), *relative):
        _copy(original / name, config / name, config)


def _copy(source: Path, target: Path, top: Path) -> None:
    # Nothing may be made through a copied link, which leads back to the user's own files.
    if os.path.lexists(target) or not Path(os.path.realpath(target.parent)).is_relative_to(top):
        return
    if source.is_symlink():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.symlink_to(os.path.realpath(source))
    elif source.is_dir():
        for child in source.iterdir():
            _copy(child, target / child.name, top)
    elif source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


def _copy_user_settings(layers: Sequence[Layer], target: Path) -> None:
    """Copy them without the variables, where keys are kept, and the marketplaces, which Claude Code would fetch."""
    for layer in layers:
        if layer.source == "user" and json_files.object_or_empty(layer.text):
            values = json.loads(layer.text.removeprefix("\ufeff"))
            values.pop("extraKnownMarketplaces", None)
            if isinstance(values.get("env"), dict):
                values["env"] = {name: value for name, value in values["env"].items() if name in SWITCHES}
            target.write_text(json.dumps(values), encoding="utf-8")


def _copy_memory(folder: Path, copy: Path) -> None:
    """Copy the index, or else the topic files that may give one. Make no link, since Claude Code writes here."""
    index = folder / "MEMORY.md"
    topics = (path for path in folder.rglob("*.md") if not path.is_symlink())
    for source in filter(Path.is_file, [index] if os.path.lexists(index) else topics):
        target = copy / source.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)
