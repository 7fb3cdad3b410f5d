"""Which lines open an HTML block, and where such a block ends."""

import re

_NAMES = """address article aside base basefont blockquote body caption center col colgroup dd details dialog dir
    div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend
    li link main menu menuitem meta nav noframes ol optgroup option p param search section summary table tbody td tfoot
    th thead title tr track ul"""
_KNOWN_NAMES = frozenset(_NAMES.split())
_VERBATIM_NAMES = ("script", "pre", "style", "textarea")
_CLOSERS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}
_ATTRIBUTE = r""" ++[a-z:_][\w.:-]*+(?: *+= *+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?"""
# Unlike in CommonMark, a name may contain `_` (markdown-html-block).
_LONE_TAG = rf"(?:<[a-z][\w-]*+(?:{_ATTRIBUTE})*+ *+/?>|</[a-z][\w-]*+\s*+>)[ \t]*+$"

BLANK_LINE = ""
"""The closer of a block that runs up to the next blank line."""


def closer(row: str, *, lone_tags: bool = True) -> str | None:
    """Return the text, in lower case, that ends the block which this row opens. None if it opens none."""
    if "<" not in row[:4]:
        return None
    markup = row.lstrip(" ").lower()
    for opener, closing in _CLOSERS.items():
        if markup.startswith(opener):
            return closing
    if verbatim := re.match(rf"<({'|'.join(_VERBATIM_NAMES)})(?:[\s>]|$)", markup):
        return f"</{verbatim[1]}>"
    if re.match("<![a-z]", markup):
        return ">"
    if _is_known_tag(markup) or (
        lone_tags and re.match(_LONE_TAG, markup, re.ASCII) and not markup.lstrip("</").startswith(_VERBATIM_NAMES)
    ):
        return BLANK_LINE
    return None


def ends_paragraph(row: str) -> bool:
    """A tag ends a paragraph only at the margin (comment-indented), and only in lower case."""
    return row.startswith("<") and (row.startswith(("!--", *_VERBATIM_NAMES), 1) or _is_known_tag(row))


def _is_known_tag(markup: str) -> bool:
    tag = re.match("</?([a-z1-6]++)(?: |/?>|$)", markup)
    return tag is not None and tag[1] in _KNOWN_NAMES
