"""What the engine did with each file, skill, agent or hook that it considered, recorded at the moment of deciding."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Self

from ctxsim.engine.details import Because, Cause, Details, Limit, Name, OtherFile
from ctxsim.text.patterns.pattern import Pattern


class Category(Enum):
    """The kinds of reason. Ask for one of these, and not for a list of reasons."""

    LOADED = auto()
    MISSING = auto()
    """Nothing is at a place where Claude Code looks."""
    BAD_FILE = auto()
    """The file is there, and its kind, name, size or text keeps it out."""
    BAD_IMPORT = auto()
    BAD_CONFIGURATION = auto()
    """A settings file, a definition or a plugin is ignored, in whole or in part."""
    TURNED_OFF = auto()
    REPLACED = auto()
    """Another file is used in its place."""
    ALREADY_THERE = auto()
    WAITING = auto()
    """A read of the right file would load it."""
    CALL = auto()
    """It is about the event itself, which failed or loaded nothing."""
    NO_TEXT = auto()
    """Something ran or was triggered, and that alone adds no text."""
    CUT = auto()
    """A limit keeps a part of it out."""
    DROPPED = auto()


class Reason(StrEnum):
    """The values appear in JSON, so they never change."""

    category: Category

    def __new__(cls, value: str, category: Category) -> Self:
        reason = str.__new__(cls, value)
        reason._value_, reason.category = value, category
        return reason

    # The first five are Claude Code's own words.
    SESSION_START = "session_start", Category.LOADED
    NESTED_TRAVERSAL = "nested_traversal", Category.LOADED
    PATH_GLOB_MATCH = "path_glob_match", Category.LOADED
    INCLUDE = "include", Category.LOADED
    COMPACT = "compact", Category.LOADED
    LISTED = "listed", Category.LOADED
    INVOKED = "invoked", Category.LOADED
    PRELOADED = "preloaded", Category.LOADED
    SYSTEM_PROMPT = "system_prompt", Category.LOADED
    HOOK_OUTPUT = "hook_output", Category.LOADED

    MISSING = "missing", Category.MISSING

    NOT_A_FILE = "not_a_file", Category.BAD_FILE
    UNREADABLE = "unreadable", Category.BAD_FILE
    EMPTY = "empty", Category.BAD_FILE
    TOO_LARGE = "too_large", Category.BAD_FILE
    REFUSED_EXTENSION = "refused_extension", Category.BAD_FILE
    NOT_A_RULE = "not_a_rule", Category.BAD_FILE
    NOT_A_SKILL = "not_a_skill", Category.BAD_FILE
    NUL_IN_IMPORT = "nul_in_import", Category.BAD_FILE
    LINK_LEAVES_FOLDER = "link_leaves_folder", Category.BAD_FILE

    TOO_MANY_HOPS = "too_many_hops", Category.BAD_IMPORT
    OUTSIDE_IMPORT = "outside_import", Category.BAD_IMPORT
    BAD_FIRST_CHARACTER = "bad_first_character", Category.BAD_IMPORT
    TRAILING_PUNCTUATION = "trailing_punctuation", Category.BAD_IMPORT
    HIDDEN_BY_HTML = "hidden_by_html", Category.BAD_IMPORT

    INVALID = "invalid", Category.BAD_CONFIGURATION
    MALFORMED = "malformed", Category.BAD_CONFIGURATION
    NOT_INSTALLED = "not_installed", Category.BAD_CONFIGURATION

    EXCLUDED = "excluded", Category.TURNED_OFF
    DENIED = "denied", Category.TURNED_OFF
    SWITCHED_OFF = "switched_off", Category.TURNED_OFF
    MAIN_CHECKOUT = "main_checkout", Category.TURNED_OFF
    NOT_SUPPORTED = "not_supported", Category.TURNED_OFF
    NOT_LISTED = "not_listed", Category.TURNED_OFF

    BLOCKED_BY_CLAUDE_MD = "blocked_by_claude_md", Category.REPLACED
    SHADOWED = "shadowed", Category.REPLACED

    DUPLICATE = "duplicate", Category.ALREADY_THERE
    ALREADY_LOADED = "already_loaded", Category.ALREADY_THERE
    SEEN_BY_MODEL = "seen_by_model", Category.ALREADY_THERE

    WAITING = "waiting", Category.WAITING
    NO_MATCH = "no_match", Category.WAITING
    ASLEEP = "asleep", Category.WAITING
    """A skill with `paths` is not triggered yet."""

    NO_TRIGGER = "no_trigger", Category.CALL
    CALL_FAILED = "call_failed", Category.CALL
    READ_IN_PART = "read_in_part", Category.CALL
    FORKED = "forked", Category.CALL

    WOKEN = "woken", Category.NO_TEXT
    """A file has triggered a skill. Its entry in the listing is a decision of its own."""
    HOOK_SILENT = "hook_silent", Category.NO_TEXT

    SQUEEZED_OUT = "squeezed_out", Category.CUT
    """A skill's description is dropped from the listing."""
    OVER_CAP = "over_cap", Category.CUT

    NOT_AMONG_NEWEST = "not_among_newest", Category.DROPPED
    ONLY_NAMED = "only_named", Category.DROPPED
    NO_ROOM = "no_room", Category.DROPPED
    DROPPED = "dropped", Category.DROPPED


@dataclass(frozen=True, slots=True)
class Place:
    """A file, or one line of it."""

    path: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Decision:
    """One file, skill, agent or hook: loaded or skipped, and why."""

    path: str
    reason: Reason
    details: Details = None
    """What the reason depends on."""
    chain: tuple[Place, ...] = ()
    """The files and lines that caused it, outermost first."""
    patterns: tuple[Pattern, ...] = ()
    """What a path rule waits for."""
    tokens: int = 0
    """What it costs, or would cost."""
    certain: bool = True
    matched: Pattern | None = None
    """The pattern that made a path rule load."""
    rules_folder: str | None = None
    """The rules folder in which it was found, or the rule that imports it. The order within one varies by machine."""
    detail: str = field(init=False, compare=False)
    """`details` as text for people. Code reads `details`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "detail", "" if self.details is None else str(self.details))

    @property
    def loaded(self) -> bool:
        return self.reason.category is Category.LOADED

    @property
    def written_patterns(self) -> list[str]:
        return list(dict.fromkeys(pattern.written for pattern in self.patterns))


class Switch(NamedTuple):
    """A flag, variable or setting that turns something off, and where it is set."""

    name: str
    chain: tuple[Place, ...] = ()

    def skips(self, path: str) -> Decision:
        return Decision(path, Reason.SWITCHED_OFF, Name(self.name), self.chain)


def failure(path: str, cause: Cause, value: str | int = "", chain: tuple[Place, ...] = ()) -> Decision:
    """Return the decision that a tool call fails."""
    return Decision(path, Reason.CALL_FAILED, Because(cause, value), chain)


def no_trigger(path: str, cause: Cause, value: str | int = "", chain: tuple[Place, ...] = ()) -> Decision:
    """Return the decision that an event on `path` loads no instructions."""
    return Decision(path, Reason.NO_TRIGGER, Because(cause, value), chain)


def other_file(decision: Decision) -> str | None:
    return decision.details.path if isinstance(decision.details, OtherFile) else None


def name_in(decision: Decision) -> str | None:
    return decision.details.name if isinstance(decision.details, Name) else None


def limit_in(decision: Decision) -> int | None:
    return decision.details.amount if isinstance(decision.details, Limit) else None


def cause_of(decision: Decision) -> Cause | None:
    return decision.details.cause if isinstance(decision.details, Because) else None
