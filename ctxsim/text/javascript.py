"""Strings as Claude Code sees them: JavaScript's white space, and lengths in UTF-16 units."""

WHITE_SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
SPACE = r"(?:[^\S\x1c-\x1f\x85]|\ufeff)"
"""One of them, in a regular expression. A class that lists them all is slow to compile."""
NOT_SPACE = r"(?:[^\s\ufeff]|[\x1c-\x1f\x85])"


def trim(text: str) -> str:
    return text.strip(WHITE_SPACE)


def length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def first_units(text: str, count: int, *, half: str = "") -> str:
    """Return the first `count` units of `text`. A character that the cut would split becomes `half`."""
    kept = text[:count].encode("utf-16-le", "surrogatepass")[: 2 * count].decode("utf-16-le", "surrogatepass")
    return kept if text.startswith(kept) else kept[:-1] + half
