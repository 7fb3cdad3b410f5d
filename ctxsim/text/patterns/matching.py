"""Claude Code's variant of gitignore matching, in bounded time.

A pattern is walked segment by segment, because Claude Code judges each folder of a path on its own and because one
expression for a whole pattern can backtrack without end.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from ctxsim.caches import text_cache
from ctxsim.text.javascript import WHITE_SPACE
from ctxsim.text.patterns.folding import NEVER, fold
from ctxsim.text.patterns.segments import Segment

_ANY_FOLDERS = "**"
_OPEN_CLASS = r"\[[^\]/*?\\]*+\*\*"
_CLASS_TO_WILDCARD = re.compile(r"(?<!\\)\[[^\[\]*?\\]*+(?=\*(?!\*)|\?)")
_LITERAL_START = re.compile(r"[^*?\[\\]*")


def is_below_base(path: str) -> bool:
    """Return whether patterns are tried on `path` at all. Claude Code takes even `..data/x` to be outside."""
    return bool(path) and not path.startswith("..")


class Matcher:
    """An ordered list of patterns. A pattern is not taken apart until a path starts as it does."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._globs = list(map(parse_pattern, patterns))
        self._prefixes = tuple({glob.prefix for glob in self._globs if not glob.negated})

    def deciding(self, path: str) -> int | None:
        """Return the index of the pattern that selects `path` or its topmost selected folder."""
        folded = fold(path)
        if not folded.startswith(self._prefixes) or not is_below_base(path):
            return None
        names = folded.split("/")
        last_at_depth = {}
        for index, glob in enumerate(self._globs):
            if folded.startswith(glob.prefix) and glob.needle in folded:
                for depth in glob.depths(names):
                    last_at_depth[depth] = index
        # A `!` cannot take back a file under a selected folder (pattern-negation-under-folder).
        for _, index in sorted(last_at_depth.items()):
            if not self._globs[index].negated:
                return index
        return None


class ParsedPattern:
    """One pattern."""

    def __init__(self, pattern: str) -> None:
        self.negated = pattern.startswith("!")
        body = pattern.removeprefix("!").removeprefix("\ufeff")
        anchored = "/" in body[:-1]
        body = _without_trailing_space(body) or ("*" if self.negated else NEVER)
        if pattern.startswith("#"):
            body = NEVER
        if body.endswith("\\*") and not body.endswith("\\\\*"):
            body = f"{body[:-2]}*"  # A final star cannot be escaped (pattern-regex-leaks).
        opener = body.rfind("[")
        if opener >= 0 and re.fullmatch(_OPEN_CLASS, body[opener:]) and not body[:opener].endswith("\\"):
            body = f"{body[:opener]}*"  # pattern-unclosed-class-before-stars
        if body == "/**":
            body = "/*"
        self.folders_only = body.endswith("/")
        body = body.removesuffix("/").removeprefix("/")
        self._body = body if anchored else f"{_ANY_FOLDERS}/{body}"
        self.prefix = fold(_LITERAL_START.findall(self._body)[0].rstrip("/"))
        """What every matching path starts with, folded."""

    @cached_property
    def needle(self) -> str:
        """What every matching path contains, folded; most often an extension."""
        return max((run for segment in self.segments[-1:] if segment for run in segment.runs), key=len, default="")

    @cached_property
    def segments(self) -> list[Segment | None]:
        """A segment for each name, or None for any number of folders."""
        # An open class runs on over slashes to the next wildcard (pattern-open-class-takes-folders).
        texts = _CLASS_TO_WILDCARD.sub(lambda found: found[0].replace("/", ""), self._body).split("/")
        if texts[:2] == [_ANY_FOLDERS] * 2:
            texts[1] = "*"  # pattern-regex-leaks
        if texts[-1] == _ANY_FOLDERS and not (self.folders_only and len(texts) > 1):
            texts.append("*")
        return [None if text == _ANY_FOLDERS else _segment(text or NEVER) for text in texts]

    def depths(self, names: Sequence[str]) -> Sequence[int]:
        """Each N for which the pattern matches exactly the first N names."""
        reached: Sequence[int] = (0,)
        count = len(names)
        for segment in self.segments:
            if segment is None:
                reached = range(reached[0], count + 1)
            else:
                reached = [depth + 1 for depth in reached if depth < count and segment.matches(names[depth])]
                if not reached:
                    break
        return [depth for depth in reached if 0 < depth < count] if self.folders_only else reached


@text_cache(4096)
def parse_pattern(pattern: str) -> ParsedPattern:
    return ParsedPattern(pattern)


@text_cache(4096)
def _segment(text: str) -> Segment:
    return Segment(text)


def _without_trailing_space(pattern: str) -> str:
    kept = pattern.rstrip(WHITE_SPACE)
    return f"{kept} " if kept != pattern and kept.endswith("\\") else kept
