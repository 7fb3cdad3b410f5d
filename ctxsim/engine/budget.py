"""How a context divides the window."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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
        kinds, at_least = Counter[str](), False
        for item in items:
            kinds[item.kind] += item.tokens
            at_least |= not item.size_known
        files, conversation = (sum(kinds.pop(kind, 0) for kind in group) for group in (_FILES, _CONVERSATION))
        return Budget(overhead, dict(kinds), files, conversation, window, at_least, compacts_at, measured)

    @property
    def total(self) -> int:
        return self.overhead + sum(self.setup.values()) + self.files_read + self.conversation

    @property
    def share(self) -> float:
        """Of the window. Above 1, the context does not fit."""
        return self.total / self.window
