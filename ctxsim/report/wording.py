"""Numbers, sizes and lists in words. Every answer takes these from here."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ctxsim.engine.items import Item


class Size(NamedTuple):
    """A number of tokens, which may leave out something of unknown size."""

    tokens: int
    at_least: bool = False

    @staticmethod
    def of(items: Iterable["Item"]) -> "Size":
        tokens, at_least = 0, False
        for item in items:
            tokens, at_least = tokens + item.tokens, at_least or not item.size_known
        return Size(tokens, at_least)

    def __str__(self) -> str:
        """The figure alone, for a column: `1,200`, `at least 1,200` or `unknown`."""
        if not self.at_least:
            return f"{self.tokens:,}"
        return f"at least {self.tokens:,}" if self.tokens else "unknown"

    @property
    def phrase(self) -> str:
        """The figure with its unit, for a sentence."""
        if not self.at_least:
            return counted(self.tokens, "token")
        return f"at least {counted(self.tokens, 'token')}" if self.tokens else "an unknown number of tokens"


def size(items: Iterable["Item"]) -> str:
    return Size.of(items).phrase


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def listed(words: Sequence[str], most: int = 5) -> str:
    """Join words as `a, b and c`. A long list ends with a count, which always stands for two or more."""
    shown = [*words[:most], f"{len(words) - most:,} more"] if len(words) > most + 1 else list(words)
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def clipped(text: str, length: int = 100) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
