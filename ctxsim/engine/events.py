"""What can happen in a conversation. A relative path starts at the launch folder.

An event is declared here, once, with `@declare`. Its word on the command line, its entry in a scenario, its line of
help and its entry in the pickers all follow from `EVENT_TYPES`. A class that adds no field needs no `@dataclass`.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, TypeVar, cast

from ctxsim.engine.event_base import Event as Event
from ctxsim.engine.event_base import Exchange as Exchange
from ctxsim.engine.event_base import ToolCall as ToolCall
from ctxsim.engine.event_base import require_count
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.fs.interface import Content


class EventType(NamedTuple):
    """The declaration of one kind of event."""

    name: str
    cls: type[Event]
    handler: str
    """`MODULE:NAME` in the engine, imported when first needed: a `Tool` for a tool call, or else a function."""
    placeholder: str | None
    """What follows the colon of its word, as in `read:PATH`. None if nothing does."""
    from_word: Callable[..., Event] | None
    """Makes it from what follows the colon. None if only a scenario can give it."""

    @property
    def word(self) -> str:
        return f"{self.name}:{self.placeholder}" if self.placeholder else self.name

    @property
    def summary(self) -> str:
        """The first sentence of its docstring."""
        return re.split(r"(?<=\.)\s", self.cls.__doc__ or "", maxsplit=1)[0]


EVENT_TYPES: dict[str, EventType] = {}
E = TypeVar("E", bound=type[Event])


def declare(name: str, handler: str, placeholder: str | None = None, *, has_word: bool = True) -> Callable[[E], E]:
    def register(cls: E) -> E:
        cls.name = name
        from_word = getattr(cls, "_from_word", cls) if has_word else None
        EVENT_TYPES[name] = EventType(name, cls, handler, placeholder, from_word)
        return cls

    return register


@dataclass(frozen=True, eq=False, repr=False)
class FileEvent(Event):
    """An event that is about one file or folder."""

    path: str

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "path", str(self.path))  # so that a pathlib.Path will do
        if not self.path or "\0" in self.path:
            raise CtxsimError(f"A {self.name} event needs a path, and {self.path!r} is not one.")

    @property
    def subject(self) -> str:
        return self.path

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return replace(self, path=respell(self.path))


@dataclass(frozen=True, eq=False, repr=False)
class FileExchange(FileEvent, Exchange):
    """An event about one file or folder, which the model answers."""


@declare("read", "tools.reading:READ", "PATH")
@dataclass(frozen=True, eq=False, repr=False)
class Read(FileExchange, ToolCall):
    """The model reads a file, or with PATH#L10-20 some lines. `offset` is the first line, and `limit` their number."""

    tool = "Read"
    offset: int | None = field(default=None, kw_only=True)
    limit: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count(self, "offset", 0)
        require_count(self, "limit", 1)

    def __str__(self) -> str:
        first, count = self.lines
        if (first, count) == (1, None):
            return super().__str__()
        return f"{super().__str__()}#L{first}" + {None: "-", 1: ""}.get(count, f"-{first + (count or 0) - 1}")

    @classmethod
    def _from_word(cls, text: str) -> Self:
        found = re.fullmatch(r"(.+)#L([0-9]{1,9})(-L?([0-9]{0,9}))?", text, re.DOTALL)
        if found is None:
            return cls(text)
        first, last = int(found[2]), found[4] if found[3] else found[2]
        if first < 1 or (last and int(last) < first):
            raise CtxsimError(f"The lines of read:{text} must count from 1, and the last cannot come before the first.")
        return cls(found[1], offset=first, limit=int(last) - first + 1 if last else None)

    @property
    def lines(self) -> tuple[int, int | None]:
        """The first line, counted from 1, and how many are read. None is all the rest."""
        return self.offset or 1, self.limit


@declare("write", "tools.writing:WRITE", "PATH")
@dataclass(frozen=True, eq=False, repr=False)
class Write(FileExchange, ToolCall):
    """The model writes a file. Without `text`, the file keeps the text that it has."""

    tool = "Write"
    text: str | None = field(default=None, metadata={"scenario_default": "new\n"})


@declare("edit", "tools.writing:EDIT", "PATH")
@dataclass(frozen=True, eq=False, repr=False)
class Edit(FileExchange, ToolCall):
    """The model edits a file. It replaces `old` by `new`; without them, the text stays as it is."""

    tool = "Edit"
    old: str | None = None
    new: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.old is None) != (self.new is None):
            raise CtxsimError(f"The edit of {self.path} needs both `old` and `new`, or neither.")


@declare("mention", "tools.mentions:mention", "PATH")
class Mention(FileExchange):
    """The user @-mentions a file."""


@declare("grep", "tools.searching:SEARCH", "PATH")
class Grep(FileExchange, ToolCall):
    """The model searches the text of a file or folder."""

    tool = "Grep"


@declare("glob", "tools.searching:SEARCH", "PATH")
class Glob(FileExchange, ToolCall):
    """The model lists the files of a folder."""

    tool = "Glob"


@declare("touch", "tools.changes:touch", "PATH")
class Touch(FileEvent):
    """A file becomes the newest one, with the same text."""


@declare("change", "tools.changes:change", "PATH", has_word=False)
@dataclass(frozen=True, eq=False, repr=False)
class Change(FileEvent):
    """A file changes outside Claude Code. With `None` for its text, it is deleted."""

    text: str | Content | None = field(metadata={"scenario_default": None})


