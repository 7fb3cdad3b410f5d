"""What can happen in a conversation. A relative path starts at the launch folder."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from ctxsim import paths
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Content


@dataclass(frozen=True)
class Event:
    name: ClassVar[str]

    def __str__(self) -> str:
        """The event as it is typed on the command line."""
        return f"{self.name}:{self.subject}" if self.subject else self.name

    @property
    def subject(self) -> str:
        return ""

    def located(self, folder: str, home: str) -> Self:
        """The same event with absolute paths."""
        return self.with_paths(lambda path: paths.locate(path, folder, home))

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return self


@dataclass(frozen=True)
class ToolCall(Event):
    """An event that is the model's doing, and so can happen in a subagent."""

    tool: ClassVar[str]


@dataclass(frozen=True)
class FileEvent(Event):
    path: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", str(self.path))  # so that a pathlib.Path will do
        if not self.path or "\0" in self.path:
            raise CtxsimError(f"A {self.name} event needs a path, and {self.path!r} is not one.")

    @property
    def subject(self) -> str:
        return self.path

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return replace(self, path=respell(self.path))


@dataclass(frozen=True)
class Read(FileEvent, ToolCall):
    """The model reads a file."""

    name, tool = "read", "Read"


@dataclass(frozen=True)
class Write(FileEvent, ToolCall):
    """The model writes a file. Without `text`, the file keeps the text that it has."""

    name, tool = "write", "Write"
    text: str | None = None


@dataclass(frozen=True)
class Edit(FileEvent, ToolCall):
    """The model replaces `old` by `new`. Without them, it makes an edit that leaves the text as it is."""

    name, tool = "edit", "Edit"
    old: str | None = None
    new: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.old is None) != (self.new is None):
            raise CtxsimError(f"The edit of {self.path} needs both `old` and `new`, or neither.")


@dataclass(frozen=True)
class Grep(FileEvent, ToolCall):
    """The model searches the text of a file or folder."""

    name, tool = "grep", "Grep"


@dataclass(frozen=True)
class Glob(FileEvent, ToolCall):
    """The model lists the files of a folder."""

    name, tool = "glob", "Glob"


@dataclass(frozen=True)
class Bash(ToolCall):
    """The model runs a shell command. It is worked out from the files, never run."""

    name, tool = "bash", "Bash"
    command: str

    @property
    def subject(self) -> str:
        return self.command


@dataclass(frozen=True)
class Skill(ToolCall):
    """The model invokes a skill or a command."""

    name, tool = "skill", "Skill"
    skill: str
    arguments: str = ""

    @property
    def subject(self) -> str:
        return f"{self.skill} {self.arguments}".rstrip()


@dataclass(frozen=True)
class Subagent(ToolCall):
    """The model delegates to a subagent, whose own tool calls are `events`."""

    name, tool = "subagent", "Agent"
    type: str
    events: Iterable[Event] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "events", tuple(self.events))
        for event in self.events:
            if not isinstance(event, ToolCall):
                raise CtxsimError(f"A subagent can only call tools, and {event} is not a tool call.")

    @property
    def subject(self) -> str:
        return self.type

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return replace(self, events=[event.with_paths(respell) for event in self.events])


@dataclass(frozen=True)
class Teammate(Subagent):
    """The lead of an agent team starts a teammate. This follows the vendor's docs, and is not recorded."""

    name = "teammate"


@dataclass(frozen=True)
class Mention(FileEvent):
    """The user @-mentions a file."""

    name = "mention"


@dataclass(frozen=True)
class Prompt(Event):
    """The user types `text`. Each `@path` in it is a mention, and `/name` at its start invokes a skill."""

    name = "prompt"
    text: str

    @property
    def subject(self) -> str:
        return self.text

    @property
    def command(self) -> tuple[str, str] | None:
        """The name and the arguments, if it is typed as `/name arguments`. A nested skill is `/a/b:name`."""
        typed = re.fullmatch(r"/((?:[^\s/:][^\s:]*:)?[^\s/]+)(?:\s(.*))?", self.text.rstrip(), re.DOTALL)
        return (typed[1], (typed[2] or "").strip()) if typed else None


@dataclass(frozen=True)
class Change(FileEvent):
    """A file changes outside the client. With `None` for its text, it is deleted."""

    name = "change"
    text: str | Content | None


@dataclass(frozen=True)
class Touch(FileEvent):
    """A file becomes the newest one, with the same text."""

    name = "touch"


@dataclass(frozen=True)
class Compact(Event):
    """The user types /compact."""

    name = "compact"


@dataclass(frozen=True)
class AutoCompact(Compact):
    """The client compacts by itself. This is modelled on /compact, and is not recorded."""

    name = "auto-compact"


@dataclass(frozen=True)
class Clear(Event):
    """The user types /clear."""

    name = "clear"


@dataclass(frozen=True)
class Resume(Event):
    """The user quits, and comes back with `--continue`."""

    name = "resume"
