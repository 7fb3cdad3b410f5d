"""The shares of MCP servers and of Claude Code itself in a real conversation's first request."""

from collections.abc import Callable, Iterator

from ctxsim.engine.catalog import mcp
from ctxsim.engine.config import measured
from ctxsim.engine.context import Context
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State
from ctxsim.transcripts.billing.entries import server_key
from ctxsim.transcripts.measuring.readings import Basis, Reading
from ctxsim.transcripts.measuring.scan import FirstRequest, LogScan, ServerPart


def readings(scan: LogScan, state: State, start_with: Callable[[bool | None], Context]) -> Iterator[Reading]:
    """`start_with` returns the start as the log has it, with tool search on, off, or for None as it is configured."""
    servers, first = state.process.catalog.servers, scan.first
    unlogged = [server for server in servers if _may_have_unlogged_tools(scan, server)]
    in_first = sum(part.tokens for server in servers for part in _parts(scan, server) if part.is_in_first_request)
    is_whole = not (state.setup.launch.project_only or scan.starts_with_image)
    left_over = 0
    if first and is_whole and len(unlogged) == 1:
        left_over = max(0, _unaccounted(first, start_with(scan.has_tool_search)) - in_first)
    for server in servers:
        parts = _parts(scan, server)
        size = sum(part.tokens for part in parts)
        if server in unlogged:
            basis, tokens = (Basis.LEFT_OVER, size + left_over) if left_over else (Basis.TOOLS_NOT_LOGGED, None)
        elif parts:
            basis, tokens = Basis.NAMES_ONLY if scan.tool_names.get(_key(server)) else Basis.LOGGED, size
        else:
            basis, tokens = Basis.NOT_CONNECTED, None
        yield Reading("mcp_server", server.name or "", basis, tokens, path=server.path, scope=server.scope)
    if state.setup.launch.project_only:
        return
    name = measured.overhead_key(state.client.version, state.model.name, state.setup.launch.mode)
    if first is None:
        yield Reading("overhead", name, Basis.NO_USAGE)
    elif not is_whole or (unlogged and not left_over):
        yield Reading("overhead", name, Basis.UNKNOWN_IN_REQUEST)
    else:
        start = start_with(None)
        extra = _unaccounted(first, start) - in_first - left_over
        yield Reading("overhead", name, Basis.BILLED, max(0, start.overhead + extra), recorded=start.overhead)


def _key(server: Item) -> str:
    return server_key(server.name or "")


def _parts(scan: LogScan, server: Item) -> list[ServerPart]:
    key = _key(server)
    tools = [*scan.tool_names.get(key, {}).values(), *scan.tool_definitions.get(key, {}).values()]
    return [*tools, scan.instructions[key]] if key in scan.instructions else tools


def _may_have_unlogged_tools(scan: LogScan, server: Item) -> bool:
    """Older versions do not log the definitions of tools that are sent in full."""
    is_searched = bool(scan.tool_names.get(_key(server))) or (scan.has_tool_search and mcp.is_deferred(server))
    return not (scan.has_definitions or is_searched)


def _unaccounted(first: FirstRequest, start: Context) -> int:
    """Return what was billed beyond the simulated start and the prompt. The servers are part of it."""
    setup = sum(item.tokens for item in start if item.kind != "hook")
    return first.billed - first.said - first.hooks - setup - start.overhead
