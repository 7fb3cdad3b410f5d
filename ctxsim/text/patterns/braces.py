"""Commas and `{a,b}` groups in the `paths` of a rule."""

import math
import re
from collections.abc import Iterator

from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import length, trim

BUDGET = 1000
"""How many patterns the brace groups of one rule may give (braces-budget)."""
_MAX_EFFORT = 4_000_000
"""Parts that exceed Claude Code's budgets spend none of them, so the work on all parts has a limit of its own."""

_PUNCTUATION = re.compile(r"[{},]")


def split_commas(text: str) -> list[str]:
    """Return the trimmed parts between the commas that stand outside braces. A stray `}` hides later commas too."""
    parts, start = [], 0
    for index, depth in _depths(text, 0):
        if text[index] == "," and depth == 0:
            parts.append(text[start:index])
            start = index + 1
    return [trim(part) for part in (*parts, text[start:])]


class Expander:
    """Expands the parts of one rule, which share Claude Code's budgets."""

    def __init__(self, nested: bool, area: int | None, characters: int | None) -> None:
        self._nested = nested
        self._results = BUDGET
        self._area = area or math.inf
        self._characters = characters or math.inf
        self._effort = 0

    def expand(self, part: str) -> list[str]:
        """Return every choice of alternatives, in order, or `part` itself if they would exceed a budget."""
        if not self._first_group(part):
            return [part]
        results: list[str] = []
        pending = [part]
        characters = 0
        most = min(self._results, self._area / length(part))
        while pending:
            text = pending.pop()
            if not (group := self._first_group(text)):
                results.append(text)
                continue
            before, inside, after = group
            choices = split_commas(inside) if self._nested else [trim(choice) for choice in inside.split(",")]
            written = (len(before) + len(after)) * (len(choices) + 1) + sum(map(len, choices)) + len(choices)
            characters += written
            if len(results) + len(pending) + len(choices) > most or characters > self._characters:
                return [part]
            self._spend(50 + len(inside) + written // 100)
            pending += [before + choice + after for choice in reversed(choices)]
        self._results -= len(results)
        self._area -= len(results) * length(part)
        self._characters -= characters
        return results

    def _first_group(self, text: str) -> tuple[str, str, str] | None:
        """Return the text before, inside and after the first group."""
        start = text.find("{")
        if start < 0:
            return None
        if self._nested:
            end = next((index for index, depth in _depths(text, start) if depth == 0), start)
        else:
            end = text.find("}", start)
        return (text[:start], text[start + 1 : end], text[end + 1 :]) if end > start + 1 else None

    def _spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > _MAX_EFFORT:
            raise CtxsimError("The patterns in `paths` have too many brace groups to expand.")


def _depths(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield the index of each brace and comma, with the number of groups open after it."""
    depth = 0
    for mark in _PUNCTUATION.finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        yield mark.start(), depth
