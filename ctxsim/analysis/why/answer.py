"""The answer to one question."""

import unicodedata
from dataclasses import dataclass, field

from ctxsim.engine.decisions import Place
from ctxsim.engine.events import Event


@dataclass(frozen=True)
class Why:
    """Why a file or a line is in context, or why not. Printed, it is the whole explanation."""

    path: str
    loaded: bool
    """Whether the client put the file in context, or for a line, whether the model has it by any way."""
    reason: str
    verdict: str
    """The answer and its cause, in one sentence."""
    chain: tuple[Place, ...] = ()
    """The files and lines behind it, outermost first."""
    remarks: tuple[str, ...] = ()
    certain: bool = True
    """False where equal modification times decide it."""
    line: int | None = None
    loads_after: tuple[Event, ...] = ()
    """Events that would load the file. They have been played to make sure."""
    _quotes: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """For each place of the chain, its short name and the text that stands there."""

    @property
    def message(self) -> str:
        return " ".join((self.verdict, *self.remarks))

    def __str__(self) -> str:
        quotes = (f"  {name}  {text}".rstrip() for name, text in self._quotes)
        return "\n".join(map(printable, (self.verdict, *quotes, *self.remarks)))


def printable(line: str) -> str:
    """`line` with all that a terminal would obey written as an escape."""
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1] for char in line
    )
