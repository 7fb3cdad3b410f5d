"""The table of the timeline view: one row for each thing in context."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxsim.analysis.names import PathNames
from ctxsim.cli.output import Line, Span, cells, paragraph, width, wrapped
from ctxsim.engine.items import Item
from ctxsim.report import labels

BAR = 8
_COLUMNS = "{:<8}{:<8}{:>5}{:>8}"
_FIGURES = len(_COLUMNS.format("", "", "", ""))
_REASONS = {
    "session_start": "start",
    "nested_traversal": "nested",
    "path_glob_match": "paths",
    "include": "import",
    "system_prompt": "system",
    "preloaded": "preload",
    "memory_limit": "limit",
}
_SCOPE_STYLES = {"managed": "red", "user": "magenta", "project": "cyan", "local": "yellow", "auto_memory": "green"}


@dataclass(frozen=True)
class Table:
    names: PathNames
    largest: int
    """The tokens that fill a bar."""
    indent: int = 0

    @property
    def _room(self) -> int:
        return width() - self.indent - _FIGURES - BAR - 2

    def heading(self, title: str) -> Iterator[Line]:
        return self._row("", (title, "bold"), [(_COLUMNS.format("scope", "reason", "lines", "tokens"), "dim")])

    def item(self, item: Item, sign: str = " ") -> Iterator[Line]:
        depth = len(item.imported_by) if item.reason == "include" else 0
        margin = f"{sign} " + ("  " * (depth - 1) + "└ " if depth else "")
        style = _SCOPE_STYLES.get(item.scope or "", "blue")
        scope = (item.scope or "").removeprefix("auto_")
        tokens = f"{item.tokens:,}" if item.size_known else f"{item.tokens:,}+?" if item.tokens else "?"
        reason = "hook" if item.kind == "hook" else _REASONS.get(item.reason, item.reason)
        figures = _COLUMNS.format(scope, reason[:8], item.lines or "", tokens)
        bar = self._bar(item.tokens) if sign != "-" else ""
        label = (labels.label(item, self.names), {"-": "red", "+": "green"}.get(sign, ""))
        return self._row(margin, label, [(figures[:8], style), figures[8:], (bar and f" {bar}", style)])

    def total(self, label: str, tokens: str, style: str = "bold") -> Iterator[Line]:
        room = self._room + _FIGURES - len(tokens) - 2
        *first, last = wrapped(label, room)
        for line in first:
            yield [" " * (self.indent + 2), (line, style)]
        yield [" " * (self.indent + 2), (last + " " * (room + 1 - cells(last)) + tokens, style)]

    def pair(self, label: str, remark: str, tokens: str) -> Iterator[Line]:
        """A label with a remark beside it, or under it if there is no room."""
        column = max(self._room - 1, cells(label) + 2)
        spare = self._room + _FIGURES - 1 - column - cells(remark) - len(tokens)
        if spare > 0:
            yield ["  ", label, " " * (column - cells(label)), (remark, "dim"), " " * spare, tokens]
        else:
            yield from self.total(label, tokens, "")
            yield from paragraph(remark, "dim", 4)

    def _row(self, margin: str, label: tuple[str, str], figures: list[Span]) -> Iterator[Line]:
        """A label that is too long for its column gets lines of its own, so that no path is shortened."""
        text, style = label
        start, spare = " " * self.indent + margin, self._room - len(margin) - cells(text)
        if spare >= 0:
            yield [(start, "dim"), label, " " * (spare + 1), *figures]
            return
        for line in wrapped(text, width() - len(start)):
            yield [(start, "dim"), (line, style)]
            start = " " * len(start)
        yield [" " * (self.indent + self._room + 1), *figures]

    def _bar(self, tokens: int) -> str:
        eighths = max(1, round(min(tokens / self.largest, 1) * BAR * 8)) if tokens and self.largest else 0
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
