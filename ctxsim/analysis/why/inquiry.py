"""A conversation as the evidence for questions about it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from ctxsim import paths
from ctxsim.analysis.map.survey import LazyFile, LazySkill, Survey, survey
from ctxsim.analysis.names import PathNames
from ctxsim.analysis.why.answer import Why
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context, Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.events import Clear, Compact, Event, Prompt, Subagent
from ctxsim.engine.items import DEFINED_KINDS, FILE_KINDS, LISTING_KINDS, Item
from ctxsim.engine.world import World, cached_per_world
from ctxsim.fs.interface import FileSystem

_PER_CONVERSATION = (Reason.ALREADY_LOADED, Reason.SEEN_BY_MODEL, Reason.DROPPED)
_QUOTED = 100
_LISTED = 5


def is_loaded_text(item: Item) -> bool:
    """Whether an item is its file's text, put in by the client. A listing or a hook is only declared in its file."""
    return item.path is not None and item.kind in (*FILE_KINDS, *DEFINED_KINDS)


def empties(step: Step) -> bool:
    """Whether it is a compaction or a /clear, however it was brought about."""
    typed = step.event.command if isinstance(step.event, Prompt) else None
    return isinstance(step.event, Compact | Clear) or (typed is not None and typed[0] in ("compact", "clear"))


@cached_per_world
def fresh_survey(world: World) -> Survey:
    """What each file's read loads in a conversation that has just started."""
    return survey(Conversation.start(world.setup.launch, world.fs))


@dataclass(frozen=True, eq=False)
class Inquiry:
    conversation: Conversation
    steps: Sequence[Step]
    delegation: "tuple[Inquiry, Subagent] | None" = None
    """For a subagent's steps, its parent before the call, and the call."""

    @staticmethod
    def of(conversation: Conversation) -> "Inquiry":
        return Inquiry(conversation, tuple(conversation.history))

    def after(self, *events: Event) -> "Inquiry":
        if self.delegation is None:
            return Inquiry.of(reduce(Conversation.after, events, self.conversation))
        parent, call = self.delegation
        return parent.inside(replace(call, events=(*call.events, *events)))

    def inside(self, call: Subagent) -> "Inquiry":
        """The subagent that `call` starts, after its own calls. It has no steps if it does not start."""
        outer = self.after(call)
        return Inquiry(outer.conversation, outer.steps[len(self.steps)].subagent or (), (self, call))

    @property
    def where(self) -> str:
        return f"the context of the {self.delegation[1].type} subagent" if self.delegation else "context"

    @property
    def world(self) -> World:
        return self.conversation.state.world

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
    def names(self) -> PathNames:
        return PathNames.of(self.setup)

    @cached_property
    def decisions(self) -> list[Decision]:
        """The latest first."""
        own = [decision for step in reversed(self.steps) for decision in reversed(step.decisions)]
        inherited = self.delegation[0].decisions if self.delegation else ()
        return [*own, *(made for made in inherited if not made.loaded and made.reason not in _PER_CONVERSATION)]

    def real(self, path: str) -> str:
        return (paths.is_absolute(path) and self.fs.real(path)) or path

    def is_same(self, path: str | None, other: str) -> bool:
        return path is not None and (path == other or self.real(path) == self.real(other))

    def copies(self, path: str, context: Context | None = None) -> list[Item]:
        """What the client has loaded of a file, under any of its names."""
        items = self.context if context is None else context
        return [
            item
            for item in items
            if (self.is_same(item.path, path) if is_loaded_text(item) else self._prints(item, path))
        ]

    def entries(self, path: str, context: Context | None = None) -> list[Item]:
        """What the listings of skills and agents say of a file."""
        items = self.context if context is None else context
        return [item for item in items if item.kind in LISTING_KINDS and self.is_same(item.path, path)]

    def reach(self, path: str) -> list[str]:
        """The files whose read, in a fresh conversation, loads an instruction file or wakes a skill."""
        waiting: list[LazyFile | LazySkill] = [*self.survey.lazy_files.values(), *self.survey.skills]
        return [file for one in waiting if self.is_same(one.path, path) for file in one.reach]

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

    def absent(self, path: str, reason: str, cause: str, *remarks: str, chain: tuple[Place, ...] = ()) -> Why:
        return Why(path, False, str(reason), f"{self.names(path)} is not in {self.where}: {cause}.", chain, remarks)

    def quoted(self, why: Why) -> Why:
        """The answer with the text of its chain."""
        chain = tuple(dict.fromkeys(why.chain))
        return replace(why, chain=chain, _quotes=tuple((self.names.place(at), self._quote(at)) for at in chain))

    def _prints(self, item: Item, path: str) -> bool:
        """Whether `item` is the output of a hook that names the file and gives its text."""
        if item.kind != "hook" or not item.text or paths.name(path) not in (item.name or ""):
            return False
        own = (self.fs.text(path) or "").strip() if paths.is_absolute(path) else ""
        return bool(own) and (own in item.text or (item.cut and own.startswith(item.text)))

    def _quote(self, place: Place) -> str:
        # A line of settings may hold a secret, and answers end up in the logs of CI.
        if place.line is None or paths.extension(place.path) == ".json":
            return ""
        return _clipped("".join(self.lines(place.path)[place.line - 1 : place.line]).strip())


def _clipped(text: str) -> str:
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…"
