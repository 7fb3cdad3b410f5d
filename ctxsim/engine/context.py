"""What the model holds at one moment, and the step that led there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast, overload

from ctxsim.engine.budget import Budget, Sums
from ctxsim.engine.decisions import Decision
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import Item, Log


class Contents(NamedTuple):
    """All that a context is made of."""

    front: tuple[Item, ...]
    log: Log[Item]
    fixed_overhead: int
    window: int
    compacts_at: int | None
    overhead_measured: bool = False


class Context(Sequence[Item]):
    """The items in context, in the order in which the model sees them. They are gathered only when asked for."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return (*self._contents.front, *self._contents.log)

    @property
    def instructions(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.kind == "instructions")

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that Claude Code put in: instructions and attachments, but not the model's own reads."""
        return tuple(item.path for item in self.items if item.path and item.kind in ("instructions", "attachment"))

    @property
    def text(self) -> str:
        """All known text, without Claude Code's own wording."""
        return "\n\n".join(item.text for item in self.items if item.text)

    @cached_property
    def tokens(self) -> int:
        return sum(self._sums.tokens.values())

    @property
    def at_least(self) -> bool:
        """Whether `tokens` leaves out something whose size is unknown."""
        return self._sums.at_least

    @cached_property
    def overhead(self) -> int:
        """Tokens of Claude Code's own system prompt, tools and wrapping. A subagent's has only the wrapping."""
        return self._contents.fixed_overhead + self._sums.wrapping

    @cached_property
    def budget(self) -> Budget:
        contents = self._contents
        return self._sums.budget(self.overhead, contents.window, contents.compacts_at, contents.overhead_measured)

    @cached_property
    def _sums(self) -> Sums:
        """Only the items since the last context that was summed are added, so a long timeline takes linear time."""
        log = self._contents.log
        summed: Log[Item] | None = log
        added: list[tuple[Item, ...]] = []
        while summed and summed.sums is None:
            added.append(summed.latest)
            summed = summed.earlier
        earlier = cast(Sums, summed.sums) if summed else Sums()
        log.sums = sums = earlier.plus(item for items in reversed(added) for item in items)
        return Sums().plus(self._contents.front).followed_by(sums)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, index: int | slice) -> Item | tuple[Item, ...]:
        return self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and self.items == other.items

    def __hash__(self) -> int:
        return hash(self.items)

    def __repr__(self) -> str:
        tokens = f"at least {self.tokens:,}" if self.at_least else f"{self.tokens:,}"
        return f"<Context of {len(self)} items, {tokens} tokens>"


@dataclass(frozen=True, repr=False)
class Step:
    """What one event did, and the context that it left."""

    event: Event | None
    """None for the start."""
    context: Context
    decisions: tuple[Decision, ...]
    notes: tuple[str, ...]
    """What to know before relying on this step."""
    subagent: tuple["Step", ...] | None
    """For a subagent event, the subagent's own steps."""
    automatic: bool = False
    """True for a compaction that Claude Code began by itself. No event of the user's stands for such a step."""

    def __repr__(self) -> str:
        return f"<Step {self.event or 'start'}: {self.context.tokens:,} tokens>"


def changes_between(before: Context | None, after: Context) -> tuple[Sequence[Item], Sequence[Item]]:
    """Return what was dropped, and what was added."""
    if before is None:
        return (), after.items
    if extends(after, before):
        return (), after._contents.log.since(before._contents.log)
    return only_in(before, after), only_in(after, before)


def extends(later: Context, earlier: Context) -> bool:
    """Return whether `later` is `earlier` with more history."""
    return later._contents.log.grew_from(earlier._contents.log) and later._contents.front == earlier._contents.front


def without(context: Context, items: Sequence[Item]) -> Context:
    """Return `context` with these very items taken out of its history."""
    gone, contents = set(map(id, items)), context._contents
    return Context(contents._replace(log=Log(latest=tuple(item for item in contents.log if id(item) not in gone))))


def only_in(context: Context, other: Context | None) -> Sequence[Item]:
    """What `context` holds and `other` does not. A text that has only changed its place does not count."""
    shared = Counter((item.kind, item.path, item.name, item.text) for item in other or ())
    found = []
    for item in context:
        key = (item.kind, item.path, item.name, item.text)
        if shared[key]:
            shared[key] -= 1
        else:
            found.append(item)
    return found
