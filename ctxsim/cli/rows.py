"""The table of `show` and `run`: one line for each row of the report, with a bar for its size."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxsim.cli.output import NARROW, Line, Span, cells, paragraph, width, wrapped
from ctxsim.report.rows import Row

BAR = 8
_COLUMNS = "{:<8}{:<8}{:>5} {:>7}"
_FIGURES = len(_COLUMNS.format("", "", "", ""))
_SCOPE_STYLES = {"managed": "red", "user": "magenta", "project": "cyan", "local": "yellow", "auto_memory": "green"}
_SIGNS = {"added": ("+", "green"), "kept": ("=", ""), "dropped": ("-", "red")}


class Table(NamedTuple):
    largest: int
    """The tokens that fill a bar."""
    indent: int = 0

    @property
    def _room(self) -> int:
        return width() - self.indent - _FIGURES - self._bar_width - 2

    @property
    def _bar_width(self) -> int:
        return BAR if width() >= NARROW else 0

    def heading(self, title: str) -> Iterator[Line]:
        return self._line("", (title, "bold"), [(_COLUMNS.format("scope", "reason", "lines", "tokens"), "dim")])

    def row(self, row: Row, *, is_start: bool) -> Iterator[Line]:
        sign, label_style = (" ", "") if is_start else _SIGNS[row.fate]
        margin = f"{sign} " + ("  " * (row.depth - 1) + "└ " if row.depth else "")
        style, scope = _SCOPE_STYLES.get(row.scope or "", "blue"), (row.scope or "").removeprefix("auto_")
        figures = _COLUMNS.format(scope, row.reason[:8], row.lines or "", str(row.size))
        bar = self._bar(row.size.tokens) if row.fate != "dropped" and len(figures) == _FIGURES else ""
        yield from self._line(
            margin, (row.label, label_style), [(figures[:8], style), figures[8:], (bar and f" {bar}", style)]
        )
        if row.remark:
            yield from paragraph(row.remark, "yellow" if row.is_warning else "dim", self.indent + 4)

    def total(self, label: str, tokens: str, style: str = "bold") -> Iterator[Line]:
        room = self._room + _FIGURES - len(tokens) - 2
        *first, last = wrapped(label, room)
        for line in first:
            yield [" " * (self.indent + 2), (line, style)]
        yield [" " * (self.indent + 2), (last + " " * (room + 1 - cells(last)) + tokens, style)]

    def pair(self, label: str, remark: str, tokens: str) -> Iterator[Line]:
        """Lay out a label with a remark beside it, or under it if there is no room."""
        column = max(self._room - 1, cells(label) + 2)
        spare = self._room + _FIGURES - 1 - column - cells(remark) - len(tokens)
        if spare > 0:
            yield ["  ", label, " " * (column - cells(label)), (remark, "dim"), " " * spare, tokens]
        else:
            yield from self.total(label, tokens, "")
            yield from paragraph(remark, "dim", 4)

    def bullet(self, text: str, style: str) -> Iterator[Line]:
        first, *rest = paragraph(text, style, self.indent + 2)
        yield from ([" " * self.indent, ("· ", style), *first[1:]], *rest)

    def _line(self, margin: str, label: tuple[str, str], figures: list[Span]) -> Iterator[Line]:
        """A label that is too long for its column gets lines of its own, so that no path is shortened."""
        text, style = label
        start, spare = " " * self.indent + margin, self._room - len(margin) - cells(text)
        needed = sum(cells(span if isinstance(span, str) else span[0]) for span in figures)
        column = min(self.indent + self._room + 1, width() - needed)
        if spare >= 0 and column > self.indent + self._room:
            yield [(start, "dim"), label, " " * (spare + 1), *figures]
            return
        for line in wrapped(text, width() - len(start)):
            yield [(start, "dim"), (line, style)]
            start = " " * len(start)
        yield [" " * column, *figures]

    def _bar(self, tokens: int) -> str:
        eighths = (
            max(1, round(min(tokens / self.largest, 1) * BAR * 8)) if tokens and self.largest and self._bar_width else 0
        )
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
