"""The settings that keep an MCP server out. Addresses are matched as the vendor's docs say; that is not recorded."""

import re
from collections.abc import Callable, Collection, Iterator

from ctxsim.engine.config.json_files import Json, dig
from ctxsim.engine.config.permissions import wildcard_matches
from ctxsim.engine.config.settings import Setting, Source
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Switch

_ALLOWED, _DENIED = "allowedMcpServers", "deniedMcpServers"
_REFERENCE = re.compile(r"\$\{(\w+)(?::-([^{}]*))?\}")
_ADDRESS = re.compile(r"(?:([^/]*)://)?([^/]*)(.*)", re.DOTALL)


def refusal(setup: Setup, name: str, server: Json) -> Switch | None:
    """Return the list that keeps a server out, if one does (mcp-denied, mcp-allowed, mcp-allowed-managed-only)."""
    for setting, entry in _entries(setup, _DENIED):
        if dig(entry, "serverName") == name or _has_same_target(setup, entry, server):
            return Switch(_DENIED, (setting.place,))
    is_locked = setup.settings.value("allowManagedMcpServersOnly", sources=["managed"]) is True
    sources: list[Source] | None = ["managed"] if is_locked else None
    highest = setup.settings.highest(_ALLOWED, sources=sources)
    if highest is None:
        return None
    allowed = [entry for _, entry in _entries(setup, _ALLOWED, sources)]
    stricter = "serverCommand" if dig(server, "command") else "serverUrl"
    if any(dig(entry, stricter) for entry in allowed):
        is_allowed = any(_has_same_target(setup, entry, server) for entry in allowed)
    else:
        is_allowed = any(dig(entry, "serverName") == name for entry in allowed)
    return None if is_allowed else Switch(_ALLOWED, (highest.place,))


def _entries(setup: Setup, key: str, sources: Collection[Source] | None = None) -> Iterator[tuple[Setting, Json]]:
    for setting in setup.settings.each(key, sources=sources):
        yield from ((setting, entry) for entry in (setting.value if isinstance(setting.value, list) else ()))


def _has_same_target(setup: Setup, entry: Json, server: Json) -> bool:
    """Return whether an entry names the server's command or address. An entry sees no variable of a project's."""

    def of_entry(name: str) -> str:
        managed = setup.settings.value("env", name, sources=["managed"])
        return managed if isinstance(managed, str) else at_launch(name)

    def at_launch(name: str) -> str:
        return setup.launch.env.get(name, setup.launch.home if name == "HOME" else "")

    def of_server(name: str) -> str:
        return setup.variable(name) or at_launch(name)

    words, pattern = dig(entry, "serverCommand"), dig(entry, "serverUrl")
    command, arguments, address = dig(server, "command"), dig(server, "args"), dig(server, "url")
    if command and isinstance(words, list):
        started = [command, *(arguments if isinstance(arguments, list) else ())]
        return [_expanded(word, of_entry) for word in words] == [_expanded(word, of_server) for word in started]
    return bool(pattern and address) and _covers(_expanded(pattern, of_entry), _expanded(address, of_server))


def _expanded(word: Json, variable: Callable[[str], str]) -> str:
    return _REFERENCE.sub(lambda found: variable(found[1]) or (found[0] if found[2] is None else found[2]), str(word))


def _covers(pattern: str, address: str) -> bool:
    """A pattern without a path covers every path."""
    (scheme, host, path), given = _parts(pattern), _parts(address)
    return all(map(wildcard_matches, (scheme or "*", host, path or "*"), (*given[:2], given[2] or "/")))


def _parts(address: str) -> tuple[str, str, str]:
    found = _ADDRESS.fullmatch(address)
    scheme, host, path = found.groups("") if found else ("", "", "")
    return scheme.lower(), re.sub(r"\.(?=:|\Z)", "", host.lower()), path
