"""Converting between this machine's paths and the engine's, which are the same everywhere: `C:\\src` is `/C:/src`."""

import os
import sys

from ctxsim import paths
from ctxsim.paths import windows as on_windows
from ctxsim.paths.syntax import MANAGED_DIRS

PLATFORM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
WINDOWS = PLATFORM == "windows"


def inner(path: "str | os.PathLike[str]", *, windows: bool = WINDOWS) -> str:
    """Convert a path that the user typed to the engine's form. A relative one stays relative."""
    return on_windows.inner(os.fspath(path)) if windows else os.fspath(path)


def outer(path: str, *, windows: bool = WINDOWS) -> str:
    """Convert a path of the engine to this machine's form."""
    return on_windows.outer(path) if windows else path


def absolute(path: "str | os.PathLike[str]") -> str:
    """Return the engine's form of a path that may start with `~`, or be relative to the working directory."""
    located = inner(os.path.expanduser(path))
    if WINDOWS and not on_windows.volume(located):
        return paths.join(inner(os.path.abspath(located)))
    return paths.join(located) if paths.is_absolute(located) else paths.join(working_directory(), located)


def working_directory() -> str:
    """Return it by the name that the shell has for it, which may lead through a link (symlink-launch-folder)."""
    real, named = os.getcwd(), os.environ.get("PWD", "")
    return inner(named if os.path.isabs(named) and os.path.realpath(named) == real else real)


def managed_dir() -> str:
    return inner(MANAGED_DIRS[PLATFORM])


def is_within(path: str, folder: str) -> bool:
    """Like `paths.is_within`, but in any letter case where this machine's disk usually ignores that."""
    return paths.is_within(path, folder) if PLATFORM == "linux" else paths.is_within(path.lower(), folder.lower())
