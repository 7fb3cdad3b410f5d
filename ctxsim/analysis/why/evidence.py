"""A conversation as the evidence for questions about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.map.survey import LazyFile, LazySkill, Survey, survey
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context, Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Clear, Compact, Event, Prompt, Subagent
from ctxsim.engine.items import DEFINED_KINDS, FILE_KINDS, LISTING_KINDS, Item
from ctxsim.engine.world import World, cached_per_world
from ctxsim.fs.interface import FileSystem

_PER_CONVERSATION = (Reason.ALREADY_LOADED, Reason.SEEN_BY_MODEL, Reason.DROPPED)
"""A parent's decisions of these reasons say nothing about its subagent."""


def is_loaded_text(item: Item) -> bool:
    """Return whether Claude Code has loaded the item as its file's text. A file only declares a listing or a hook."""
    return item.path is not None and item.kind in (*FILE_KINDS, *DEFINED_KINDS)


def is_brought_back(item: Item) -> bool:
    """Return whether a compaction has restored the item as one of the newest files."""
    return item.reason == Reason.COMPACT and (item.lazy or item.kind == "attachment")


def empties_context(step: Step) -> bool:
    """Return whether the step is a compaction or a /clear, as an event or as a typed command."""
    typed = step.event.command if isinstance(step.event, Prompt) else None
    return isinstance(step.event, Compact | Clear) or (typed is not None and typed[0] in ("compact", "clear"))


@cached_per_world
def fresh_survey(world: World) -> Survey:
    """Return what each file's read loads in a conversation that has just started."""
    return survey(Conversation.start(world.setup.launch, world.fs))


class ParentCall(NamedTuple):
    """The call that starts a subagent, and its parent just before."""

    evidence: "Evidence"
    call: Subagent


@dataclass(frozen=True, eq=False)
class Evidence:
    """The steps of the main conversation, or of one subagent, and the ways to search them."""

    conversation: Conversation
    steps: Sequence[Step]
    parent: ParentCall | None = None
    """None for the main conversation."""

    @staticmethod
    def of(conversation: Conversation) -> "Evidence":
        return Evidence(conversation, tuple(conversation.history))

    def after(self, *events: Event) -> "Evidence":
        if self.parent is None:
            return Evidence.of(reduce(Conversation.after, events, self.conversation))
        parent, call = self.parent
        return parent.inside(replace(call, events=(*call.events, *events)))

    def inside(self, call: Subagent) -> "Evidence":
        """Return the subagent that `call` starts, after its own calls. It has no steps if it does not start."""
        outer = self.after(call)
        return Evidence(outer.conversation, outer.last_event.subagent or (), ParentCall(self, call))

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
    def last_event(self) -> Step:
        """The step of the last event. An automatic compaction may follow it."""
        return next(step for step in reversed(self.steps) if not step.automatic)

    @property
    def survey(self) -> Survey:
        return fresh_survey(self.world)

    @cached_property
    def decisions(self) -> list[Decision]:
        """The latest first."""
        own = [decision for step in reversed(self.steps) for decision in reversed(step.decisions)]
        of_parent = self.parent.evidence.decisions if self.parent else ()
        refusals = (decision for decision in of_parent if not decision.loaded)
        return [*own, *(decision for decision in refusals if decision.reason not in _PER_CONVERSATION)]

    def real(self, path: str) -> str:
        return self.fs.stored(self.fs.real(path) or path) if paths.is_absolute(path) else path

    def is_same(self, path: str | None, other: str) -> bool:
        return path is not None and (path == other or self.real(path) == self.real(other))

    def copies(self, path: str, context: Context | None = None) -> list[Item]:
        """Return what Claude Code has loaded of a file, under any of its names."""
        items = self.context if context is None else context
        return [
            item
            for item in items
            if (self.is_same(item.path, path) if is_loaded_text(item) else self._prints(item, path))
        ]

    def entries(self, path: str, context: Context | None = None) -> list[Item]:
        """Return what the listings of skills and agents say of a file."""
        items = self.context if context is None else context
        return [item for item in items if item.kind in LISTING_KINDS and self.is_same(item.path, path)]

    def reach(self, path: str) -> list[str]:
        """Return the files whose read, in a fresh conversation, loads an instruction file or triggers a skill."""
        waiting: list[LazyFile | LazySkill] = [*self.survey.lazy_files.values(), *self.survey.skills]
        return [file for lazy in waiting if self.is_same(lazy.path, path) for file in lazy.reach]

    def decisions_about(self, path: str, step: Step) -> Iterator[Decision]:
        """Yield the step's decisions about a file, the latest first."""
        return (decision for decision in reversed(step.decisions) if self.is_same(decision.path, path))

    def arrival(self, item: Item) -> int:
        """Return the number of the step that put an item of the present context there."""
        for number in range(len(self.steps) - 1, 0, -1):
            is_decided_here = any(decision is item.decision for decision in self.steps[number].decisions)
            if is_decided_here or item not in self.steps[number - 1].context.items:
                return number
        return 0

    def lines(self, path: str) -> list[str]:
        """Return a file's lines as an editor numbers them."""
        text = (self.fs.text(path) or "") if paths.is_absolute(path) else ""
        lines = text.removeprefix("\ufeff").removesuffix("\n").split("\n") if text else []
        return [line.removesuffix("\r") for line in lines]

    def _prints(self, item: Item, path: str) -> bool:
        """Return whether `item` is the output of a hook that names the file and gives its text."""
        if item.kind != "hook" or not item.text or paths.name(path) not in (item.name or ""):
            return False
        own = (self.fs.text(path) or "").strip() if paths.is_absolute(path) else ""
        return bool(own) and (own in item.text or (item.cut and own.startswith(item.text)))
