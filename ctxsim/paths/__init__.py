"""Path arithmetic, as text. A path is absolute, with forward slashes and no `.` or `..` in it."""

import posixpath

ROOT = "/"


def is_absolute(path: str) -> bool:
    return path.startswith(ROOT)


def join(folder: str, *parts: str) -> str:
    """`parts` taken from `folder`, with dots and doubled slashes folded."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return path[1:] if path.startswith("//") else path


def child(folder: str, name: str) -> str:
    """A quicker `join`, for a name that needs no folding."""
    return folder + name if folder == ROOT else f"{folder}/{name}"


def locate(path: str, folder: str, home: str) -> str:
    """The absolute form of a path that is absolute, below `~`, or relative to `folder`."""
    if path == "~" or path.startswith("~/"):
        return join(home, "." + path[1:])
    return join(folder, path)


def parent(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """From the name's last dot, in lower case. A dot that opens the name does not count."""
    stem, dot, ending = name(path).rpartition(".")
    return dot + ending.lower() if stem else ""


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(child(folder, ""))


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder`; empty if they are the same."""
    if is_within(path, folder):
        return path[len(child(folder, "")) :]
    return posixpath.relpath(path, folder)


def lineage(path: str) -> list[str]:
    """Each folder from just below the root down to `path`, and `path` itself."""
    found = []
    while path != ROOT:
        found.append(path)
        path = parent(path)
    return found[::-1]
