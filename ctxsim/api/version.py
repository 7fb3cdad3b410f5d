"""Which ctxsim this is, and which versions of Claude Code it knows. This is quick to import."""

from ctxsim.engine.tables.versions import VERSIONS

VERSION = "0.2.0"
CLIENT_VERSIONS = tuple(VERSIONS)
"""Oldest first."""


def version_line() -> str:
    return f"ctxsim {VERSION} (Claude Code {CLIENT_VERSIONS[0]} to {CLIENT_VERSIONS[-1]})"