@declare("bash", "tools.commands:BASH", "COMMAND")
@dataclass(frozen=True, eq=False, repr=False)
class Bash(ToolCall):
    """The model runs a shell command. ctxsim computes its output from the files, and never runs it."""

    tool = "Bash"
    command: str

    @property
    def subject(self) -> str:
        return self.command


@declare("powershell", "tools.powershell:POWERSHELL", "COMMAND")
@dataclass(frozen=True, eq=False, repr=False)
class PowerShell(ToolCall):
    """The model runs a PowerShell command, as on Windows. ctxsim never runs it."""

    tool = "PowerShell"
    command: str

    @property
    def subject(self) -> str:
        return self.command


@declare("skill", "skills.skills:SKILL", "NAME")
@dataclass(frozen=True, eq=False, repr=False)
class Skill(ToolCall):
    """The model invokes a skill or a command."""

    tool = "Skill"
    skill: str
    arguments: str = ""

    @classmethod
    def _from_word(cls, text: str) -> Self:
        name, _, arguments = text.partition(" ")
        return cls(name, arguments)

    @property
    def subject(self) -> str:
        return f"{self.skill} {self.arguments}".rstrip()


@declare("subagent", "conversation.subagents:DELEGATE", "TYPE")
@dataclass(frozen=True, eq=False, repr=False)
class Subagent(ToolCall):
    """The model starts a subagent. `events` are the subagent's own tool calls, and any `auto-compact`."""

    tool = "Agent"
    type: str
    events: Iterable[Event] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "events", tuple(self.events))
        for event in self.events:
            if not can_be_in_subagent(event):
                raise CtxsimError(f"A subagent can only call tools, and {event} is not a tool call.")

    @property
    def subject(self) -> str:
        return self.type

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return replace(self, events=[event.with_paths(respell) for event in self.events])


@declare("teammate", "conversation.subagents:DELEGATE", "TYPE")
class Teammate(Subagent):
    """The lead of an agent team starts a teammate. This follows Anthropic's docs, and is not recorded."""


@declare("parallel", "conversation.parallel:parallel", "read:A,read:B")
@dataclass(frozen=True, eq=False, repr=False)
class Parallel(ToolCall):
    """The model makes several tool calls in one reply."""

    calls: Iterable[ToolCall]

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "calls", tuple(self.calls))
        if not self.calls:
            raise CtxsimError("A parallel event needs at least one tool call.")
        for call in self.calls:
            if not isinstance(call, ToolCall) or isinstance(call, Parallel):
                raise CtxsimError(f"Only single tool calls can be parallel, and {call} is not one.")
            if call.usage is not None:
                raise CtxsimError(
                    f"Parallel calls share one reply, so give `usage` to the parallel event, not to {call}."
                )

    @classmethod
    def _from_word(cls, text: str) -> Self:
        """A comma divides two calls only if the name of an event follows it."""
        words = re.split(rf",\s*(?=(?:{'|'.join(EVENT_TYPES)})(?::|,|$))", text)
        return cls(cast("Iterable[ToolCall]", map(parse, words)))

    @property
    def subject(self) -> str:
        return ",".join(map(str, self.calls))

    def with_paths(self, respell: Callable[[str], str]) -> Self:
        return replace(self, calls=[call.with_paths(respell) for call in self.calls])


@declare("prompt", "conversation.prompts:prompt", "TEXT")
@dataclass(frozen=True, eq=False, repr=False)
class Prompt(Exchange):
    """The user types a prompt. Each `@path` in it is a mention, and `/name` at its start invokes a skill."""

    text: str

    @property
    def subject(self) -> str:
        return self.text

    @property
    def command(self) -> tuple[str, str] | None:
        """The name and the arguments, if it is typed as `/name arguments`. A nested skill is `/a/b:name`."""
        typed = re.fullmatch(r"/((?:[^\s/:][^\s:]*:)?[^\s/]+)(?:\s(.*))?", self.text.rstrip(), re.DOTALL)
        return (typed[1], (typed[2] or "").strip()) if typed else None


@declare("compact", "conversation.compaction:compact")
class Compact(Event):
    """The user types /compact."""


@declare("auto-compact", "conversation.compaction:compact")
class AutoCompact(Compact):
    """Claude Code compacts by itself, as if the event before had filled the window."""


@declare("clear", "conversation.lifecycle:clear")
class Clear(Event):
    """The user types /clear."""


@declare("resume", "conversation.lifecycle:resume")
class Resume(Event):
    """The user quits, and comes back with `--continue`."""


WORDS = {name: declared for name, declared in EVENT_TYPES.items() if declared.from_word}
"""The events that can be typed as one word."""


def can_be_in_subagent(event: Event) -> bool:
    return isinstance(event, ToolCall | AutoCompact)


def names_an_event(word: str) -> bool:
    return word.partition(":")[0] in WORDS


def parse(word: str) -> Event:
    """Return the event that is typed as `word`, such as `read:src/a.ts` or `compact`."""
    name, colon, subject = word.partition(":")
    declared = WORDS.get(name)
    if declared is None or declared.from_word is None:
        raise CtxsimError(f"{word!r} is not an event; {suggestion(name, WORDS)}")
    if declared.placeholder is None:
        if colon:
            raise CtxsimError(f"The event `{name}` takes nothing after it, but {word!r} was given.")
        return declared.from_word()
    if not subject:
        raise CtxsimError(f"The event `{name}` needs a subject, as in {declared.word}.")
    if subject[0].isspace() and declared.placeholder not in ("COMMAND", "TEXT"):
        raise CtxsimError(f"{word!r} has a space after its colon; write {name}:{subject.lstrip()}.")
    return declared.from_word(subject)
