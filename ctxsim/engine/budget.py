"""How a context divides the window."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from ctxsim.engine.items import CONVERSATION_KINDS, Item

_FILES = ("read", "attachment")
_CONVERSATION = tuple(kind for kind in CONVERSATION_KINDS if kind != "read")


@dataclass(frozen=True)
class Budget:
    """In tokens."""

    overhead: int
    """Claude Code's own system prompt, tools and wrapping."""
    setup: Mapping[str, int]
    """The user's set-up, by the kind of item."""
    files_read: int
    conversation: int
    """Prompts, the model's writes, tool results and the summary. The model's replies are not simulated."""
    window: int
    at_least: bool
    """Whether something of unknown size is left out."""
    compacts_at: int | None = None
    """The total at which Claude Code compacts by itself. None if it does not."""
    overhead_measured: bool = False
    """Whether `overhead` follows what `ctxsim replay --learn` measured in a real conversation."""

    @staticmethod
    def of(
        items: Iterable[Item], overhead: int, window: int, compacts_at: int | None = None, measured: bool = False
    ) -> "Budget":
        return Sums().plus(items).budget(overhead, window, compacts_at, measured)

    @property
    def total(self) -> int:
        return self.overhead + sum(self.setup.values()) + self.files_read + self.conversation

    @property
    def share(self) -> float:
        """Of the window. Above 1, the context does not fit."""
        return self.total / self.window


class Sums(NamedTuple):
    """Of some items."""

    tokens: Mapping[str, int] = MappingProxyType({})
    """By the kind of item, in the order in which each first comes."""
    wrapping: int = 0
    at_least: bool = False

    def plus(self, items: Iterable[Item]) -> "Sums":
        tokens, wrapping, at_least = dict(self.tokens), self.wrapping, self.at_least
        for item in items:
            tokens[item.kind] = tokens.get(item.kind, 0) + item.tokens
            wrapping, at_least = wrapping + item.wrapping, at_least or not item.size_known
        return Sums(tokens, wrapping, at_least)

    def followed_by(self, later: "Sums") -> "Sums":
        tokens = {kind: self.tokens.get(kind, 0) + later.tokens.get(kind, 0) for kind in (*self.tokens, *later.tokens)}
        return Sums(tokens, self.wrapping + later.wrapping, self.at_least or later.at_least)

    def budget(self, overhead: int, window: int, compacts_at: int | None, measured: bool) -> Budget:
        kinds = dict(self.tokens)
        files, conversation = (sum(kinds.pop(kind, 0) for kind in group) for group in (_FILES, _CONVERSATION))
        return Budget(overhead, kinds, files, conversation, window, self.at_least, compacts_at, measured)
