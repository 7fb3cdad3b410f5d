"""From the `paths` key of a rule to the patterns that decide when it loads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ctxsim.errors import CtxsimError
from ctxsim.text.dialects import PatternDialect
from ctxsim.text.patterns import braces, segments
from ctxsim.text.patterns.matching import Matcher
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.yaml.frontmatter import Frontmatter

MAX_WEIGHT = 400_000
"""How many characters the patterns of one rule may have once their braces are expanded."""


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
    """The patterns of a rule, or None if it is unconditional. Raises `CtxsimError` past a limit."""
    patterns = []
    expander = braces.Expander(dialect.nested_braces, dialect.brace_area, dialect.brace_characters)
    for string in _strings(frontmatter.values.get("paths")):
        line = frontmatter.line_of("paths", string)
        for written in braces.split_commas(string):
            texts = (text.removesuffix("/**") for text in expander.expand(written))
            patterns += [Pattern(text, written, line) for text in texts if text]
    if sum(segments.weight(pattern.text) for pattern in patterns) > MAX_WEIGHT:
        raise CtxsimError(f"The patterns in `paths` come to more than {MAX_WEIGHT:,} characters.")
    if all(pattern.text == "**" for pattern in patterns):
        return None
    return PatternSet(tuple(patterns))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
