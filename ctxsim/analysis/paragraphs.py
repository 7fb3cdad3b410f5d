"""Instruction text in the pieces that people move: paragraphs, list items, table rows and code blocks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_ITEM = re.compile(r"(?:[-*+]|[0-9]{1,9}[.)])\s+|(?=\|)")
_STRUCTURE = re.compile(r"#{1,6}(?:\s.*)?|[-=*_|:\s]*|(?:[-*+]\s+)?@(?:\S+|\S*(?: \S+){1,2}\.md)")


class Paragraph(NamedTuple):
    row: int
    """Its first line in the text, from 0."""
    text: str
    """Without a list marker, and with all white space as single spaces, so that wrapping does not count."""


def split(text: str) -> Iterator[Paragraph]:
    """Yield the paragraphs. Headings, dividers and lone imports are skipped, since they change when text is moved."""
    start, lines, fence = 0, list[str](), ""
    for row, line in enumerate(map(str.strip, text.split("\n"))):
        if fence:
            lines.append(line)
            if line.startswith(fence) and not line.strip(fence[0]):
                yield _paragraph(start, lines)
                lines, fence = [], ""
        elif line[:1].isalpha():  # plain prose, as most lines are
            start = start if lines else row
            lines.append(line)
        else:
            item = _ITEM.match(line)
            body = line[item.end() :] if item else line
            opening, is_structure = _FENCE.match(body), not line or _STRUCTURE.fullmatch(line)
            if lines and (item or opening or is_structure):
                yield _paragraph(start, lines)
                lines = []
            if body and not is_structure:
                start = start if lines else row
                lines.append(body)
                fence = opening[0] if opening else ""
    if lines:
        yield _paragraph(start, lines)


def _paragraph(row: int, lines: list[str]) -> Paragraph:
    text = " ".join(lines).strip()
    has_only_single_spaces = text.isprintable() and "  " not in text
    return Paragraph(row, text if has_only_single_spaces else " ".join(text.split()))
