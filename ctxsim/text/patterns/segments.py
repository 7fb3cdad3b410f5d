"""One segment of a rule pattern, and the names that it matches.

pathspec translates the segment, after it is respelled where the client's dialect is not git's.
"""

from __future__ import annotations

import re
from functools import cache, cached_property, lru_cache

from ctxsim.text.javascript import WHITE_SPACE

NEVER = "\0"
"""No name holds NUL, so in a pattern it stands for "cannot match"."""

_STAR_REGEX = "[^/]*"
# Segments hold only UTF-16 units, so higher characters can carry what pathspec has no spelling for.
_BOUNDARY, _NO_BOUNDARY, _REPEAT = "\U00010000\U00010001\U00010002"
_MARKS_AS_REGEX = str.maketrans({_BOUNDARY: r"\b", _NO_BOUNDARY: r"\B", _REPEAT: "*+"})
_WIDE_RANGE = re.compile(r"-\\?[^\0-\x7f]")
_SPECIAL = re.compile(r"[*?]|[\[\\].*", re.DOTALL)
_CLASS_OR_ESCAPE = re.compile(
    r"\[(?P<members>(?:\\.|[^\]\\*?])*+)(?P<closer>[\]?]|\*+|)|\\(?P<escaped>.)|(?P<text>[^\[\\]+)", re.DOTALL
)
_MEMBER = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)
_SETS = {"d": "0-9", "w": "0-9A-Z_", "s": WHITE_SPACE}
_REGEX_ESCAPES = {
    **{letter: f"[{members}]" for letter, members in _SETS.items()},
    **{letter.upper(): f"[!{members}]" for letter, members in _SETS.items()},
    "b": _BOUNDARY,
    "B": _NO_BOUNDARY,
    **dict.fromkeys("?cfnrtv0123456789", NEVER),
}


def fold(text: str) -> str:
    """`text` as it is compared: in one letter case, and in UTF-16 units, so that an emoji takes two `?`."""
    return text.upper() if text.isascii() else "".join(map(_fold_character, _as_units(text)))


def weight(pattern: str) -> int:
    """The work of compiling `pattern`, in characters. A range beyond ASCII, as in `[a-я]`, is far dearer than most."""
    return len(pattern) + (1000 * len(_WIDE_RANGE.findall(pattern)) if "[" in pattern else 0)


class Segment:
    """Names are given to it folded."""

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
        if self._is_one_star:
            return len(name) >= len(head) + len(tail)
        return self._regex is not None and self._regex.match(f"{name}/") is not None

    @cached_property
    def _is_one_star(self) -> bool:
        return len(self.runs) == 2 and "[" not in self.text and "\\" not in self.text and "*" in self.text

    @cached_property
    def _regex(self) -> re.Pattern[str] | None:
        return _compile(self.text)


def _as_units(text: str) -> str:
    return "".join(
        char if char < "\U00010000" else chr(0xD7C0 + (ord(char) >> 10)) + chr(0xDC00 + ord(char) % 1024)
        for char in text
    )


def _fold_character(char: str) -> str:
    """JavaScript's rule: `ß` does not become two letters, and `ſ` does not become an ASCII one."""
    upper = char.upper()
    return upper if len(upper) == 1 and upper.isascii() == char.isascii() else char


@lru_cache(maxsize=4096)
def _compile(text: str) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(f"/{_CLASS_OR_ESCAPE.sub(_respell, _as_units(text))}/")
        return re.compile(_without_backtracking(regex).translate(_MARKS_AS_REGEX), re.ASCII) if regex else None
    except (ValueError, re.error):
        return None


def _respell(found: re.Match[str]) -> str:
    """Write a class, an escape or other text so that pathspec reads it as the client does."""
    if found["text"]:
        return re.sub(r"\*+", "*", fold(found["text"]))
    if found["escaped"]:
        return _REGEX_ESCAPES.get(found["escaped"], fold(found[0]))
    if not found["closer"]:
        return NEVER
    listed = re.sub(r"(?s)\\(.)", lambda escape: _SETS.get(escape[1], escape[0]), found["members"])
    # A wildcard ends a class, and adds to it (pattern-regex-leaks).
    listed += "" if found["closer"] == "]" else "[^"
    # A reversed range, as in `[post-id]`, is dropped.
    ranges = [(first, last or first) for first, last in _MEMBER.findall(listed)]
    members = NEVER.join(_folded_range(first, last) for first, last in ranges if first <= last)
    # The leading NUL keeps `!` and `^` from negating the class (pattern-classes).
    return f"[{NEVER}{members}]" + (_REPEAT if "*" in found["closer"] else "")


@lru_cache(maxsize=256)
def _folded_range(first: str, last: str) -> str:
    if first == last:
        return fold(first)
    lower_case = "abcdefghijklmnopqrstuvwxyz" if last.isascii() else _lower_case()
    return f"{first}-{last}" + fold("".join(char for char in lower_case if first <= char <= last))


@cache
def _lower_case() -> str:
    return "".join(char for char in map(chr, range(0x10000)) if _fold_character(char) != char)


def _without_backtracking(regex: str) -> str:
    """Commit to the first place of each piece between two stars. A later place could only leave less to match."""
    head, *pieces = regex.split(_STAR_REGEX)
    if not pieces:
        return head
    return head + "".join(f"(?>{_STAR_REGEX}?{piece})" for piece in pieces[:-1]) + _STAR_REGEX + pieces[-1]
