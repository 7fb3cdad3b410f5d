"""What all events have in common. A start needs only this, and not the slower `events`, which declares each kind."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import ClassVar, Self

from ctxsim import paths
from ctxsim.errors import CtxsimError


@dataclass(frozen=True, eq=False, repr=False)
class Event:
    """Something that the user or the model does."""

    name: ClassVar[str]

    # These three serve every subclass. To have `dataclass` write them for each would slow the start by a twentieth.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        given = (field.name for field in fields(self) if not field.kw_only or getattr(self, field.name) is not None)
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"

    def __post_init__(self) -> None:
        """A subclass checks its fields here."""

    def __str__(self) -> str:
        """The event as it is typed on the command line."""
        return f"{self.name}:{self.subject}" if self.subject else self.name

    @property
    def subject(self) -> str:
        return ""

    def located(self, folder: str, home: str) -> Self:
        """Return the same event with absolute paths."""
        return self.with_paths(lambda path: paths.locate(path, folder, home))

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return self


@dataclass(frozen=True, eq=False, repr=False)
class Exchange(Event):
    """An event that the model answers."""

    usage: int | None = field(default=None, kw_only=True)
    """The input tokens that the API reports with that answer. Without it, the simulated total stands in."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count(self, "usage", 0)


def require_count(event: Event, name: str, least: int) -> None:
    value = getattr(event, name)
    if value is not None and (type(value) is not int or value < least):
        raise CtxsimError(
            f"The `{name}` of a {event.name} event must be a whole number, {least} or more, not {value!r}."
        )


class ToolCall(Exchange):
    """The model does it, so it can happen in a subagent."""

    tool: ClassVar[str]
