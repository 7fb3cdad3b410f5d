"""The record of what the engine did with each candidate, made at the moment of deciding."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ctxsim.text.patterns.pattern_set import Pattern


class Reason(StrEnum):
    # Loaded. These five are the client's own words.
    SESSION_START = auto()
    NESTED_TRAVERSAL = auto()
    PATH_GLOB_MATCH = auto()
    INCLUDE = auto()
    COMPACT = auto()

    # In context, and not as instructions
    LISTED = auto()
    INVOKED = auto()
    PRELOADED = auto()
    SYSTEM_PROMPT = auto()
    HOOK_OUTPUT = auto()

    # The file itself
    MISSING = auto()
    NOT_A_FILE = auto()
    UNREADABLE = auto()
    EMPTY = auto()
    TOO_LARGE = auto()
    REFUSED_EXTENSION = auto()
    NOT_A_RULE = auto()
    NUL_IN_IMPORT = auto()
    DUPLICATE = auto()
    LINK_LEAVES_FOLDER = auto()

    # Imports
    TOO_MANY_HOPS = auto()
    OUTSIDE_IMPORT = auto()
    BAD_FIRST_CHARACTER = auto()
    TRAILING_PUNCTUATION = auto()
    HIDDEN_BY_HTML = auto()

    # Settings and switches
    EXCLUDED = auto()
    DENIED = auto()
    SWITCHED_OFF = auto()
    MAIN_CHECKOUT = auto()
    BLOCKED_BY_CLAUDE_MD = auto()
    NOT_SUPPORTED = auto()
    INVALID = auto()

    # Rules and triggers
    WAITING = auto()
    NO_MATCH = auto()
    ALREADY_LOADED = auto()
    SEEN_BY_MODEL = auto()
    NO_TRIGGER = auto()
    CALL_FAILED = auto()

    # Skills, agents, hooks and plugins
    MALFORMED = auto()
    NOT_INSTALLED = auto()
    NOT_A_SKILL = auto()
    SHADOWED = auto()
    NOT_LISTED = auto()
    SQUEEZED_OUT = auto()
    ASLEEP = auto()
    WOKEN = auto()
    FORKED = auto()
    HOOK_SILENT = auto()
    OVER_CAP = auto()

    # Leaving the context
    NOT_AMONG_NEWEST = auto()
    ONLY_NAMED = auto()
    NO_ROOM = auto()
    DROPPED = auto()


LOADED = frozenset(
    {Reason.SESSION_START, Reason.NESTED_TRAVERSAL, Reason.PATH_GLOB_MATCH, Reason.INCLUDE, Reason.COMPACT}
    | {Reason.LISTED, Reason.INVOKED, Reason.PRELOADED, Reason.SYSTEM_PROMPT, Reason.HOOK_OUTPUT}
)


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Decision:
    """One candidate, loaded or passed over."""

    path: str
    reason: Reason
    detail: str = ""
    """What the reason turns on: a pattern, a token, a switch or a limit."""
    chain: tuple[Place, ...] = ()
    """The files and lines that caused it, outermost first."""
    patterns: tuple[Pattern, ...] = ()
    """What a path rule waits for."""
    tokens: int = 0
    """What a lazy file costs, or would."""
    certain: bool = True
    matched: Pattern | None = None
    """The pattern that made a path rule load."""

    @property
    def loaded(self) -> bool:
        return self.reason in LOADED

    @property
    def written_patterns(self) -> list[str]:
        return list(dict.fromkeys(pattern.written for pattern in self.patterns))
