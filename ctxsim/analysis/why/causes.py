"""The main cause of an answer about a file. A `step` is an index into `Evidence.steps`."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from ctxsim.engine.decisions import Decision, Place, Switch
from ctxsim.engine.details import Because
from ctxsim.engine.items import Item

ImportMistake = Literal["letter_case", "trailing_text", "space", "wrong_base"]


class SimpleCause(Enum):
    """The causes that have no details."""

    WAITS_FOR_RESTART = auto()
    """The file appeared after Claude Code last looked for startup files."""
    FOLDER = auto()
    SPECIAL_FILE = auto()
    NOT_INHERITED = auto()
    WRONG_PLACE = auto()
    OUTSIDE_LAUNCH_FOLDER = auto()
    NOT_REFERENCED = auto()
    ONLY_READ = auto()
    """Nothing imports it, but the model has read or written it."""
    SKILL_NOT_INVOKED = auto()
    AGENT_BODY = auto()
    AGENT_MEMORY_TOPIC = auto()
    STYLE_IN_SUBAGENT = auto()


# The file is in context


class Arrived(NamedTuple):
    item: Item
    step: int


class BroughtBack(NamedTuple):
    """A compaction restored it as one of the newest files."""

    item: Item
    step: int
    first_step: int
    first_decision: Decision | None


class PrintedByHook(NamedTuple):
    """The text is the output of a hook that the file declares."""

    event: str


class PastHookCap(NamedTuple):
    """A hook that the file declares prints the text, after the part of its output that reaches the model."""

    event: str
    characters: int
    cap: int
    kept_lines: int


class IgnoredHookText(NamedTuple):
    """A hook that the file declares prints the text, in a form that does not reach the model."""

    event: str
    because: Because


# Claude Code considers the file, and does not hold it now


class KeptOut(NamedTuple):
    decision: Decision
    is_about_folder: bool = False
    """The decision is about a folder that holds the file."""


class LostAt(NamedTuple):
    step: int
    decision: Decision
    is_deleted: bool
    winners: tuple[str, ...]
    """The newer files that a compaction brought back in its place."""


class WaitsForHook(NamedTuple):
    event: str


class WaitsForRead(NamedTuple):
    folder: str
    importer: Place | None


class NoReadLoadsIt(NamedTuple):
    """A path rule that no file triggers."""

    decision: Decision
    base: str | None
    """The folder where its patterns start, if they match no file."""
    lazy_loading_off: Switch | None


# Claude Code never considers the file


class NoSuchFile(NamedTuple):
    other_case: str | None
    """A file whose name differs only in letter case."""


class BrokenLink(NamedTuple):
    target: str


class ImporterNotLoaded(NamedTuple):
    decision: Decision
    """The one about the importer."""


class MissedImport(NamedTuple):
    """An import leads nowhere, and probably means this file."""

    decision: Decision
    mistake: ImportMistake
    correct_path: str
    """From the folder of the importer."""


class WrongName(NamedTuple):
    looked_for: str
    correct_path: str


class OtherProjectsMemory(NamedTuple):
    own_folder: str


class AutoMemoryOff(NamedTuple):
    switch: Switch


class MemoryTopic(NamedTuple):
    index_line: int | None
    """The line of the index that names it."""
    is_named_in_context: bool


class ReadsRefused(NamedTuple):
    folder: str
    decision: Decision


class NotLookedFor(NamedTuple):
    folder: str


class ReadsLoadNothing(NamedTuple):
    decision: Decision


# Skills, agents, their memory, and output styles


class SkillNotFoundYet(NamedTuple):
    folder: str


class SupportingFile(NamedTuple):
    skill: str


class StyleNotChosen(NamedTuple):
    chosen: str | None
    ignored_settings: tuple[Decision, ...]


class BrokenPlugin(NamedTuple):
    decision: Decision


class PluginNotLoaded(NamedTuple):
    root: str
    part: str
    """`skills`, `commands` or `agents`."""


class NotPartOfPlugin(NamedTuple):
    part: str


class MemoryOfAgent(NamedTuple):
    agent: str
    refusal: Decision | None = None
    """Why even that agent does not get it."""


class MemoryOfNoAgent(NamedTuple):
    folder_name: str


class NotFoundAtLaunch(NamedTuple):
    part: str
    """The name of its folder in `.claude`."""
    found_from: str | None = None
    """A launch folder from which it is found."""
    is_found_without_arguments: bool = False


FileCause = (
    SimpleCause
    | Arrived
    | BroughtBack
    | PrintedByHook
    | PastHookCap
    | IgnoredHookText
    | KeptOut
    | LostAt
    | WaitsForHook
    | WaitsForRead
    | NoReadLoadsIt
    | NoSuchFile
    | BrokenLink
    | ImporterNotLoaded
    | MissedImport
    | WrongName
    | OtherProjectsMemory
    | AutoMemoryOff
    | MemoryTopic
    | ReadsRefused
    | NotLookedFor
    | ReadsLoadNothing
    | SkillNotFoundYet
    | SupportingFile
    | StyleNotChosen
    | BrokenPlugin
    | PluginNotLoaded
    | NotPartOfPlugin
    | MemoryOfAgent
    | MemoryOfNoAgent
    | NotFoundAtLaunch
)
