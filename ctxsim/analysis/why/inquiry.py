"""A conversation as the evidence for questions about it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ctxsim.analysis.names import Names
from ctxsim.analysis.survey import Survey, survey
from ctxsim.analysis.why.answer import Why
from ctxsim.engine.context import Context, Step
from ctxsim.engine.conversation import Conversation
from ctxsim.engine.decisions import Decision, Place
from ctxsim.engine.events import Event
from ctxsim.engine.items import Item
from ctxsim.engine.setup import Setup
from ctxsim.engine.world import World, remembered
from ctxsim.fs import paths
from ctxsim.fs.interface import FileSystem

CONVERSATION_KINDS = ("prompt", "read", "write", "tool_result", "notice", "reference", "summary")
"""What the user and the model bring about themselves. The client loads all other kinds."""
_QUOTED = 100
_LISTED = 5


def is_loaded_text(item: Item) -> bool:
    """Whether an item is a file's text that the client put in. A listing only describes a file."""
    return item.path is not None and item.kind not in CONVERSATION_KINDS and not item.kind.endswith("listing")


@remembered
def fresh_survey(world: World) -> Survey:
    """What each file's read loads in a conversation that has just started."""
    return survey(Conversation.start(world.setup.launch, world.fs))


@dataclass(frozen=True, eq=False)
class Inquiry:
    conversation: Conversation
    steps: Sequence[Step]
    subagent: str | None = None
    """The type of the subagent whose steps these are."""

    @staticmethod
    def of(conversation: Conversation) -> "Inquiry":
        return Inquiry(conversation, tuple(conversation.history))

    @property
    def world(self) -> World:
        return self.conversation.turn.world

    @property
    def setup(self) -> Setup:
        return self.world.setup

    @property
    def fs(self) -> FileSystem:
        return self.world.fs

    @property
    def context(self) -> Context:
        return self.steps[-1].context

    @property
    def survey(self) -> Survey:
        return fresh_survey(self.world)

    @cached_property
    def names(self) -> Names:
        return Names.of(self.setup)

    @cached_property
    def decisions(self) -> list[Decision]:
        """The latest first."""
        return [decision for step in reversed(self.steps) for decision in reversed(step.decisions)]

    def real(self, path: str) -> str:
        return (paths.is_absolute(path) and self.fs.real(path)) or path

    def is_same(self, path: str | None, other: str) -> bool:
        return path is not None and (path == other or self.real(path) == self.real(other))

    def copies(self, path: str, context: Context | None = None) -> list[Item]:
        """What the client has loaded of a file, under any of its names."""
        items = self.context if context is None else context
        return [item for item in items if is_loaded_text(item) and self.is_same(item.path, path)]

    def made_about(self, path: str, step: Step) -> Iterator[Decision]:
        """The latest first."""
        return (decision for decision in reversed(step.decisions) if self.is_same(decision.path, path))

    def typed(self, event: Event) -> str:
        return _clipped(str(event.with_paths(self.names)))

    def step_name(self, number: int) -> str:
        event = self.steps[number].event
        return "the start" if event is None else f"step {number} ({self.typed(event)})"

    def folder_name(self, folder: str) -> str:
        return "the launch folder" if folder == self.setup.cwd else f"{self.names(folder)}/"

    def listed(self, files: Iterable[str | None]) -> str:
        names = [self.names(path) for path in dict.fromkeys(files) if path]
        if len(names) > _LISTED + 1:
            names[_LISTED:] = [f"{len(names) - _LISTED:,} more"]
        return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))

    def lines(self, path: str) -> list[str]:
        """A file's lines as an editor numbers them."""
        text = (self.fs.text(path) or "") if paths.is_absolute(path) else ""
        lines = text.removeprefix("\ufeff").removesuffix("\n").split("\n") if text else []
        return [line.removesuffix("\r") for line in lines]

    def quoted(self, why: Why) -> Why:
        """The answer with the text of its chain."""
        chain = tuple(dict.fromkeys(why.chain))
        return replace(why, chain=chain, _quotes=tuple((self.names.place(at), self._quote(at)) for at in chain))

    def _quote(self, place: Place) -> str:
        # A line of settings may hold a secret, and answers end up in the logs of CI.
        if place.line is None or paths.extension(place.path) == ".json":
            return ""
        return _clipped("".join(self.lines(place.path)[place.line - 1 : place.line]).strip())


def _clipped(text: str) -> str:
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…"
