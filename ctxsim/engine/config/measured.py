"""The sizes that `ctxsim replay --learn` measured in real conversations, and the keys that they are stored under."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

UNKNOWN = (
    "The files do not tell the size of a hook's output, an MCP server or a summary. `ctxsim replay --learn` measures "
    "them in a real conversation. You can also give --hook-output, --mcp-tokens or --summary-tokens."
)
_BY_SUBJECT = ("SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure")
"""One hook often prints different things for each tool, or for a start and a compaction."""


class MeasuredSizes(NamedTuple):
    """In tokens. A value that the user gave, or that the files tell, wins over these."""

    summary: int | None = None
    hooks: Mapping[str, int] = MappingProxyType({})
    """By `hook_key`."""
    mcp_servers: Mapping[str, int] = MappingProxyType({})
    extra_overhead: Mapping[str, int] = MappingProxyType({})
    """By `overhead_key`: how far Claude Code's own share was above the recorded figure. It may be negative."""

    def updated(self, newer: "MeasuredSizes") -> "MeasuredSizes":
        return MeasuredSizes(
            self.summary if newer.summary is None else newer.summary,
            {**self.hooks, **newer.hooks},
            {**self.mcp_servers, **newer.mcp_servers},
            {**self.extra_overhead, **newer.extra_overhead},
        )


def occasion(event: str, subject: str | None) -> str:
    """Return what a hook is measured for, such as `PostToolUse:Read`."""
    return f"{event}:{subject}" if subject and event in _BY_SUBJECT else event


def hook_key(occasion: str, command: str) -> str:
    """A command may hold a secret, so a checksum stands for it."""
    from zlib import crc32

    return f"{occasion} {crc32(command.encode(errors='replace')):08x}"


def overhead_key(version: str, model: str, mode: str) -> str:
    return f"{version} {model} {mode}"
