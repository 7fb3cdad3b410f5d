"""Paths as plain text, the same on every platform. Nothing here looks at a file system.

A path is absolute, has forward slashes, and holds no `.` or `..`. Strings are used, not `pathlib`, because a map
handles many thousands of paths. `native` converts between this form and the one that this machine and its user write,
and `syntax` between it and the one that the simulated Claude Code reads.
"""

import posixpath

ROOT = "/"
DOCUMENTS = (".md", ".mdx", ".mdc", ".markdown", ".txt", ".rst", ".adoc")
"""The extensions of files that hold prose."""


def is_absolute(path: str) -> bool:
    return path.startswith(ROOT)


def join(folder: str, *parts: str) -> str:
    """Return `parts` joined to `folder`, without dots and doubled slashes."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return path[1:] if path.startswith("//") else path


def child(folder: str, name: str) -> str:
    """Like `join`, but faster, for a name that is known to be clean."""
    return folder + name if folder == ROOT else f"{folder}/{name}"


def locate(path: str, folder: str, home: str) -> str:
    """Return the absolute form of a path that is absolute, below `~`, or relative to `folder`."""
    if path == "~" or path.startswith("~/"):
        return join(home, "." + path[1:])
    return join(folder, path)


def parent(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """Return the name from its last dot on, in lower case. A dot that starts the name does not count."""
    stem, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return dot + suffix.lower() if stem else ""


def is_within(path: str, folder: str) -> bool:
    """Return whether `path` is `folder` or is below it."""
    return path == folder or path.startswith(folder if folder == ROOT else folder + "/")


def relative(path: str, folder: str) -> str:
    """Return `path` as seen from `folder`; empty if they are the same."""
    if is_within(path, folder):
        return path[len(child(folder, "")) :]
    return posixpath.relpath(path, folder)


def lineage(path: str) -> list[str]:
    """Return each folder from just below the root down to `path`, and `path` itself."""
    found = []
    while path != ROOT:
        found.append(path)
        path = parent(path)
    return found[::-1]
