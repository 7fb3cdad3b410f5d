"""From the `paths` key of a rule to the patterns that decide when it loads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ctxsim.errors import CtxsimError
from ctxsim.text.dialects import PatternDialect
from ctxsim.text.patterns.pattern import Pattern

if TYPE_CHECKING:
    from ctxsim.text.patterns.matching import Matcher
    from ctxsim.text.yaml.frontmatter import Frontmatter

MAX_WEIGHT = 400_000
"""How many characters the patterns of one rule may have once their braces are expanded."""


class PatternSet:
    """The patterns of one rule, in order."""

    def __init__(self, patterns: tuple[Pattern, ...]) -> None:
        self.patterns = patterns

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PatternSet) and self.patterns == other.patterns

    def __hash__(self) -> int:
        return hash(self.patterns)

    def __repr__(self) -> str:
        return f"PatternSet({self.patterns})"

    def match(self, relative: str) -> Pattern | None:
        """Return the pattern that makes the rule load for a file, given by its path from the rule's base."""
        index = self._matcher.deciding(relative)
        return None if index is None else self.patterns[index]

    @cached_property
    def _matcher(self) -> Matcher:
        from ctxsim.text.patterns.matching import Matcher

        return Matcher([pattern.text for pattern in self.patterns])


def conditions(frontmatter: Frontmatter, dialect: PatternDialect) -> PatternSet | None:
    """Return the patterns of a rule, or None if it is unconditional. Raises `CtxsimError` past a limit."""
    if "paths" not in frontmatter.values:
        return None
    from ctxsim.text.patterns import braces

    patterns = []
    expander = braces.Expander(dialect.nested_braces, dialect.brace_area, dialect.brace_characters)
    for string in strings_in(frontmatter.values.get("paths")):
        line = frontmatter.line_of("paths", string)
        for written in braces.split_commas(string):
            texts = (text.removesuffix("/**") for text in expander.expand(written))
            patterns += [Pattern(text, written, line) for text in texts if text]
    if sum(_weight(pattern.text) for pattern in patterns) > MAX_WEIGHT:
        raise CtxsimError(f"The patterns in `paths` come to more than {MAX_WEIGHT:,} characters.")
    if all(pattern.text == "**" for pattern in patterns):
        return None
    return PatternSet(tuple(patterns))


def _weight(pattern: str) -> int:
    """Return the work of compiling a pattern, in characters. A range beyond ASCII, as in `[a-я]`, costs far more."""
    return len(pattern) + (1000 * len(re.findall(r"-\\?[^\0-\x7f]", pattern)) if "[" in pattern else 0)


def strings_in(value: object) -> Iterator[str]:
    """Yield the strings of a YAML value, from lists of any depth too."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
