"""Long lists of rows or files, made short. The reports of a map and a diff share these."""

import os
from collections.abc import Callable, Sequence
from posixpath import commonpath
from typing import Generic, NamedTuple, TypeVar

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.report.wording import counted

_MOST_EXTENSIONS = 3
_Fact = TypeVar("_Fact")
_Row = TypeVar("_Row")


class FirstRows(NamedTuple, Generic[_Row]):
    rows: list[_Row]
    more: str
    """Counts the rest, as in `and 12 more groups`. It is empty if there is no rest."""


def first_rows(facts: Sequence[_Fact], most: int | None, noun: str, build: Callable[[_Fact], _Row]) -> FirstRows[_Row]:
    """Build the rows of the first `most` facts only, or of all if `most` is None."""
    rows = list(map(build, facts[:most]))
    rest = len(facts) - len(rows)
    return FirstRows(rows, f"and {counted(rest, f'more {noun}')}" if rest else "")


def where(files: Sequence[str], names: PathNames) -> str:
    """Describe sorted files briefly: the one file, or their folder and extensions, as in `src/api/…/*.ts`."""
    if len(files) == 1:
        return names(files[0])
    folder = commonpath([paths.parent(files[0]), paths.parent(files[-1])]).rstrip("/")
    start = "" if folder == names.cwd else f"{names(folder or paths.ROOT)}/"
    deeper = "…/" if any("/" in path[len(folder) + 1 :] for path in files) else ""
    return f"{start}{deeper}*{_extensions(files)}".replace("/", os.sep)


def _extensions(files: Sequence[str]) -> str:
    extensions: set[str] = set()
    for path in files:
        extensions.add(paths.extension(path))
        if "" in extensions or len(extensions) > _MOST_EXTENSIONS:
            return ""
    joined = ",".join(extension[1:] for extension in sorted(extensions))
    return f".{joined}" if len(extensions) == 1 else f".{{{joined}}}"
