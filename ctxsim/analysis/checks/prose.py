"""A file's lines as a person reads them. This serves guesses at what was meant, never what loads."""

import re
from collections.abc import Iterable, Iterator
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


def in_unclosed_fences(raw: str) -> Iterator[tuple[int, int, str]]:
    """Yield the lines that are code only because a fence is not closed, each after the line of its opening fence.

    Such a block runs to the end of the file, or holds the opening of the next block, which names a language. Where
    plain fences follow, each pairs with the wrong one, and it cannot be told which is the odd one.
    """
    fence, opened, held, is_example = "", 0, list[tuple[int, int, str]](), False
    for number, line in enumerate(lines(raw) if "```" in raw or "~~~" in raw else (), 1):
        mark = re.match(_FENCE, line) if "```" in line or "~~~" in line else None
        language = line[mark.end() :].strip().lower() if mark else ""
        if mark and not fence:
            fence, opened, is_example = mark[1], number, language in ("md", "markdown", "mdx")
            held = [] if language else held
        elif mark and mark[1].startswith(fence) and not language:
            fence = ""
        elif mark and mark[1] == fence and not is_example:
            yield from (entry for entry in held if entry[0] == opened)
            opened, held = number, []
        elif fence:
            held.append((opened, number, line))
    yield from held if fence else ()


def without_characters(raw: str, places: Iterable[tuple[int, int]]) -> str:
    """Remove the character at each line and column."""
    rows = raw.split("\n")
    for line, column in sorted(set(places), reverse=True):
        rows[line - 1] = rows[line - 1][:column] + rows[line - 1][column + 1 :]
    return "\n".join(rows)


def without_code(line: str) -> str:
    """Replace each character of a code span with a space, so that the columns stay the same."""
    return re.sub(_CODE_SPAN, lambda span: " " * len(span[0]), line) if "`" in line else line


def columns_of(raw: str, line: int, text: str) -> tuple[int, int] | None:
    column = lines(raw)[line - 1].find(text) if line <= len(lines(raw)) else -1
    return (column, column + len(text)) if column >= 0 and text else None
