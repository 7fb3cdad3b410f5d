"""Where the client's inline Markdown departs from markdown-it's, as rules for that parser."""

import re
import string

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

_ESCAPABLE = frozenset(string.punctuation + "\n")
_ATTRIBUTE = r"""\s++[A-Za-z:_][\w.:-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?"""
_TAG = re.compile(rf"<[A-Za-z][\w-]*+(?:{_ATTRIBUTE})*+\s*+/?>|</[A-Za-z][\w:-]*+\s*+>", re.ASCII)


def install(parser: MarkdownIt) -> None:
    # Entities stay as written (markdown-links), and a line end is white space within its run.
    parser.inline.ruler.disable(["entity", "newline"])
    parser.inline.ruler.at("escape", _escape)
    parser.inline.ruler.before("html_inline", "tag", _tag)
    parser.inline.ruler.push("at_sign", _at_sign)
    # Nothing is rendered, so no destination is unsafe.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]


def _escape(state: StateInline, silent: bool) -> bool:
    """An escape ends a run. Before anything else, a space above all, a backslash is text (token-spaces)."""
    if state.src[state.pos] != "\\" or state.pos + 1 >= state.posMax or state.src[state.pos + 1] not in _ESCAPABLE:
        return False
    if not silent:
        state.push("escape", "", 0)
    state.pos += 2
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """Unlike in CommonMark, a tag's name may contain `_`."""
    tag = _TAG.match(state.src, state.pos, state.posMax)
    if not tag:
        return False
    if not silent:
        state.push("html_inline", "", 0)
    state.pos = tag.end()
    return True


def _at_sign(state: StateInline, silent: bool) -> bool:
    """Note where each `@` of plain text is: markdown-it keeps no positions for inline nodes."""
    if state.src[state.pos] != "@":
        return False
    if not silent:
        state.push("at_sign", "", 0).meta["index"] = state.pos
    state.pos += 1
    return True
