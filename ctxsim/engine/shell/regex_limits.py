"""Patterns that the `regex` package must not be given: its time limit covers neither compiling nor memory."""

import re

_MAX_COMPILED_SIZE = 1_000_000
_REPEAT = re.compile(r"([]\w.]|\(\?:(?:\[[^()]*\]|\\?[^()])\))?(?:\{\s*0*([0-9]{1,9})|(?<=\))\+)")
_RECURSION = re.compile(r"\(\?(?:[R&]|[-+]?[0-9]|P[>&])")


def is_too_large(source: str) -> bool:
    """Repeats are unrolled. Each of a group is taken to copy the whole pattern; those of one character cannot nest."""
    size, longest = len(source), 1
    for character, count in _REPEAT.findall(source):
        copies = int(count or 1) + 1
        size, longest = (size, max(longest, copies)) if character else (size * copies, longest)
    return size * longest > _MAX_COMPILED_SIZE


def recurses(source: str) -> bool:
    """Endless recursion fills the memory before the time is up."""
    return _RECURSION.search(source) is not None
