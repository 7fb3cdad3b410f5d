"""The set-ups that `verify` refuses, since no argument of its own could make them harmless."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ctxsim import paths
from ctxsim.engine import events
from ctxsim.engine.config import json_files
from ctxsim.engine.config.json_files import InvalidJson, Json
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.settings import Layer
from ctxsim.engine.config.setup import OFF, ON, configure
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.event_base import Event
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.live.verify import safeguards
from ctxsim.paths import native

PASSED_FLAGS = ("--add-dir", "--bare", "--disallowedTools", "--model", "--safe-mode", "--setting-sources")

_EVENTS = (events.Read, events.Mention, events.Compact, events.Clear)
_MANAGED_KEYS = {
    **dict.fromkeys(("hooks", "policyHelper", "processWrapper"), "would run"),
    "autoMemoryDirectory": "Claude Code would write into",
    "extraKnownMarketplaces": "Claude Code would fetch",
    "forceLoginGatewayUrl": "could send requests elsewhere",
}
_MANAGED_VARIABLES = re.compile(
    r"_URL$|ENDPOINT|SOCKET|_PROXY$|_(TMP)?DIR$|^(HOME|TMPDIR)$|^(XDG|LD|DYLD)_|WRAPPER$|SHELL_PREFIX$", re.I
)
_PROVIDER = re.compile(r"CLAUDE_CODE_USE_(?!NATIVE_FILE_SEARCH$|POWERSHELL_TOOL$)")
_MAC_PROFILES, _MAC_PROFILE = "/Library/Managed Preferences", "com.anthropic.claudecode.plist"


def check_use(launch: Launch, played: Iterable[Event]) -> None:
    if native.WINDOWS:
        raise CtxsimError("verify needs Linux or macOS; on Windows, run it in WSL.")
    if launch.platform is not launch.host:
        raise CtxsimError(f"verify cannot simulate {launch.platform.title}, since Claude Code runs on this machine.")
    if launch.project_only:
        raise CtxsimError("verify cannot use --project-only, since Claude Code sees every file.")
    if launch.managed_dir != native.managed_dir():
        raise CtxsimError(f"verify cannot use --managed-dir, since Claude Code reads {native.managed_dir()}.")
    allowed = (*PASSED_FLAGS, "--settings")
    for word in (*launch.arguments.ignored, *launch.arguments.given):
        if word not in allowed:
            raise CtxsimError(f"verify does not pass {word} to Claude Code; it passes only {', '.join(allowed)}.")
    for event in played:
        if type(event) not in _EVENTS:
            raise CtxsimError(f"verify plays only read, mention, compact and clear events, so not {event}.")
        if isinstance(event, events.Mention) and '"' in event.path:
            raise CtxsimError(f"A path with a double quote in it cannot be mentioned: {event.path}")


def checked_layers(launch: Launch, fs: FileSystem) -> list[Layer]:
    """Return every settings file as written, if all are safe. Claude Code may obey one that the engine ignores."""
    for folder in (_MAC_PROFILES, *(paths.child(_MAC_PROFILES, name) for name in fs.names(_MAC_PROFILES))):
        if fs.stat(profile := paths.child(folder, _MAC_PROFILE)):
            raise _refusal(f"{profile} holds managed settings that ctxsim cannot check")
    if fs.stat(servers := paths.child(launch.managed_dir, "managed-mcp.json")):
        raise _refusal(f"{servers} names MCP servers, which verify cannot turn off")
    decisions: list[Decision] = []
    layers = [_as_written(layer, fs) for layer in configure(launch, fs, decisions).settings.layers]
    for decision in decisions:
        is_unread = decision.reason in (Reason.INVALID, Reason.MISSING) and fs.stat(decision.path)
        if is_unread and paths.is_within(decision.path, launch.managed_dir):
            raise _refusal(f"the managed settings in {decision.path} cannot be read, and so cannot be checked")
    for layer in layers:
        for key, consequence in _dangers(layer):
            place = layer.place(key)
            where = f"{place.path}:{place.line}" if place.line else place.path
            raise _refusal(f"{where} sets `{key}`, which {consequence}")
    return layers


def variables(layer: Layer) -> Mapping[str, Json]:
    env = layer.values.get("env")
    return env if isinstance(env, dict) else {}


def _as_written(layer: Layer, fs: FileSystem) -> Layer:
    text = layer.text or (paths.is_absolute(layer.path) and fs.text(layer.path)) or ""
    try:
        return Layer(layer.source, layer.path, json_files.parse_object(text), text)
    except InvalidJson:
        return layer


def _dangers(layer: Layer) -> Iterator[tuple[str, str]]:
    for name, value in variables(layer).items():
        if _PROVIDER.match(name) and value and str(value).strip().lower() not in OFF:
            yield name, "selects another provider"
    if layer.source == "managed":
        yield from ((key, consequence) for key, consequence in _MANAGED_KEYS.items() if layer.values.get(key))
        if layer.values.get("forceLoginMethod") == "gateway":
            yield "forceLoginMethod", "selects another provider"
        outranking = [key for key, ours in safeguards.SETTINGS.items() if _overrides(layer.values.get(key), ours)]
        outranking += [name for name, value in variables(layer).items() if _is_unsafe_variable(name, value)]
        yield from ((key, "verify cannot override") for key in outranking)


def _overrides(theirs: Json, ours: Json) -> bool:
    if isinstance(ours, dict):
        return any(_overrides(json_files.dig(theirs, key), value) for key, value in ours.items())
    return theirs is not None and theirs != ours


def _is_unsafe_variable(name: str, value: Json) -> bool:
    if name.upper() == "NO_PROXY":  # of no effect without a proxy
        return False
    if name in safeguards.VARIABLES:
        ours, theirs = safeguards.VARIABLES[name], str(value).removesuffix(".0").lower()
        return theirs != ours and not (ours in ON and theirs in ON)
    # An empty value counts too: it would send Claude Code back to the vendor's API, or to the real config folder.
    return bool(_MANAGED_VARIABLES.search(name))


def _refusal(cause: str) -> CtxsimError:
    return CtxsimError(f"Claude Code was not launched: {cause}.")
