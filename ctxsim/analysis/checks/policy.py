"""What a team asks of its set-up."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from ctxsim.engine.tables.clients import Client
from ctxsim.engine.tables.platforms import Platform

if TYPE_CHECKING:
    from datetime import date

    from ctxsim.text.patterns.matching import Matcher


class Ignored(NamedTuple):
    """One `[[ignore]]` entry of the configuration. A part that is left out covers everything."""

    codes: Sequence[str]
    paths: "Matcher | None"

    def covers(self, code: str, relative: str) -> bool:
        on_path = self.paths is None or self.paths.deciding(relative) is not None
        return on_path and (not self.codes or code in self.codes)


class Policy(NamedTuple):
    """Folders are absolute; patterns count from the top of the repository."""

    source: str | None = None
    """The configuration file."""
    clients: Sequence[Client] = ()
    platforms: Sequence[Platform] = ()
    """Empty if the team has not named them."""
    launch_folders: Sequence[str] | None = None
    memory_folders: Sequence[str] = ()
    start_budget: int | None = None
    read_budget: int | None = None
    path_budgets: Mapping[str, int] = MappingProxyType({})
    ignored: Sequence[Ignored] = ()
    today: "date | None" = None
