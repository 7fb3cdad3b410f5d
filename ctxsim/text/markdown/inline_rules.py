"""Inline Markdown, read by markdown-it with Claude Code's rules for escapes, tags, links and emphasis."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ctxsim.text.markdown import limits
from ctxsim.text.markdown.block_rules import label_key
from ctxsim.text.markdown.emphasis import Delimiters
from ctxsim.text.markdown.imports import TextRun

_ESCAPABLE = frozenset(string.punctuation + "\n")
_ATTRIBUTE = r"""\s++[A-Za-z:_][\w.:-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?"""
_TAG = re.compile(rf"<[A-Za-z][\w-]*+(?:{_ATTRIBUTE})*+\s*+/?>|</[A-Za-z][\w:-]*+\s*+>", re.ASCII)
_UNBRACKETED = r"(?:[^\[\]\\]++|\\.)"
_LINK_TEXT = rf"!?\[(?P<text>(?:[^\[\]\\`]++|\\.|`[^`]*+`|\[{_UNBRACKETED}*+\])*+)\]"
_TITLE = r"""(?:"(?:[^"\\]|\\"?)*+"|'(?:[^'\\]|\\'?)*+'|\((?:[^)\\]|\\\)?)*+\))"""
_LINK_START = re.compile(rf"{_LINK_TEXT}\(")
_LINK = re.compile(rf"{_LINK_TEXT}\(\s*+(?P<target><(?:[^\n<>\\]|\\.)++>|[^\s\0-\x1f]*)(?:\s++{_TITLE})?\s*+\)")
_FULL_REFERENCE = re.compile(rf"{_LINK_TEXT}\[(?!\s*+\])(?P<label>{_UNBRACKETED}++)\]")
_SHORT_REFERENCE = re.compile(rf"!?\[(?!\s*+\])(?P<label>(?P<text>{_UNBRACKETED}++))\](?:\[\])?")
_PARENTHESIS = re.compile(r"\\.|[()]")


@dataclass
class _InlineScan:
    labels: set[str]
    budget: limits.WorkLimit
    delimiters: Delimiters
    in_link: bool = False
    previous: str = ""
    """The character of plain text before the current position, underscores aside; empty after any other node."""


def runs(text: str, labels: set[str], budget: limits.WorkLimit) -> Iterator[TextRun]:
    """Yield the runs of plain text that hold an `@`."""
    reading = _InlineScan(labels, budget, Delimiters(text, budget))
    parts: list[str] = []
    at_signs: list[int] = []
    for token in [*_parser().inline.parse(text, _parser(), {"reading": reading}, []), Token("end", "", 0)]:
        if token.type in ("text", "at_sign"):
            parts.append(token.content)
            at_signs += token.meta.values()
        else:
            if at_signs:
                yield TextRun("".join(parts), at_signs)
            parts, at_signs = [], []


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_DEPTH + 2})
    ruler = parser.inline.ruler
    # Entities stay as written (markdown-links), and a line end is white space within its run.
    ruler.disable(["entity", "newline", "image"])
    parser.inline.ruler2.enableOnly([])
    ruler.before("text", "keep_track", _keep_track)
    ruler.at("escape", _escape)
    ruler.at("emphasis", _emphasis)
    ruler.at("link", _link)
    ruler.before("html_inline", "tag", _tag)
    ruler.push("at_sign", _at_sign)
    # Nothing is rendered, so no destination is unsafe.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


# markdown-it sets `silent` only while its own link rules look ahead, so the rules below can ignore it.


def _keep_track(state: StateInline, silent: bool) -> bool:
    """Runs before the other rules at each position, and matches nothing."""
    reading: _InlineScan = state.env["reading"]
    may_search_to_the_end = state.src.startswith(("<!", "<?"), state.pos)
    reading.budget.spend(2, characters=(len(state.src) - state.pos) * may_search_to_the_end)
    if state.pending:
        reading.previous = state.pushPending().content.rstrip("_")[-1:] or reading.previous
    else:
        reading.previous = "@" if state.tokens and state.tokens[-1].type == "at_sign" else ""
    return False


def _escape(state: StateInline, silent: bool) -> bool:
    """An escape ends a run. Before anything else, a space above all, a backslash is text (token-spaces)."""
    if state.src[state.pos] != "\\" or state.pos + 1 >= state.posMax or state.src[state.pos + 1] not in _ESCAPABLE:
        return False
    escaped = state.src[state.pos + 1]
    if escaped in "[]" and state.env["reading"].in_link:
        state.pending += escaped
    else:
        state.push("escape", "", 0)
    state.pos += 2
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """Unlike in CommonMark, a tag's name may contain `_`."""
    tag = _TAG.match(state.src, state.pos, state.posMax)
    if not tag:
        return False
    state.push("html_inline", "", 0)
    state.pos = tag.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "*_":
        return False
    reading: _InlineScan = state.env["reading"]
    found = reading.delimiters.emphasis(state.pos, state.posMax, reading.previous)
    if not found:
        return False
    end, width = found
    _read_content(state, state.pos + width, end - width)
    state.pos = end
    return True


def _link(state: StateInline, silent: bool) -> bool:
    """Links and images. Unlike in CommonMark, a link may hold another (markdown-odd-links)."""
    if not state.src.startswith(("[", "!["), state.pos):
        return False
    place = (state.src, state.pos, state.posMax)
    link = _LINK.match(*place)
    if link or _LINK_START.match(*place):
        state.env["reading"].budget.spend(1, characters=(link.end() if link else state.posMax) - state.pos)
    end = link and _end_of_link(link)
    if not link or not end:
        link = _FULL_REFERENCE.match(*place) or _SHORT_REFERENCE.match(*place)
        if not link or label_key(link["label"]) not in state.env["reading"].labels:
            return False
        end = link.end()
    if link[0].startswith("!"):
        state.push("image", "", 0)
    else:
        outer: _InlineScan = state.env["reading"]
        delimiters = Delimiters(link["text"], outer.budget, link.start("text"))
        state.env["reading"] = replace(outer, delimiters=delimiters, in_link=True)
        _read_content(state, *link.span("text"))
        state.env["reading"] = outer
    state.pos = end
    return True


def _end_of_link(link: re.Match[str]) -> int | None:
    if link["target"].startswith("<"):
        return link.end() if link["target"].endswith(">") else None
    depth = 0
    for mark in _PARENTHESIS.finditer(link.string, *link.span("target")):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if depth < 0:
            return mark.end()
    return link.end()


def _read_content(state: StateInline, start: int, end: int) -> None:
    state.push("open", "", 1)
    limits.check_depth(state.level)
    outer_end, state.pos, state.posMax = state.posMax, start, end
    state.md.inline.tokenize(state)
    state.posMax = outer_end
    state.push("close", "", -1)


def _at_sign(state: StateInline, silent: bool) -> bool:
    """Note where each `@` of plain text is: markdown-it keeps no positions for inline nodes."""
    if state.src[state.pos] != "@":
        return False
    token = state.push("at_sign", "", 0)
    token.content, token.meta["index"] = "@", state.pos
    state.pos += 1
    return True
