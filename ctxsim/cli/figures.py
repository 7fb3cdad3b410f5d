"""Rows of a label and some figures."""

from collections.abc import Iterator

from ctxsim.cli.output import Line, cells, width, wrapped

COLUMN = 9
_LEAST_ROOM = 12


def row(label: str, *figures: int | str, style: str = "", margin: str = "  ", faint: bool = False) -> Iterator[Line]:
    """The figures are right-aligned. A long label takes more lines, so that no path is shortened."""
    right = "".join(f"{figure:>{COLUMN},}" if isinstance(figure, int) else f"{figure:>{COLUMN}}" for figure in figures)
    room = width() - len(margin) - len(right)
    if room < _LEAST_ROOM:
        # The figures get a line of their own, and lose the space between them if they must.
        for line in wrapped(label, width() - len(margin)):
            yield [(margin, style), (line, style)]
            margin = " " * len(margin)
        right = right if len(right) <= width() else "  ".join(str(figure).strip() for figure in figures)
        yield from ([(line.rjust(width()), "dim" if faint else "")] for line in wrapped(right, width()))
        return
    *first, last = wrapped(label, room)
    for line in first:
        yield [(margin, style), (line, style)]
        margin = " " * len(margin)
    yield [(margin, style), (last, style), " " * (room - cells(last)), (right, "dim" if faint else "")]


def heading(title: str, *columns: str) -> Iterator[Line]:
    yield []
    yield from row(title, *columns, style="bold", margin="", faint=True)
