"""How much of the auto-memory index loads."""

import re
from typing import Literal, NamedTuple

from ctxsim.text import javascript
from ctxsim.text.dialects import Cutoff

_LINE_END = "\r\n?|[\u2028\u2029]"
_QUOTE_MARKS = r"(?m)^(?:> )+"
_NOT_PLAIN = "[^\t\n -~\u200c\u200d\ufe0f]"
_UNPRINTABLE_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cn"})
# Unicode's Default_Ignorable_Code_Point, without what those categories already hold.
_IGNORABLE = "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
_QUOTED = 80

Loss = tuple[int, float | None, str]
"""The lines of the whole text, its KiB if they are too many, and the start of the first line that is cut off."""


class Cut(NamedTuple):
    text: str
    by: Literal["lines", "size"] | None
    """The limit that decided where the text ends; None if nothing was lost."""
    kept_lines: int
    """How many lines of the given text load, a line cut in the middle included."""


def cut(text: str, cutoff: Cutoff) -> Cut:
    """Apply the limits to the text of a prepared document."""
    kept = "\n".join(text.split("\n", cutoff.lines)[: cutoff.lines])
    by: Literal["lines", "size"] | None = "lines" if len(kept) < len(text) else None
    if javascript.length(kept) > cutoff.units:
        by = "size"
        # A line end that is the first unit past the limit still counts (memory-cut-boundary).
        whole_lines = javascript.first_units(kept, cutoff.units + 1).rpartition("\n")[0]
        kept = whole_lines or javascript.first_units(kept, cutoff.units, half=cutoff.split_character)
    kept_lines = kept.count("\n") + 1 if kept else 0
    return Cut(_clean(kept) if cutoff.cleans else kept, by, kept_lines)


def loss(text: str, cutoff: Cutoff) -> Loss | None:
    """Return what the warning under a cut text says of it, or None if all of it loads."""
    kept, rows, size = cut(text, cutoff), text.split("\n"), javascript.length(text)
    if kept.by is None:
        return None
    first_lost = rows[min(kept.kept_lines, len(rows) - 1)]
    return len(rows), round(size / 1024, 1) if size > cutoff.units else None, first_lost[:_QUOTED]


def _clean(text: str) -> str:
    visible = re.sub(
        _NOT_PLAIN, lambda found: "" if _is_invisible(found[0]) else found[0], re.sub(_LINE_END, "\n", text)
    )
    return re.sub(_QUOTE_MARKS, "", visible)


def _is_invisible(character: str) -> bool:
    import unicodedata

    return unicodedata.category(character) in _UNPRINTABLE_CATEGORIES or re.match(_IGNORABLE, character) is not None
