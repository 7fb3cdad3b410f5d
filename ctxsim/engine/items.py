"""What a context holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from ctxsim.engine.decisions import Place

Scope = Literal["managed", "user", "project", "local", "auto_memory"]
Kind = Literal[
    "instructions",
    "system_prompt",
    "output_style",
    "agent_prompt",
    "agent_memory",
    "agent_listing",
    "skill_listing",
    "skill",
    "hook",
    "mcp_server",
    "injected",
    "attachment",
    "read",
    "prompt",
    "write",
    "tool_result",
    "notice",
    "reminder",
    "reference",
    "summary",
]
MANAGED_SETTINGS = "<managed-settings>"
"""The path of the instructions that managed settings hold inline."""


@dataclass(frozen=True, slots=True)
class Item:
    """One thing in context."""

    kind: Kind
    path: str | None
    text: str | None
    tokens: int
    """Of its own text, without the client's wrapping. What is of unknown size counts as 0."""
    reason: str
    size_known: bool = True
    certain: bool = True
    """False where equal modification times decide whether a compaction brings it back."""
    wrapping: int = 0
    """Tokens of the client's own wording around it."""
    scope: Scope | None = None
    cut: bool = False
    lazy: bool = False
    """An instruction file that a trigger loaded, not the start."""
    imported_by: tuple[Place, ...] = ()
    """The imports that lead to it, outermost first."""
    name: str | None = None
    """Of a skill, agent, style, server, flag or injector. For a hook, its command."""

    @property
    def lines(self) -> int:
        return self.text.count("\n") + (not self.text.endswith("\n")) if self.text else 0


T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Log(Generic[T]):
    """An immutable sequence that shares its beginning with those it grew from."""

    earlier: "Log[T] | None" = None
    latest: tuple[T, ...] = ()

    def plus(self, *values: T) -> "Log[T]":
        return Log(self, values) if values else self

    def __iter__(self) -> Iterator[T]:
        return reversed(list(reversed(self)))

    def __reversed__(self) -> Iterator[T]:
        log: Log[T] | None = self
        while log:
            yield from reversed(log.latest)
            log = log.earlier
