"""The settings whose wrong type voids a file (settings-wrong-type). Claude Code knows more than are recorded."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ctxsim.engine.config import hook_shapes, json_files
from ctxsim.engine.config.json_files import Json
from ctxsim.engine.tables.clients import Client

_MODES = ("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")
_OVERRIDES = ("on", "name-only", "user-invocable-only", "off")


class Fault(NamedTuple):
    keys: tuple[str, ...]
    problem: str
    voids: bool


def _is(kind: type) -> Callable[[Json], bool]:
    return lambda value: isinstance(value, kind)


def _object_of(fits: Callable[[Json], bool]) -> Callable[[Json], bool]:
    return lambda value: isinstance(value, dict) and all(map(fits, value.values()))


def _is_strings(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


_TYPES: tuple[tuple[str, Callable[[Json], bool], str], ...] = (
    ("a string", _is(str), "$schema agent apiKeyHelper autoMemoryDirectory claudeMd language model outputStyle"),
    (
        "true or false",
        _is(bool),
        """allowManagedHooksOnly alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks
        disableBundledSkills enableAllProjectMcpServers includeCoAuthoredBy respectGitignore""",
    ),
    ("an object", _is(dict), "attribution env permissions pluginConfigs sandbox statusLine"),
    ("a list", _is(list), "permissions.allow permissions.deny"),
    ("a list of strings", _is_strings, "claudeMdExcludes permissions.additionalDirectories"),
    (
        "a whole number above 0",
        lambda value: isinstance(value, float) and value.is_integer() and value > 0,
        "cleanupPeriodDays skillListingMaxDescChars",
    ),
    (
        "a number above 0 and at most 1",
        lambda value: isinstance(value, float) and 0 < value <= 1,
        "skillListingBudgetFraction",
    ),
    ("an object of true and false", _object_of(lambda value: isinstance(value, bool | list)), "enabledPlugins"),
    (f"an object of {', '.join(_OVERRIDES)}", _object_of(lambda value: value in _OVERRIDES), "skillOverrides"),
    (f"one of {', '.join(_MODES)}", lambda value: value in _MODES, "permissions.defaultMode"),
)


def faults(client: Client, values: Mapping[str, Json]) -> Iterator[Fault]:
    for expected, fits, names in _TYPES:
        for name in names.split():
            *above, key = name.split(".")
            holder = json_files.dig(values, *above)
            if isinstance(holder, Mapping) and key in holder and not fits(holder[key]):
                yield Fault((*above, key), f"`{name}` must be {expected}", voids=True)
    for fault in hook_shapes.sort_out(values.get("hooks", {}))[1]:
        voids = fault.event in hook_shapes.GUARDS if client.spares_sound_hooks else fault.in_entry
        yield Fault(("hooks", fault.event), fault.problem, voids)
