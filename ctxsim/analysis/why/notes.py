"""What else is worth knowing about a file, beside the main cause. A `step` is an index into `Evidence.steps`."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.decisions import Decision, Place
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import Item
from ctxsim.text.markdown.document import Removal


class SimpleNote(Enum):
    """The notes that have no details."""

    CHANGED_SINCE_LOADING = auto()
    PATHS_OUTSIDE_A_RULE = auto()
    BROKEN_FRONTMATTER = auto()
    ONLY_PARENT_HAS_IT = auto()
    ONLY_NAMED_BY_COMPACTION = auto()
    NO_FILE_TRIGGERS_SKILL = auto()
    LOADS_WITH_APPROVED_IMPORTS = auto()


# What the model holds of a file in context


class SeenInOtherCase(NamedTuple):
    path: str


class SeenThroughLink(NamedTuple):
    path: str


class HeldCopies(NamedTuple):
    item: Item
    copies: int


class CutShort(NamedTuple):
    """Something other than an instruction file has lost its end."""

    item: Item


class IndexCut(NamedTuple):
    """The index of auto memory is over its limit."""

    by: Literal["lines", "size"]
    first_lost: int | None
    """The first line that is lost whole. None if only the end of the last line is."""
    last_line: int


class RemovedText(NamedTuple):
    removals: tuple[Removal, ...]


class PathsMatchEverything(NamedTuple):
    line: int


class IgnoredKeys(NamedTuple):
    keys: tuple[str, ...]


class ImporterWaits(NamedTuple):
    rule: str


class LoadsAnyway(NamedTuple):
    """Without the import that has loaded it."""

    importer: Place | None
    is_rule: bool


class FromFolderAbove(NamedTuple):
    """It lies above the repository."""

    folder: str


class FailedImport(NamedTuple):
    decision: Decision
    place: Place


# What happened at earlier steps


class MissedStep(NamedTuple):
    """A step that might be expected to load the file, and the decision that it did not."""

    step: int
    decision: Decision


class OnlyNamedAt(NamedTuple):
    """A prompt or a shell command names a trigger of the file, in a way that does not count."""

    step: int
    trigger: str


class LimitedAt(NamedTuple):
    """A read or a mention of the file gave only its start, or nothing."""

    step: int
    decision: Decision


class SubagentDiffers(NamedTuple):
    step: int
    parent_has_it: bool
    ended_with_it: bool


class ModelOpenedIt(NamedTuple):
    step: int
    loaded: tuple[str, ...]


# What would load it


class EventsLoadIt(NamedTuple):
    events: tuple[Event, ...]
    item: Item
    other_triggers: int = 0
    new_file_in: str | None = None
    """The folder, if the only event is a read of a file that is not there yet."""


class SubagentLoadsIt(NamedTuple):
    agent: str
    item: Item


class StyleSettingLoadsIt(NamedTuple):
    style: str
    item: Item


class LaunchFolderLoadsIt(NamedTuple):
    folder: str


class VersionsLoadIt(NamedTuple):
    ranges: tuple[tuple[str, str], ...]
    """The first and the last version of each."""


# What the author may have meant


class KnownMistake(NamedTuple):
    mistake: Mistake
    needs_place: bool
    """Its sentences speak of a place in another file, which they do not name."""


class SameNameElsewhere(NamedTuple):
    paths: tuple[str, ...]


class BelongsAt(NamedTuple):
    path: str


class NamedNotImported(NamedTuple):
    place: Place


class EffectOfRead(NamedTuple):
    loads: tuple[str, ...]
    refusal: Decision | None


# Listings, hooks and servers


class ListingEntry(NamedTuple):
    item: Item
    description_dropped: Decision | None


class NoListingEntry(NamedTuple):
    decision: Decision


class ListingEntryLost(NamedTuple):
    step: int


class InvocationFails(NamedTuple):
    decision: Decision


class DeclaredItems(NamedTuple):
    """The hook outputs, or the MCP servers, that come from a settings file."""

    items: tuple[Item, ...]


class SilentHook(NamedTuple):
    decision: Decision


class RightHookShape(NamedTuple):
    event: str


FileNote = (
    SimpleNote
    | SeenInOtherCase
    | SeenThroughLink
    | HeldCopies
    | CutShort
    | IndexCut
    | RemovedText
    | PathsMatchEverything
    | IgnoredKeys
    | ImporterWaits
    | LoadsAnyway
    | FromFolderAbove
    | FailedImport
    | LimitedAt
    | KnownMistake
    | MissedStep
    | OnlyNamedAt
    | SubagentDiffers
    | ModelOpenedIt
    | EventsLoadIt
    | SubagentLoadsIt
    | StyleSettingLoadsIt
    | LaunchFolderLoadsIt
    | VersionsLoadIt
    | SameNameElsewhere
    | BelongsAt
    | NamedNotImported
    | EffectOfRead
    | ListingEntry
    | NoListingEntry
    | ListingEntryLost
    | InvocationFails
    | DeclaredItems
    | SilentHook
    | RightHookShape
)
