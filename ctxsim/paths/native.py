"""Converting between this machine's paths and the engine's, which are the same everywhere: `C:\\src` is `/C:/src`."""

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

_DRIVE = r"[A-Za-z]:(?=/|\Z)"


def inner(path: "str | os.PathLike[str]", *, windows: bool = WINDOWS) -> str:
    """Convert a path that the user typed to the engine's form. A relative one stays relative."""
    text = os.fspath(path)
    if not windows:
        return text
    text = text.replace("\\", "/")
    return f"/{text[0].upper()}{text[1:]}" if re.match(_DRIVE, text) else text


def outer(path: str, *, windows: bool = WINDOWS) -> str:
    """Convert a path of the engine to this machine's form."""
    if not windows:
        return path
    if paths.is_absolute(path) and re.match(_DRIVE, path[1:]):
        path = path[1:] if len(path) > len("/C:") else f"{path[1:]}/"
    return path.replace("/", "\\")


def absolute(path: "str | os.PathLike[str]") -> str:
    """Return the engine's form of a path that may start with `~`, or be relative to the working directory."""
    located = inner(os.path.expanduser(path))
    return paths.join(located) if paths.is_absolute(located) else paths.join(working_directory(), located)


def working_directory() -> str:
    """Return it by the name that the shell has for it, which may lead through a link (symlink-launch-folder)."""
    real, named = os.getcwd(), os.environ.get("PWD", "")
    return inner(named if os.path.isabs(named) and os.path.realpath(named) == real else real)


def managed_dir() -> str:
    return inner(MANAGED_DIRS.get(sys.platform, MANAGED_DIRS["linux"]))
