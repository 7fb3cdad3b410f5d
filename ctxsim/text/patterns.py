"""From the `paths` key of a rule to the patterns that decide when it loads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ctxsim.text import braces
from ctxsim.text.frontmatter import Frontmatter
from ctxsim.text.matching import Matcher

BRACE_BUDGET = 1000
"""How many patterns the brace groups of one rule may give (braces-budget)."""


@dataclass(frozen=True)
class PatternDialect:
    """Where clients differ in reading patterns."""

    nested_braces: bool
    """A group ends at its matching `}`, not at the first one (braces-nested)."""


@dataclass(frozen=True)
class Pattern:
    text: str
    """What is matched: braces are expanded and a final `/**` is gone."""
    written: str
    """The comma-separated part that it came from, as the user wrote it."""
    line: int


@dataclass(frozen=True)
class PatternSet:
    patterns: tuple[Pattern, ...]

    def match(self, relative: str) -> Pattern | None:
        """The pattern that makes the rule load for a file, given by its path from the rule's base."""
        index = self._matcher.deciding(relative)
        return None if index is None else self.patterns[index]

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([pattern.text for pattern in self.patterns])


def conditions(frontmatter: Frontmatter, dialect: PatternDialect) -> PatternSet | None:
    """The patterns of a rule, or None if it is unconditional."""
    patterns = []
    budget = BRACE_BUDGET
    for string in _strings(frontmatter.values.get("paths")):
        line = frontmatter.line_of("paths", string)
        for written in braces.split_commas(string):
            expanded = braces.expand(written, nested=dialect.nested_braces, limit=budget) or [written]
            if expanded != [written]:
                budget -= len(expanded)
            texts = (text.removesuffix("/**") for text in expanded)
            patterns += [Pattern(text, written, line) for text in texts if text]
    if all(pattern.text == "**" for pattern in patterns):
        return None
    return PatternSet(tuple(patterns))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
