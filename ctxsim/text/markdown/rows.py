"""What the look of a single row of Markdown tells Claude Code."""

import re

from ctxsim.text.javascript import SPACE, trim
from ctxsim.text.markdown import html_blocks

_BULLET = r"(?:[*+-]|[0-9]{1,9}[.)])"

FENCE = re.compile(r" {0,3}(?:(`{3,}+)[^`]*+$|(~{3,}))")
HEADING = re.compile(rf" {{0,3}}#{{1,6}}(?={SPACE}|$)")
RULER = re.compile(r" {0,3}([*_-])(?:[ \t]*+\1){2,}+[ \t]*+$")
QUOTE = re.compile(r"( {0,3}>)[ \t]?")
UNDERLINE = re.compile(r" {0,3}(?:=++|-++) *+$")
NO_HEADING_TEXT = re.compile(rf"\s*+$|{_BULLET} | {{4}}| {{0,3}}(?:\t|```|~~~|>|#|<[^>]++>$)")

_ITEM = re.compile(rf" {{0,3}}({_BULLET})(?=[ \t]|$)")
_ENDS_PARAGRAPH = re.compile(r" *+$| {0,3}(?:>|(?:[*+-]|1[.)]) )")
_ENDS_ITEM = re.compile(r" {0,3}(?:```|~~~|#|<[A-Za-z].*>|<!--)")


def indent(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


def is_blank(row: str) -> bool:
    return not row.strip(" \t")


def is_code(row: str) -> bool:
    return row[:4].lstrip(" ")[:1] == "\t" or row.startswith("    ")


def as_continuation(row: str) -> str:
    """Put a lazy row of a quote behind a character that is white space in text but lets no block open."""
    return "\v" + row.lstrip(" \t")


def closes_fence(row: str, marks: str) -> bool:
    """Only spaces may follow the closer: with a tab the code goes on (markdown-fence-closer)."""
    closer = row.strip(" ")
    return closer.startswith(marks) and not closer.strip("`~") and indent(row) < 4


def bullet(row: str) -> str | None:
    """Return the mark that the items of one list share."""
    item = _ITEM.match(row)
    return item[1][-1] if item and not RULER.match(row) else None


def opens_list(row: str) -> bool:
    """A bullet with just one space after it continues a list, but starts none."""
    item = _ITEM.match(row)
    return item is not None and len(row) != item.end() + 1


def opens_block(row: str, *, lone_tags: bool = True) -> bool:
    return (
        is_blank(row)
        or any(opener.match(row) for opener in (FENCE, HEADING, RULER, QUOTE))
        or opens_list(row)
        or html_blocks.closer(row, lone_tags=lone_tags) is not None
    )


def ends_paragraph(row: str, *, is_last: bool) -> bool:
    """A fence ends a paragraph only if a line end follows it."""
    return bool(
        _ENDS_PARAGRAPH.match(row)
        or HEADING.match(row)
        or RULER.match(row)
        or (FENCE.match(row) and not is_last)
        or html_blocks.ends_paragraph(row)
    )


def quote_content(rows: list[str]) -> list[str]:
    """Return the rows of a quote without its markers. A lazy row underlines nothing."""
    return [
        row[marker.end() :]
        if (marker := QUOTE.match(row))
        else f"    {row}"
        if number and UNDERLINE.match(row)
        else row
        for number, row in enumerate(rows)
    ]


def item_content(rows: list[str], start: int) -> list[str]:
    """Return the rows of the list item that begins at `start`, without its bullet and margin."""
    item = _ITEM.match(rows[start])
    assert item
    rest = rows[start][item.end() :]
    after_blank = not trim(rest)
    if after_blank and start + 1 < len(rows) and is_blank(rows[start + 1]):
        return ["", ""]
    # A tab after the bullet does not move the item's margin (comment-after-tab-bullet).
    gap = 1 if after_blank or indent(rest) > 4 else indent(rest)
    margin = item.end() + gap
    previous = "   " * (len(rest) - len(rest.lstrip("\t"))) + rest.lstrip("\t")
    content = [previous[gap:]]
    for number in range(start + 1, len(rows)):
        row = rows[number]
        if indent(row) < margin and (_ITEM.match(row) or _ENDS_ITEM.match(row) or RULER.match(row)):
            break
        spaced, blank = row.replace("\t", "    "), not trim(row)
        if blank or indent(spaced) >= margin:
            content.append(spaced[margin:])
        elif after_blank or _takes_no_lazy_row(previous, margin):
            break
        else:
            content.append(row)
        after_blank = after_blank or blank
        previous = spaced[margin:]
    return content


def _takes_no_lazy_row(previous: str, margin: int) -> bool:
    if indent(previous.replace("\t", "    ")) >= 4 and not is_blank(previous):
        return True
    return indent(previous) < margin and bool(
        previous.lstrip(" ").startswith(("```", "~~~", "#")) or RULER.match(previous)
    )
