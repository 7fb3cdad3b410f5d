"""How much of the auto-memory index loads."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ctxsim.text import javascript
from ctxsim.text.dialects import Cutoff

_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
_QUOTE_MARKS = re.compile(r"^(?:> )+", re.MULTILINE)
_NOT_PLAIN = re.compile("[^\t\n -~\u200c\u200d\ufe0f]")
_UNPRINTABLE_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cn"})
# Unicode's Default_Ignorable_Code_Point, less what those categories already hold.
_IGNORABLE = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


@dataclass(frozen=True)
class Cut:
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


def _clean(text: str) -> str:
    visible = _NOT_PLAIN.sub(lambda found: "" if _is_invisible(found[0]) else found[0], _LINE_END.sub("\n", text))
    return _QUOTE_MARKS.sub("", visible)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in _UNPRINTABLE_CATEGORIES or _IGNORABLE.match(character) is not None
