"""A raw file, and the way back to it from what the Markdown parser reports."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

Span = tuple[int, int]
"""Offsets of a stretch of text: its start, and just past its end."""


def fold_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


class RawText:
    """The parser counts *rows*: from 0, from the start of the body, ended by CR too. People count *lines*."""

    def __init__(self, raw: str, body_start: int) -> None:
        self.raw, self._body_start = raw, body_start

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.raw))]

    @cached_property
    def _row_starts(self) -> list[int]:
        ends = (found.end() for found in re.compile(r"\r\n?|\n").finditer(self.raw, self._body_start))
        return [self._body_start, *ends, len(self.raw)]

    @cached_property
    def _at_signs(self) -> list[int]:
        return [found.start() for found in re.finditer("@", self.raw)]

    def span(self, rows: range) -> Span:
        return self._row_starts[rows.start], self._row_starts[rows.stop]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def column(self, offset: int) -> int:
        return offset - self._line_starts[self.line(offset) - 1]

    def at_signs(self, rows: range) -> list[int]:
        """Return the offset of each `@` in these rows. Parsing drops indents and markers but never an `@`."""
        start, end = self.span(rows)
        return self._at_signs[bisect_left(self._at_signs, start) : bisect_left(self._at_signs, end)]
