"""What a log says happened, grouped as Claude Code sent it. Every path is one of this machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ctxsim.engine.events import Event, Parallel, ToolCall
from ctxsim.engine.items import Scope


@dataclass(frozen=True)
class OtherCall(ToolCall):
    """A call that the simulation has no event for."""

    name = "tool"
    called: str

    @property
    def subject(self) -> str:
        return self.called


def as_one_reply(calls: Sequence[ToolCall]) -> list[Event]:
    """Return the one event of a reply's calls, or none if there is no call."""
    return [Parallel(calls)] if len(calls) > 1 else [*calls]


@dataclass(frozen=True)
class LoggedFile:
    """An instruction file, as Claude Code put it in context."""

    path: str
    text: str
    scope: Scope = "project"
    raw: str | None = None
    """The file as it was on disk."""
    parent: str | None = None
    by_pattern: bool = False
    by_plugin: bool = False
    """It is logged before the other files of its round, and sent after them."""


@dataclass(frozen=True)
class LoggedAttachment:
    """A file that was mentioned, or that a compaction brought back as it was on disk."""

    path: str
    text: str | None
    """None for an image or a notebook."""
    whole: bool


@dataclass
class LoggedEvent:
    """A prompt or a tool call."""

    event: Event
    """It can be played on any files: an edit has no `old` and `new`."""
    time: str | None
    folder: str | None = None
    """Where the shell stood."""
    failed: bool = False
    result: str | None = None
    """What the model got back. None if that is unknown, or is not text."""
    sent: str | None = None
    """The text that the model wrote in the call."""
    found: str | None = None
    """The whole file as the call found it."""
    replacements: list[tuple[str, str, int]] = field(default_factory=list)
    """An edit's arguments for `str.replace`."""
    body: str | None = None
    """A skill's text."""
    hooks: list[tuple[str, str]] = field(default_factory=list)
    call_id: str = ""
    uuid: str = ""
    """The id of its record, by which a compaction names what it keeps."""
    is_malformed: bool = False
    """It has an argument that the recorded versions refuse."""
    agent_id: str = ""


@dataclass
class LoggedRound:
    """All that enters between two requests. Claude Code loads lazy files once for the whole of it."""

    events: list[LoggedEvent] = field(default_factory=list)
    loads: list[LoggedFile] = field(default_factory=list)
    attached: list[LoggedAttachment] = field(default_factory=list)
    notices: list[tuple[str, str]] = field(default_factory=list)
    """A changed file, and the lines that were sent."""
    complete: bool = False
    """Whether a file that `loads` lacks was surely not loaded."""
    model: str | None = None
    """The model that it was sent to."""

    @property
    def calls(self) -> list[LoggedEvent]:
        """The calls of the reply that began it. They come before its prompts."""
        return [logged for logged in self.events if isinstance(logged.event, ToolCall)]


@dataclass
class LoggedStart:
    """The start, a compaction or a resume: a point at which Claude Code discovers its startup files."""

    event: Event | None
    time: str | None
    version: str | None
    inferred: bool = False
    startup: list[LoggedFile] | None = None
    """None if the log lacks them. After a resume, only those that changed."""
    removed: list[str] = field(default_factory=list)
    brought_back: list[LoggedFile | LoggedAttachment | str] = field(default_factory=list)
    """A bare path is a file that was only named."""
    complete: bool = False
    """Whether an empty `brought_back` means that nothing came back."""
    preserved: dict[str, list[LoggedFile | LoggedAttachment]] = field(default_factory=dict)
    """The id of each record that a compaction leaves in place, with its files."""
    lacks_preserved: bool = False
    """Those records are in an earlier log."""
    skills: list[tuple[str, str]] = field(default_factory=list)
    """The name and text of each that a compaction kept."""
    summary: str | None = None
    model: str | None = None
    """The model that it was sent to."""
    hooks: list[tuple[str, str]] = field(default_factory=list)
