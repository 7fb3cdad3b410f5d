"""Where the client's Markdown blocks depart from CommonMark, as rules for markdown-it.

The client settles how far a list item or a quote reaches from the look of each line alone, and then reads the
content as a document of its own. The rules here do the same, so each of them sees plain, unindented rows.
"""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

MAX_DEPTH = 64
"""Lists and quotes nested deeper are read as text, which bounds recursion and time."""

_BULLET = r"(?:[*+-]|[0-9]{1,9}[.)])"
_RULER = r"(?:(?:-[ \t]*+){3,}+|(?:_[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+)$"
_FENCE = r"(?:`{3,}+[^`]*+$|~~~)"
_HEADING = r"#{1,6}(?:\s|$)"
_KNOWN_TAG = rf"</?(?:{'|'.join(block_names)})(?: |/?>|$)"
_VERBATIM_NAME = "script|pre|style|textarea"
_ATTRIBUTE = r""" ++[a-z:_][\w.:-]*+(?: *+= *+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?"""
_ANY_TAG = rf"(?!</?(?:{_VERBATIM_NAME}))(?:<[a-z][\w-]*+(?:{_ATTRIBUTE})*+ *+/?>|</[a-z][\w-]*+\s*+>)[ \t]*+$"

# How an HTML block starts, and the text that ends it. Without such a text, a blank line does.
_HTML_BLOCKS = [
    (re.compile(" {0,3}" + start, re.IGNORECASE | re.ASCII), end and re.compile(end, re.IGNORECASE))
    for start, end in [
        *((rf"<{name}(?:[\s>]|$)", f"</{name}>") for name in _VERBATIM_NAME.split("|")),
        ("<!--", "-->"),
        (r"<\?", r"\?>"),
        ("<![a-z]", ">"),
        (r"<!\[CDATA\[", r"\]\]>"),
        (_KNOWN_TAG, None),
        (_ANY_TAG, None),
    ]
]

_ITEM = re.compile(rf" {{0,3}}({_BULLET})(?:[ \t]|$)")
_QUOTE = re.compile(r" {0,3}>[ \t]?")
_RULER_LINE = re.compile(rf" {{0,3}}{_RULER}")
_UNDERLINE = re.compile(r" {0,3}(?:=++|-++) *+$")
# HTML must stand at the margin to end a paragraph (comment-indented).
_ENDS_PARAGRAPH = re.compile(
    rf" *+$| {{0,3}}(?:{_RULER}|{_HEADING}|>|{_FENCE}|(?:[*+-]|1[.)]) )|{_KNOWN_TAG}|<(?:{_VERBATIM_NAME}|!--)"
)
_ENDS_ITEM_TEXT = re.compile(rf"[ \t]*+$| {{0,3}}(?:{_RULER}|{_HEADING}|>|{_FENCE}|{_BULLET}(?:[ \t]|$))")
_NO_HEADING_TEXT = re.compile(rf"\s*+$|{_BULLET} | {{4}}| {{0,3}}(?:\t|```|~~~|>|#|<[^>]++>$)")
_ENDS_ITEM = re.compile(rf" {{0,3}}(?:```|~~~|#|<[A-Za-z].*>|<!--|{_BULLET}(?:[ \t]|$)|{_RULER})")
_TAKES_NO_LAZY_LINE = re.compile(rf"```|~~~|#|{_RULER}")
_FENCE_LINE = re.compile(r" {0,3}(?:(`{3,}+)[^`]*+$|(~{3,}))")
_TITLE = r"""(?:"(?:\\"?|[^"\\])*+"|'[^'\n]*+(?:\n[^'\n]++)*+\n?'|\([^()]*+\))"""
_DEFINITION = re.compile(
    r" {0,3}\[(?!\s*+\])((?:\\.|[^\[\]\\])++)\]: *+(?:\n[ \t]*+)?(?:[^<\s]\S*+|<.*?>)"
    rf"(?:(?: *+\n[ \t]*+| ++){_TITLE})? *+$",
    re.MULTILINE,
)
_INDENTED_COMMENT = re.compile(" {1,3}<!--")


@dataclass
class Scope:
    """What the rules know about the document, item or quote that they are reading."""

    quote_takes_indented_comment: bool
    depth: int = 0
    item_text: bool = False
    """Whether paragraphs here are a list item's own text."""
    no_underline_before: int = 0
    """The row that the last search for a heading's underline reached, so that no row is searched twice."""


def install(parser: MarkdownIt) -> None:
    for name, rule in [
        ("fence", _fence),
        ("reference", _definition),
        ("blockquote", _quote),
        ("list", _list_item),
        ("html_block", _html),
        ("lheading", _underlined_heading),
        ("paragraph", _paragraph),
    ]:
        parser.block.ruler.at(name, rule)


def _row(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] : state.eMarks[number]]


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


