"""One size that was looked for in a transcript."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from ctxsim.engine.items import Scope

Measurable = Literal["hook", "mcp_server", "summary", "overhead"]


class Basis(Enum):
    """What a size rests on, or why there is none."""

    LOGGED = auto()
    ONLY_CANDIDATE = auto()
    SILENT = auto()
    NAMES_ONLY = auto()
    LEFT_OVER = auto()
    BILLED = auto()
    NEVER_RAN = auto()
    NEWER_THAN_LOG = auto()
    HOOKS_NOT_LOGGED = auto()
    SEVERAL_CANDIDATES = auto()
    MAY_BE_THE_USERS = auto()
    NOT_CONNECTED = auto()
    TOOLS_NOT_LOGGED = auto()
    NO_USAGE = auto()
    UNKNOWN_IN_REQUEST = auto()


class Reading(NamedTuple):
    kind: Measurable
    name: str
    """A hook's occasion, a server's name, or the launch that an overhead holds for."""
    basis: Basis
    tokens: int | None = None
    times: int = 1
    """How many runs or compactions `tokens` is the mean of."""
    command: str = ""
    path: str | None = None
    """The file that declares it."""
    scope: Scope | None = None
    recorded: int = 0
    """For an overhead, the figure that ctxsim has without this measurement."""
