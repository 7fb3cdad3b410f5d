"""What a context holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from ctxsim.engine.decisions import Decision, Place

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
FILE_KINDS = ("instructions", "attachment")
"""Files that Claude Code itself puts in context."""
DEFINED_KINDS = ("skill", "agent_prompt", "agent_memory", "output_style", "system_prompt")
"""These are a file's own text too, but they are not read as instruction files are."""
LISTING_KINDS = ("skill_listing", "agent_listing")
CONVERSATION_KINDS = ("prompt", "read", "write", "tool_result", "notice", "reference", "summary", "reminder")
"""What the user and the model cause themselves. Claude Code loads all other kinds."""
MANAGED_SETTINGS = "<managed-settings>"
"""The path of the instructions that managed settings hold inline."""


@dataclass(frozen=True, slots=True)
class Item:
    """One thing in context."""

    kind: Kind
    path: str | None
    text: str | None
    tokens: int
    """Of its own text, without Claude Code's wording around it. An unknown size counts as 0."""
    reason: str
    size_known: bool = True
    certain: bool = True
    """False where equal modification times decide whether a compaction brings it back."""
    wrapping: int = 0
    """Tokens of Claude Code's own wording around it."""
    scope: Scope | None = None
    cut: bool = False
    lazy: bool = False
    """True for an instruction file that a trigger loaded, and not the start."""
    imported_by: tuple[Place, ...] = ()
    """The imports that lead to it, outermost first."""
    name: str | None = None
    """Of a skill, agent, style, server, flag or injector. For a hook, its command."""
    decision: Decision | None = field(default=None, compare=False, repr=False)
    """The decision that put it in context. None if it is the event's own text, such as a prompt or a read."""
    relative_path: str | None = field(default=None, compare=False, repr=False)
    """`path` from the top of the repository. None if it has no path, or lies outside the repository."""
    measured: bool = False
    """True if `tokens` is what `ctxsim replay --learn` measured in a real conversation."""

    @property
    def lines(self) -> int:
        return self.text.count("\n") + (not self.text.endswith("\n")) if self.text else 0


def public_name(item: Item) -> str | None:
    """A hook goes by its event: its command may hold a secret, and names end up in pull requests."""
    return item.reason if item.kind == "hook" else item.name


T = TypeVar("T")


class Log(Generic[T]):
    """An immutable sequence that shares its beginning with those it grew from."""

    __slots__ = ("_total", "earlier", "latest", "sums")

    def __init__(self, earlier: "Log[T] | None" = None, latest: tuple[T, ...] = ()) -> None:
        self.earlier, self.latest = earlier, latest
        self._total: int | None = None
        self.sums: object = None
        """A context keeps the sums of these values here, so that the next one only adds to them."""

    def plus(self, *values: T) -> "Log[T]":
        return Log(self, values) if values else self

    def total(self, weigh: Callable[[T], int]) -> int:
        """Return the sum of `weigh` over all values. It is cached, so `weigh` must be the same at every call."""
        pending = []
        log: Log[T] | None = self
        while log and log._total is None:
            pending.append(log)
            log = log.earlier
        total = (log._total or 0) if log else 0
        for log in reversed(pending):
            total = log._total = total + sum(map(weigh, log.latest))
        return total

    def grew_from(self, mark: "Log[T]") -> bool:
        log: Log[T] | None = self
        while log is not None and log is not mark:
            log = log.earlier
        return log is mark

    def since(self, mark: "Log[T]") -> list[T]:
        """Return what was added after this log was `mark`."""
        added: list[T] = []
        log: Log[T] | None = self
        while log and log is not mark:
            added[:0], log = log.latest, log.earlier
        return added

    def __iter__(self) -> Iterator[T]:
        values: list[T] = []
        log: Log[T] | None = self
        while log is not None:
            values += log.latest[::-1]
            log = log.earlier
        return reversed(values)

    def __reversed__(self) -> Iterator[T]:
        log: Log[T] | None = self
        while log:
            yield from reversed(log.latest)
            log = log.earlier
