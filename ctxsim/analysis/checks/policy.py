"""What a team asks of its set-up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ctxsim.engine.tables.clients import Client
from ctxsim.text.patterns.matching import Matcher

if TYPE_CHECKING:
    from datetime import date


class Ignored(NamedTuple):
    """Either part may be left open."""

    codes: Sequence[str]
    paths: Matcher | None

    def covers(self, code: str, relative: str) -> bool:
        on_path = self.paths is None or self.paths.deciding(relative) is not None
        return on_path and (not self.codes or code in self.codes)


@dataclass(frozen=True)
class Policy:
    """Folders are absolute; patterns count from the top of the repository."""

    source: str | None = None
    """The configuration file."""
    clients: Sequence[Client] = ()
    launch_folders: Sequence[str] | None = None
    memory_folders: Sequence[str] = ()
    start_budget: int | None = None
    read_budget: int | None = None
    path_budgets: Mapping[str, int] = field(default_factory=dict)
    ignored: Sequence[Ignored] = ()
    today: "date | None" = None
