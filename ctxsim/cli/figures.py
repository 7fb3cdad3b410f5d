"""Rows of a label and some figures, and the wording that `map` and `diff` share."""

from collections.abc import Iterator, Sequence
from posixpath import commonpath

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.cli.output import Line, cells, width, wrapped

COLUMN = 9


def row(label: str, *figures: int | str, style: str = "", margin: str = "  ", faint: bool = False) -> Iterator[Line]:
    """The figures are right-aligned. A long label takes more lines, so that no path is shortened."""
    right = "".join(f"{figure:>{COLUMN},}" if isinstance(figure, int) else f"{figure:>{COLUMN}}" for figure in figures)
    room = width() - len(margin) - len(right)
    *first, last = wrapped(label, room)
    for line in first:
        yield [(margin, style), (line, style)]
        margin = " " * len(margin)
    yield [(margin, style), (last, style), " " * (room - cells(last)), (right, "dim" if faint else "")]


def heading(title: str, *columns: str) -> Iterator[Line]:
    yield []
    yield from row(title, *columns, style="bold", margin="", faint=True)


def where(files: Sequence[str], names: PathNames) -> str:
    """Sorted files in a few characters: the one file, or their folder and their ending, as in `src/api/…/*.ts`."""
    if len(files) == 1:
        return names(files[0])
    folder = commonpath([paths.parent(files[0]), paths.parent(files[-1])]).rstrip("/")
    endings = sorted({paths.extension(path) for path in files})
    ending = "" if "" in endings or len(endings) > 3 else endings[0]
    if ending and len(endings) > 1:
        ending = f".{{{','.join(one[1:] for one in endings)}}}"
    deeper = "…/" if any("/" in path[len(folder) + 1 :] for path in files) else ""
    start = "" if folder == names.cwd else f"{names(folder or paths.ROOT)}/"
    return f"{start}{deeper}*{ending}"
