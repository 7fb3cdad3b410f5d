"""The glob dialect of `claudeMdExcludes`: whole paths, exact letter case, braces and extended groups.

A pattern is parsed into steps, and each step maps the places reached in the path to the next ones. Nothing
backtracks and no braces are multiplied out, so any pattern is answered in polynomial time.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from ctxsim.caches import text_cache
from ctxsim.errors import CtxsimError

MAX_LENGTH = 4096
MAX_NESTING = 50
MAX_STEPS = 2_000_000
"""How many places one pattern may visit in one path."""

_POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": "\0-\x7f",
    "blank": " \t",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": "!-/:-@[-`{-~",
    "space": " \t\r\n\v\f",
    "upper": "A-Z",
    "word": "A-Za-z0-9_",
    "xdigit": "A-Fa-f0-9",
}
_CLASS = re.compile(r"\[(\^?+\]?+(?:\[:[a-z]+:\]|[^\]])*+)\]")
_RANGE = re.compile(r"\{([^{},./]+)\.\.([^{},./]+)\}")
_TEXT = re.compile(r'"([^"]*)"?|([\w.-]+|.)', re.DOTALL)


@dataclass(frozen=True)
class _Wildcard:
    """Any number of characters, within one name unless `crosses_folders`."""

    crosses_folders: bool


@dataclass(frozen=True, eq=False)
class _Choice:
    choices: tuple[_Steps, ...]
    operator: str = "@"
    """`@` once, `?` at most once, `+` at least once, `*` any number of times, `!` must not come next."""


_Step = str | re.Pattern[str] | _Wildcard | _Choice
_Steps = tuple[_Step, ...]


def matches(pattern: str, path: str) -> bool:
    """Return whether `pattern` excludes the file at the absolute `path`. Raises `CtxsimError` past a limit."""
    pattern = pattern.replace("\\", "/")
    if not pattern or pattern == path:
        return bool(pattern)
    if len(pattern) > MAX_LENGTH:
        raise _too_complex(pattern)
    parsed = _parse(pattern)
    if parsed is None:
        return False
    negated, steps = parsed
    return (len(path) in _GlobWalk(pattern, path).through(steps, {0})) != negated


def _too_complex(pattern: str) -> CtxsimError:
    return CtxsimError(f"The claudeMdExcludes pattern that starts with {pattern[:40]!r} is too long or too complex.")


@text_cache(16_384)
def _parse(pattern: str) -> tuple[bool, _Steps] | None:
    negated = False
    start = 0
    while pattern.startswith("!", start) and not pattern.startswith("!(", start):
        negated, start = not negated, start + 1
    try:
        parser = _GlobParser(pattern[start:].removeprefix("./"))
        return negated, (_Choice(parser.choices("", 0)),)
    except (ValueError, re.error):
        return None


def _unclosed_parentheses(pattern: str) -> set[int]:
    opened: list[int] = []
    for found in re.finditer(rf"{_CLASS.pattern}|[()]", pattern):
        if found[0] == "(":
            opened.append(found.start())
        elif found[0] == ")" and opened:
            opened.pop()
    return set(opened)


class _GlobParser:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.at = 0
        self.unclosed = _unclosed_parentheses(pattern)

    def choices(self, closer: str, depth: int) -> tuple[_Steps, ...]:
        if depth > MAX_NESTING:
            raise _too_complex(self.pattern)
        choices: list[list[_Step]] = [[]]
        while self.at < len(self.pattern):
            char = self.pattern[self.at]
            if char == closer:
                self.at += 1
                break
            if char == "|" or (char == "," and closer == "}"):
                self.at += 1
                choices.append([])
            else:
                choices[-1] += self.steps(depth)
        else:
            if closer:
                raise ValueError("a group is not closed")
        return tuple(map(tuple, choices))

    def take(self, regex: str | re.Pattern[str]) -> re.Match[str] | None:
        found = re.compile(regex).match(self.pattern, self.at)
        if found:
            self.at = found.end()
        return found

    def steps(self, depth: int) -> _Steps:
        if self.pattern[self.at] in "*/" and (steps := self.across_folders()):
            return steps
        if group := self.group(depth):
            # As in a regular expression, `+` repeats a group and `?` makes one optional (excludes-regex-leaks).
            repeat = self.take(r"(?:\+|(?<=\))\?)(?!\()")
            return (_Choice((group,), repeat[0]),) if repeat else group
        if self.take(r"\*+(?!\()|\*"):
            return (_Wildcard(False),)
        if self.take(r"\?"):
            return (re.compile("[^/]"),)
        found = self.take(_TEXT)
        assert found
        return (found[1] or found[2] or "",)

    def across_folders(self) -> _Steps:
        if self.take(r"(?<![^/])(?:\*\*/)+"):
            return (_Choice(((_Wildcard(True), "/"),), "?"),)
        if self.take(r"(?<![^/{,(|])\*\*(?![^/{},)|])"):
            return (_Wildcard(True),)
        # `a/**` matches `a` too, but `a*/**` does not (excludes-regex-leaks).
        if self.take(r"(?<!\*)(?:/\*\*)+\Z"):
            return (_Choice((("/", _Wildcard(True)),), "?"),)
        return ()

    def group(self, depth: int) -> _Steps:
        opener = self.at + (self.pattern[self.at] in "@?+*!")
        if self.pattern[self.at] not in "@?+*!({[" or opener in self.unclosed:
            return ()
        if found := self.take(r"\(\?([:!])"):
            return (_Choice(self.choices(")", depth + 1), found[1].replace(":", "@")),)
        if found := self.take(r"([@?+*!]?)\("):
            group = _Choice(self.choices(")", depth + 1), found[1] or "@")
            return (group, _Wildcard(False)) if found[1] == "!" else (group,)
        if found := self.take(_RANGE):
            return (_character_class("-".join(sorted(found.groups()))),)
        if self.take(r"\{"):
            choices = self.choices("}", depth + 1)
            return (_Choice(choices),) if len(choices) > 1 else ("{", *choices[0], "}")
        if found := self.take(_CLASS):
            return (_Choice(((_character_class(found[1]),), (found[0],))),)
        return ()


def _character_class(members: str) -> re.Pattern[str]:
    members = re.sub(r"\[:([a-z]+):\]", lambda name: _POSIX_CLASSES.get(name[1], name[0]), members)
    negated = members.startswith("^")
    escaped = re.sub(r"[\[\]&~|^]|(?<=-)-|\A-|-(?=-)", r"\\\g<0>", members[negated:])
    return re.compile(f"[^/{escaped}]" if negated else f"[{escaped}]")


class _GlobWalk:
    """The places in one path that steps can reach."""

    def __init__(self, pattern: str, path: str) -> None:
        self.pattern = pattern
        self.path = path
        self.visits = 0
        self.known: dict[tuple[_Choice, int], set[int]] = {}

    def through(self, steps: _Steps, places: set[int]) -> set[int]:
        for step in steps:
            if not places:
                break
            if isinstance(step, _Choice):
                places = self.group(step, places)
            elif isinstance(step, _Wildcard):
                places = self.run(step, places)
            elif isinstance(step, str):
                places = {place + len(step) for place in places if self.path.startswith(step, place)}
            else:
                matches = [step.match(self.path, place) for place in places]
                places = {found.end() for found in matches if found}
            self.visits += len(places) + 1
            if self.visits > MAX_STEPS:
                raise _too_complex(self.pattern)
        return places

    def run(self, run: _Wildcard, places: set[int]) -> set[int]:
        reached: set[int] = set()
        for place in sorted(places):
            if place not in reached:
                slash = -1 if run.crosses_folders else self.path.find("/", place)
                reached.update(range(place, (len(self.path) if slash < 0 else slash) + 1))
        return reached

    def group(self, group: _Choice, places: set[int]) -> set[int]:
        if group.operator == "!":
            return {place for place in places if not self.once(group, place)}
        if group.operator in "@?":
            reached = set().union(*(self.through(choice, places) for choice in group.choices))
        else:
            reached, fresh = set(), places
            while fresh := set().union(*(self.once(group, place) for place in fresh)) - reached:
                reached |= fresh
        return reached | places if group.operator in "?*" else reached

    def once(self, group: _Choice, place: int) -> set[int]:
        if (group, place) not in self.known:
            self.known[group, place] = set().union(*(self.through(choice, {place}) for choice in group.choices))
        return self.known[group, place]
