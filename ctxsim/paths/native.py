"""Between this machine's paths and the engine's, which are the same everywhere: `C:\\src` is `/C:/src`."""

import os
import re
import sys

from ctxsim import paths

WINDOWS = sys.platform == "win32"
MANAGED_DIRS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "linux": "/etc/claude-code",
    "win32": "C:\\Program Files\\ClaudeCode",
}

_DRIVE = re.compile(r"[A-Za-z]:(?=/|\Z)")


def inner(path: "str | os.PathLike[str]", *, windows: bool = WINDOWS) -> str:
    """A path as the user typed it, in the engine's spelling. A relative one stays relative."""
    text = os.fspath(path)
    if not windows:
        return text
    text = text.replace("\\", "/")
    return f"/{text[0].upper()}{text[1:]}" if _DRIVE.match(text) else text


def outer(path: str, *, windows: bool = WINDOWS) -> str:
    """An engine's path as this machine spells it."""
    if not windows:
        return path
    if paths.is_absolute(path) and _DRIVE.match(path, 1):
        path = path[1:] if len(path) > len("/C:") else f"{path[1:]}/"
    return path.replace("/", "\\")


def absolute(path: "str | os.PathLike[str]") -> str:
    """A path that may start with `~` or at the working directory."""
    located = inner(os.path.expanduser(path))
    return paths.join(located) if paths.is_absolute(located) else paths.join(working_directory(), located)


def working_directory() -> str:
    """By the name that the shell has for it, which may lead through a link (symlink-launch-folder)."""
    real, named = os.getcwd(), os.environ.get("PWD", "")
    return inner(named if os.path.isabs(named) and os.path.realpath(named) == real else real)


def managed_dir() -> str:
    return inner(MANAGED_DIRS.get(sys.platform, MANAGED_DIRS["linux"]))
