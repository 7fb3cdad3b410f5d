"""Make a repository's text safe to print."""

import re
import unicodedata

# Controls, the marks that reorder text, and the stand-ins for bytes of a name that is not UTF-8.
_UNSAFE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
UNSAFE_IN_TEXT = f"[{_UNSAFE}]"
_UNSAFE_IN_LINE = f"[\t\n{_UNSAFE}]"


def safe(text: str, *, multiline: bool = False) -> str:
    """Return `text` with all that a terminal would obey written as an escape."""
    if text.isprintable():
        return text
    return re.sub(UNSAFE_IN_TEXT if multiline else _UNSAFE_IN_LINE, lambda found: ascii(found[0])[1:-1], text)


def printable(line: str) -> str:
    """Like `safe`, and also show characters that take no room, for text that is quoted to be looked at closely."""
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1] for char in line
    )
