"""One row for each platform that Claude Code runs on. The names in brackets are those of cases in `windows/`."""

from typing import NamedTuple

from ctxsim.errors import CtxsimError, suggestion


class Platform(NamedTuple):
    """The defaults are those of Linux."""

    name: str
    title: str
    managed_dir: str
    """As the platform spells it."""


LINUX = Platform("linux", "Linux", "/etc/claude-code")
MACOS = Platform("macos", "macOS", "/Library/Application Support/ClaudeCode")
WINDOWS = Platform("windows", "Windows", "C:\\Program Files\\ClaudeCode")
PLATFORMS = {platform.name: platform for platform in (LINUX, MACOS, WINDOWS)}
