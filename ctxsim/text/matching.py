"""The client's variant of gitignore matching, in bounded time.

pathspec translates each segment of a pattern. The segments are walked here, because the client judges each folder
of a path on its own and because one expression for a whole pattern can backtrack without end.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from ctxsim.text.javascript import WHITE_SPACE

_ANY_FOLDERS = "**"
_STAR_REGEX = "[^/]*"
_NOTHING = re.compile("(?!)")

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_PLAIN = re.compile(r"[\w./@-]*", re.ASCII)
_CLASS_OR_ESCAPE = re.compile(r"\[(?P<members>(?:\\.|[^\]\\])*+)(?P<closed>\]?)|\\(?P<escaped>.)", re.DOTALL)
_MEMBER = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)
# No name holds NUL, so in a pattern it stands for "cannot match".
_REGEX_ESCAPES = {
    "d": "[0-9]",
    "D": "[!0-9]",
    "w": "[0-9a-z_]",
    "W": "[!0-9a-z_]",
    "s": f"[{WHITE_SPACE}]",
    "S": f"[!{WHITE_SPACE}]",
    **dict.fromkeys("?cfnrtv", "\0"),
}


class Matcher:
    """An ordered list of patterns. Nothing is compiled until a path has the literal parts of a pattern."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules = [_Rule(pattern) for pattern in patterns]
        self._prefixes = tuple({rule.prefix for rule in self._rules if not rule.negated})

    def deciding(self, path: str) -> int | None:
        """The index of the pattern that selects `path` or its topmost selected folder."""
        lower = path.lower()
        if not lower.startswith(self._prefixes) or not path or path.startswith(".."):
            return None
        last_at_depth = {}
        for index, rule in enumerate(self._rules):
            if rule.needle in lower and lower.startswith(rule.prefix):
                for depth in rule.depths(_names(path)):
                    last_at_depth[depth] = index
        # A `!` cannot take back a file under a selected folder (pattern-negation-under-folder).
        for _, index in sorted(last_at_depth.items()):
            if not self._rules[index].negated:
                return index
        return None


class _Rule:
    def __init__(self, pattern: str) -> None:
        self.negated = pattern.startswith("!")
        body = pattern.removeprefix("!").removeprefix("\ufeff")
        anchored = "/" in body[:-1]
        body = _without_trailing_space(body) or ("*" if self.negated else "\0")
        if pattern.startswith("#"):
            body = "\0"
        self._folders_only = body.endswith("/")
        body = body.removesuffix("/").removeprefix("/")
        self._body = body if anchored else f"{_ANY_FOLDERS}/{body}"
        literal = re.split(r"[\[\\]", self._body, maxsplit=1)[0].lower()
        runs = _PLAIN.findall(literal)
        self.prefix: str = runs[0].rstrip("/")
        """What every matching path starts with, in lower case."""
        self.needle: str = max(reversed([run.strip("/") for run in runs[1:]]), key=len, default="")
        """What every matching path contains, in lower case; most often an extension."""

    def depths(self, names: Sequence[str]) -> Sequence[int]:
        """Each N for which the pattern matches exactly the first N names."""
        reached: Sequence[int] = (0,)
        count = len(names)
        for segment in self._segments:
            if segment is None:
                reached = range(reached[0], count + 1)
            else:
                reached = [depth + 1 for depth in reached if depth < count and segment.match(names[depth])]
                if not reached:
                    break
        return [depth for depth in reached if depth < count] if self._folders_only else reached

    @cached_property
    def _segments(self) -> list[re.Pattern[str] | None]:
        """An expression for each name, or None for any number of folders."""
        texts = _as_units(self._body).split("/")
        if texts[-1] == _ANY_FOLDERS and not (self._folders_only and len(texts) > 1):
            texts.append("*")
        return [None if text == _ANY_FOLDERS else _compile_segment(text) for text in texts]


@lru_cache(maxsize=64)
def _names(path: str) -> list[str]:
    """Each name of the path, closed by the slash that a segment's expression ends with."""
    return [f"{name}/" for name in _as_units(path).split("/")]


def _as_units(text: str) -> str:
    """Spell an emoji as two UTF-16 units, since it takes two `?` to match one."""
    if text.isascii():
        return text
    return _ASTRAL.sub(lambda found: chr(0xD7C0 + (ord(found[0]) >> 10)) + chr(0xDC00 + ord(found[0]) % 1024), text)


def _without_trailing_space(pattern: str) -> str:
    kept = pattern.rstrip(WHITE_SPACE)
    return f"{kept} " if kept != pattern and kept.endswith("\\") else kept


@lru_cache(maxsize=4096)
def _compile_segment(segment: str) -> re.Pattern[str]:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if not segment:
        return _NOTHING
    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(f"/{_CLASS_OR_ESCAPE.sub(_respell, segment)}/")
        return re.compile(_without_backtracking(regex), re.IGNORECASE) if regex else _NOTHING
    except (ValueError, re.error):
        return _NOTHING


def _respell(found: re.Match[str]) -> str:
    """Write a class or an escape so that pathspec reads it as the client does."""
    if found["escaped"]:
        return _REGEX_ESCAPES.get(found["escaped"], found[0])
    if not found["closed"]:
        return "\0"
    # A reversed range, as in `[post-id]`, is dropped.
    ranges = [(first, last or first) for first, last in _MEMBER.findall(found["members"])]
    members = "\0".join(f"{first}-{last}" if first < last else first for first, last in ranges if first <= last)
    # The leading NUL keeps `!` and `^` from negating the class (pattern-classes).
    return f"[\0{members}]"


def _without_backtracking(regex: str) -> str:
    """Commit to the first place of each piece between two stars. A later place could only leave less to match."""
    head, *pieces = regex.split(_STAR_REGEX)
    if not pieces:
        return head
    return head + "".join(f"(?>{_STAR_REGEX}?{piece})" for piece in pieces[:-1]) + _STAR_REGEX + pieces[-1]