def _push_leaf(state: StateBlock, kind: str, start: int, end: int) -> None:
    token = state.push(kind, "", 0)
    token.content = state.src[state.bMarks[start] : state.eMarks[end - 1]]
    token.map = [start, end]
    state.line = end


def _push_content(state: StateBlock, start: int, rows: list[str], *, item_text: bool) -> None:
    outer: Scope = state.env["scope"]
    env = {**state.env, "scope": Scope(outer.quote_takes_indented_comment, outer.depth + 1, item_text)}
    tokens: list[Token] = []
    state.md.block.parse("\n".join(rows), state.md, env, tokens)
    for token in tokens:
        token.map = token.map and [start + row for row in token.map]
        token.meta["nested"] = True
    state.tokens += tokens
    state.line = start + len(rows)


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opener = _FENCE_LINE.match(_row(state, start))
    if not opener:
        return False
    # Only spaces may follow the closer: with a tab the code goes on (markdown-fence-closer).
    closer = re.compile(rf" {{0,3}}{opener[1] or opener[2]}[`~]*+ *+$")
    state.line = next((number + 1 for number in range(start + 1, end) if closer.match(_row(state, number))), end)
    return True


def _definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    definition = _DEFINITION.match(state.src, state.bMarks[start])
    if not definition:
        return False
    state.env["references"][normalizeReference(definition[1])] = {"href": "", "title": ""}
    _push_leaf(state, "definition", start, start + definition[0].count("\n") + 1)
    return True


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = _row(state, start)
    for opener, closer in _HTML_BLOCKS if "<" in first[:4] else ():
        if not opener.match(first):
            continue
        if not silent:
            rows = range(start, end)
            if closer:
                stops = (number + 1 for number in rows if closer.search(_row(state, number)))
            else:
                stops = (number for number in rows if state.isEmpty(number))
            _push_leaf(state, "html_block", start, next(stops, end))
        return True
    return False


def _underlined_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    scope: Scope = state.env["scope"]
    if start < scope.no_underline_before or _NO_HEADING_TEXT.match(_row(state, start)):
        return False
    number = start + 1
    while number < end:
        row = _row(state, number)
        if _UNDERLINE.match(row):
            _push_leaf(state, "inline", start, number)
            state.line += 1
            return True
        if _NO_HEADING_TEXT.match(row):
            break
        number += 1
    scope.no_underline_before = number
    return False


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    item_text = state.env["scope"].item_text

    def ends_at(number: int) -> bool:
        if item_text:
            return bool(_ENDS_ITEM_TEXT.match(_row(state, number))) or _html(state, number, end, silent=True)
        return bool(_ENDS_PARAGRAPH.match(_row(state, number)))

    _push_leaf(state, "item_text" if item_text else "inline", start, next(filter(ends_at, range(start + 1, end)), end))
    return True


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    scope: Scope = state.env["scope"]
    if scope.depth >= MAX_DEPTH or not _QUOTE.match(_row(state, start)):
        return False
    rows: list[str] = []
    for number in range(start, end):
        row = _row(state, number)
        if marker := _QUOTE.match(row):
            rows.append(row[marker.end() :])
        elif (
            not rows[-1]
            or _ENDS_PARAGRAPH.match(row)
            or _FENCE_LINE.match(rows[-1])
            or (_INDENTED_COMMENT.match(row) and not scope.quote_takes_indented_comment)
        ):
            break
        else:
            rows.append(row)
    _push_content(state, start, rows, item_text=False)
    return True


def _list_item(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    scope: Scope = state.env["scope"]
    first = _row(state, start)
    item = _ITEM.match(first)
    if scope.depth >= MAX_DEPTH or not item:
        return False
    rest = first[item.end(1) :]
    after_blank = not rest.strip()
    # A tab after the bullet does not move the item's margin (comment-after-tab-bullet).
    gap = 1 if after_blank or _indent(rest) > 4 else _indent(rest)
    previous = "   " * (len(rest) - len(rest.lstrip("\t"))) + rest.lstrip("\t")
    margin = item.end(1) + gap
    rows = [previous[gap:]]
    for number in range(start + 1, end):
        row = _row(state, number)
        spaced = row.replace("\t", "    ")
        if (number == start + 1 and after_blank and not row.strip()) or (
            _indent(row) < margin and _ENDS_ITEM.match(row)
        ):
            break
        if _indent(spaced) >= margin or not row.strip():
            rows.append(spaced[margin:])
        elif (
            after_blank
            or _indent(previous) >= 4
            or (_indent(previous) < margin and _TAKES_NO_LAZY_LINE.match(previous.lstrip(" ")))
        ):
            break
        else:
            rows.append(row)
        after_blank = after_blank or not row.strip()
        previous = spaced[margin:]
    _push_content(state, start, rows, item_text=True)
    scope.item_text = False
    return True
