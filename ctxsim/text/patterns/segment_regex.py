"""The regular expression for a segment that has more than text and one star.

pathspec translates the segment, after it is rewritten where the dialect of Claude Code differs from git's.
"""

import re
from functools import cache

from ctxsim.caches import text_cache
from ctxsim.text.javascript import WHITE_SPACE
from ctxsim.text.patterns.folding import NEVER, as_units, fold, fold_character

_STAR_REGEX = "[^/]*"
# Segments hold only UTF-16 units, so higher characters can carry what pathspec has no spelling for.
_BOUNDARY, _NO_BOUNDARY, _REPEAT = "\U00010000\U00010001\U00010002"
_MARKS_AS_REGEX = str.maketrans({_BOUNDARY: r"\b", _NO_BOUNDARY: r"\B", _REPEAT: "*+"})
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


@text_cache(4096)
def compile_segment(text: str) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(f"/{_CLASS_OR_ESCAPE.sub(_respell, as_units(text))}/")
        return re.compile(_without_backtracking(regex).translate(_MARKS_AS_REGEX), re.ASCII) if regex else None
    except (ValueError, re.error):
        return None


def _respell(found: re.Match[str]) -> str:
    """Write a class, an escape or other text so that pathspec reads it as Claude Code does."""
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


@text_cache(256)
def _folded_range(first: str, last: str) -> str:
    if first == last:
        return fold(first)
    lower_case = "abcdefghijklmnopqrstuvwxyz" if last.isascii() else _lower_case()
    return f"{first}-{last}" + fold("".join(char for char in lower_case if first <= char <= last))


@cache
def _lower_case() -> str:
    return "".join(char for char in map(chr, range(0x10000)) if fold_character(char) != char)


def _without_backtracking(regex: str) -> str:
    """Commit to the first place of each piece between two stars. A later place could only leave less to match."""
    head, *pieces = regex.split(_STAR_REGEX)
    if not pieces:
        return head
    return head + "".join(f"(?>{_STAR_REGEX}?{piece})" for piece in pieces[:-1]) + _STAR_REGEX + pieces[-1]
