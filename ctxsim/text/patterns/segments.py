"""One segment of a rule pattern, and the names that it matches."""

import re
from functools import cached_property

from ctxsim.text.patterns.folding import fold

_SPECIAL = re.compile(r"[*?]|[\[\\].*", re.DOTALL)


class Segment:
    """The text between two slashes of a pattern. `matches` takes a folded name."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.runs = _SPECIAL.split(fold(text))
        """Text that a matching name holds. It starts with the first run and ends with the last."""

    def matches(self, name: str) -> bool:
        head, tail = self.runs[0], self.runs[-1]
        if len(self.runs) == 1:
            return name == head
        if not (name.startswith(head) and name.endswith(tail)):
            return False
        if self.is_one_star:
            return len(name) >= len(head) + len(tail)
        return self._regex is not None and self._regex.match(f"{name}/") is not None

    @cached_property
    def is_one_star(self) -> bool:
        return len(self.runs) == 2 and "[" not in self.text and "\\" not in self.text and "*" in self.text

    @cached_property
    def _regex(self) -> re.Pattern[str] | None:
        from ctxsim.text.patterns.segment_regex import compile_segment

        return compile_segment(self.text)
