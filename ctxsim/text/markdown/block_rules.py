"""The blocks of Claude Code's Markdown.

CommonMark keeps a stack of open containers. Claude Code instead settles how far a list item or a quote reaches from
the look of each row alone, and then reads the content as a document of its own. So does this module.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from ctxsim.text.markdown import html_blocks, limits, rows

BlockKind = Literal["text", "item_text", "html", "definition"]
_Construct = Literal["paragraph", "item_text", "definition", "code", "list", "quote", "other"]

_TITLE = r"""(?:"(?:\\"?|[^"\\])*+"|'[^'\n]*+(?:\n[^'\n]++)*+\n?'|\([^()]*+\))"""
_DEFINITION = (
    r"(?m) {0,3}\[(?!\s*+\])((?:\\.|[^\[\]\\])++)\]: *+(?:\n[ \t]*+)?(?:[^<\s]\S*+|<.*?>)"
    rf"(?:(?: *+\n[ \t]*+| ++){_TITLE})? *+$"
)


class Block(NamedTuple):
    kind: BlockKind
    """`text` is a paragraph or heading; `item_text` is a list item's own text."""
    text: str
    """Without the markers of the lists and quotes around it."""
    rows: range
    nested: bool
    """Inside a list or a quote."""


class ParsedBlocks:
    """What the readers of one document share."""

    def __init__(self, budget: limits.WorkLimit, *, quote_takes_any_lazy_line: bool) -> None:
        self.budget, self.quote_takes_any_lazy_line = budget, quote_takes_any_lazy_line
        self.blocks: list[Block] = []
        self.labels: set[str] = set()
        self.paragraph_end = 0
        """The row after the last paragraph, item text or definition so far."""


def label_key(label: str) -> str:
    """Return what a link and its definition must have in common."""
    return re.sub(r"\s+", " ", label).lower()


class BlockReader:
    """Reads the rows of a document, or of one list item or quote. Each rule returns the row after its construct."""

    def __init__(self, found: ParsedBlocks, content: list[str], first_row: int = 0, depth: int = 0) -> None:
        limits.check_depth(depth)
        found.budget.spend(2 + len(content), characters=sum(map(len, content)))
        self._found, self._rows, self._first_row, self._depth = found, content, first_row, depth
        self._in_item_text = False
        self._last: _Construct = "other"
        self._last_start = 0
        self._blocks_before_last = 0
        self._no_underline_before = 0
        """The row that the last search for a heading's underline reached, so that no row is searched twice."""

    def read(self, *, after_paragraph: bool = False) -> None:
        number = 0
        if after_paragraph and (rows.is_code(self._rows[0]) or self._match_definition(0)):
            self._last, number = "paragraph", self._paragraph(0)
            self._join_paragraphs()
        while number < len(self._rows):
            self._last_start, self._blocks_before_last = number, len(self._found.blocks)
            self._last, number = self._construct(number)
            if self._last in ("paragraph", "item_text", "definition"):
                self._found.paragraph_end = self._first_row + number
            if after_paragraph and self._last_start == 0 and self._last == "paragraph":
                self._join_paragraphs()

    def _construct(self, start: int) -> tuple[_Construct, int]:
        row = self._rows[start]
        if rows.is_blank(row):
            return "other", start + 1
        if rows.is_code(row):
            return "code", self._code(start)
        if fence := rows.FENCE.match(row):
            return "code", self._fence(start, fence[1] or fence[2])
        if heading := rows.HEADING.match(row):
            self._add("text", start, start + 1, row[heading.end() :])
            return "other", start + 1
        if rows.RULER.match(row):
            return "other", start + 1
        if rows.QUOTE.match(row):
            return "quote", self._greedy_quote(start) if self._found.quote_takes_any_lazy_line else self._quote(start)
        if rows.opens_list(row):
            return "list", self._list(start)
        if end := self._definition(start):
            return "definition", end
        if end := self._html(start) or self._underlined_heading(start):
            return "other", end
        return ("item_text", self._item_text(start)) if self._in_item_text else ("paragraph", self._paragraph(start))

    def _add(self, kind: BlockKind, start: int, end: int, text: str | None = None) -> int:
        place = range(self._first_row + start, self._first_row + end)
        text = "\n".join(self._rows[start:end]) if text is None else text
        self._found.blocks.append(Block(kind, text, place, self._depth > 0))
        return end

    def _after(self, start: int) -> range:
        return range(start + 1, len(self._rows))

    def _first(self, numbers: Iterable[int]) -> int:
        return next(iter(numbers), len(self._rows))

    def _code(self, start: int) -> int:
        content = self._rows
        return self._first(n for n in self._after(start) if not (rows.is_code(content[n]) or rows.is_blank(content[n])))

    def _fence(self, start: int, marks: str) -> int:
        return self._first(n + 1 for n in self._after(start) if rows.closes_fence(self._rows[n], marks))

    def _html(self, start: int) -> int | None:
        closer = html_blocks.closer(self._rows[start])
        if closer is None:
            return None
        if closer == html_blocks.BLANK_LINE:
            ends = (n for n in self._after(start) if rows.is_blank(self._rows[n]))
        else:
            ends = (n + 1 for n in range(start, len(self._rows)) if closer in self._rows[n].lower())
        return self._add("html", start, self._first(ends))

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        return "\n".join(self._rows), list(accumulate((len(row) + 1 for row in self._rows), initial=0))

    def _match_definition(self, start: int) -> re.Match[str] | None:
        if "[" not in self._rows[start][:4]:
            return None
        text, offsets = self._joined
        return re.compile(_DEFINITION).match(text, offsets[start])

    def _definition(self, start: int) -> int | None:
        definition = self._match_definition(start)
        if not definition:
            return None
        self._found.labels.add(label_key(definition[1]))
        return self._add("definition", start, start + definition[0].count("\n") + 1)

    def _underline(self, start: int) -> int | None:
        """Return the row that makes a heading of the text from `start` on."""
        if start < self._no_underline_before or rows.NO_HEADING_TEXT.match(self._rows[start]):
            return None
        content = self._rows
        stop = self._first(
            n for n in self._after(start) if rows.UNDERLINE.match(content[n]) or rows.NO_HEADING_TEXT.match(content[n])
        )
        if stop < len(content) and rows.UNDERLINE.match(content[stop]):
            return stop
        self._no_underline_before = stop
        return None

    def _underlined_heading(self, start: int) -> int | None:
        underline = self._underline(start)
        return underline and self._add("text", start, underline) + 1

    def _paragraph(self, start: int) -> int:
        return self._add("text", start, self._first(filter(self._ends_paragraph, self._after(start))))

    def _ends_paragraph(self, number: int) -> bool:
        return rows.ends_paragraph(self._rows[number], is_last=number == len(self._rows) - 1)

    def _item_text(self, start: int) -> int:
        """Any block ends an item's text, except indented code and definitions, which join it (markdown-item-text)."""
        number = start + 1
        while number < len(self._rows):
            row = self._rows[number]
            if rows.is_code(row) and not rows.is_blank(row):
                number = self._code(number)
            elif definition := self._match_definition(number):
                number = self._first(n for n in self._after(number + definition[0].count("\n")) if self._rows[n])
            elif rows.opens_block(row) or self._underline(number):
                break
            else:
                number += 1
        return self._add("item_text", start, number)

    def _inner(self, content: list[str], start: int) -> "BlockReader":
        return BlockReader(self._found, content, self._first_row + start, self._depth + 1)

    def _list(self, start: int) -> int:
        bullet = rows.bullet(self._rows[start])
        while start < len(self._rows) and rows.bullet(self._rows[start]) == bullet:
            content = rows.item_content(self._rows, start)
            item = self._inner(content, start)
            item._in_item_text = True
            item.read()
            start += len(content)
        # What follows a list within an item is an ordinary paragraph, whose source is not scanned.
        self._in_item_text = False
        return start

    def _quote(self, start: int) -> int:
        """As in CommonMark, a row without a marker belongs to the quote only if it continues a paragraph."""
        content: list[str] = []
        after_lazy_row = False
        for number in range(start, len(self._rows)):
            row = self._rows[number]
            if marker := rows.QUOTE.match(row):
                content.append(row[marker.end() :])
            elif rows.opens_block(row, lone_tags=False) or not (after_lazy_row or self._ends_in_paragraph(content)):
                break
            else:
                content.append(rows.as_continuation(row))
            after_lazy_row = not marker
        self._inner(content, start).read()
        return start + len(content)

    def _ends_in_paragraph(self, content: list[str]) -> bool:
        trial = ParsedBlocks(self._found.budget, quote_takes_any_lazy_line=self._found.quote_takes_any_lazy_line)
        BlockReader(trial, content, depth=self._depth + 1).read()
        return trial.paragraph_end == len(content)

    def _greedy_quote(self, start: int) -> int:
        """The quote is read in stretches, each of some lazy rows and then some marked ones (markdown-lazy-quote)."""
        end = self._greedy_quote_end(start)
        number, after_paragraph = start, False
        while number < end:
            marked = next((n for n in range(number, end) if rows.QUOTE.match(self._rows[n])), end)
            stop = next((n for n in range(marked, end) if not rows.QUOTE.match(self._rows[n])), end)
            stretch = self._inner(rows.quote_content(self._rows[number:stop]), number)
            stretch.read(after_paragraph=after_paragraph)
            if stop == end or stretch._last == "code":
                return stop
            after_paragraph = stretch._last == "paragraph"
            if stretch._last in ("list", "quote"):
                # The inner container is read again, with every row that is left.
                del self._found.blocks[stretch._blocks_before_last :]
                number += stretch._last_start
                again = self._inner(stretch._rows[stretch._last_start :] + self._rows[stop:end], number)
                stop = max(stop, number + again._construct(0)[1])
                if stretch._last == "quote":
                    return stop
            number = stop
        return end

    def _greedy_quote_end(self, start: int) -> int:
        takes_lazy_row = False
        for number in range(start, len(self._rows)):
            self._found.budget.spend(1)
            row = self._rows[number]
            if marker := rows.QUOTE.match(row):
                takes_lazy_row = bool(row[marker.end(1) :].removeprefix(" "))
            elif not takes_lazy_row or self._ends_paragraph(number):
                return number
        return len(self._rows)

    def _join_paragraphs(self) -> None:
        blocks = self._found.blocks
        first, second = blocks[-2:]
        self._found.budget.spend(1, characters=len(first.text))
        blocks[-2:] = [Block("text", f"{first.text}\n{second.text}", range(first.rows.start, second.rows.stop), True)]
