"""Commas and `{a,b}` groups in the `paths` of a rule."""

import re
from collections.abc import Iterator

from ctxsim.text.javascript import trim

_PUNCTUATION = re.compile(r"[{},]")


def split_commas(text: str) -> list[str]:
    """The trimmed parts between the commas that stand outside braces. A stray `}` hides later commas too."""
    parts, start = [], 0
    for index, depth in _depths(text, 0):
        if text[index] == "," and depth == 0:
            parts.append(text[start:index])
            start = index + 1
    return [trim(part) for part in (*parts, text[start:])]


def expand(pattern: str, *, nested: bool, limit: int) -> list[str] | None:
    """Every choice of alternatives, in order, or None if there are more than `limit`."""
    results: list[str] = []
    pending = [pattern]
    while pending:
        text = pending.pop()
        group = _first_group(text, nested)
        if not group:
            results.append(text)
            continue
        start, end = group
        inside = text[start + 1 : end]
        choices = split_commas(inside) if nested else [trim(choice) for choice in inside.split(",")]
        if len(results) + len(pending) + len(choices) > limit:
            return None
        pending += [text[:start] + choice + text[end + 1 :] for choice in reversed(choices)]
    return results


def _first_group(text: str, nested: bool) -> tuple[int, int] | None:
    start = text.find("{")
    if start < 0:
        return None
    ends = (index for index, depth in _depths(text, start) if text[index] == "}" and (depth == 0 or not nested))
    end = next(ends, start)
    return (start, end) if end > start + 1 else None


def _depths(text: str, start: int) -> Iterator[tuple[int, int]]:
    """The index of each brace and comma, with the number of groups open after it."""
    depth = 0
    for mark in _PUNCTUATION.finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        yield mark.start(), depth
