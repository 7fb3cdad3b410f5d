"""A file's lines as a person reads them. This serves guesses at what was meant, never what loads."""

import re
from collections.abc import Iterator
from functools import lru_cache

_FENCE = r"[ \t>]*+(?:[-*+] +|[0-9]+[.)] +)?(`{3,}+(?!.*`)|~{3,})"
_CODE_SPAN = r"``[^`]++(?:`[^`]++)*+``|`[^`]++`"


@lru_cache(maxsize=16)
def lines(raw: str) -> list[str]:
    """Split a text into lines. Line N is at index N - 1."""
    return [line.removesuffix("\r") for line in raw.split("\n")]


def outside_fences(raw: str) -> Iterator[tuple[int, str]]:
    fence = ""
    for number, line in enumerate(lines(raw), 1):
        mark = re.match(_FENCE, line) if "```" in line or "~~~" in line else None
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence):
            fence = ""
        elif not fence:
            yield number, line


def without_code(line: str) -> str:
    """Replace each character of a code span with a space, so that the columns stay the same."""
    return re.sub(_CODE_SPAN, lambda span: " " * len(span[0]), line) if "`" in line else line


def columns_of(raw: str, line: int, text: str) -> tuple[int, int] | None:
    column = lines(raw)[line - 1].find(text) if line <= len(lines(raw)) else -1
    return (column, column + len(text)) if column >= 0 and text else None
