"""A conversation and its history, as an immutable value."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxsim.engine.config.launch import Launch
from ctxsim.engine.context import Step
from ctxsim.engine.conversation import lifecycle
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import Log
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.state import State
from ctxsim.fs.interface import FileSystem


class Conversation(NamedTuple):
    """The latest state, and every step that led to it. The API's `Session` wraps one."""

    state: State
    history: Log[Step]

    @staticmethod
    def start(launch: Launch, fs: FileSystem, observed: Observed = UNOBSERVED) -> "Conversation":
        state = lifecycle.start(launch, fs, observed)
        return Conversation(state, Log(latest=(state.step(None),)))

    @property
    def latest(self) -> Step:
        return self.history.latest[-1]

    def after(self, event: Event, observed: Observed = UNOBSERVED) -> "Conversation":
        """A relative path in `event` starts at the launch folder. An automatic compaction is a step of its own."""
        from ctxsim.engine.conversation import turns  # a run without events needs no tool

        state, steps = turns.play(self.state, event.with_paths(self.state.setup.typed), observed)
        return Conversation(state, self.history.plus(*steps))

    def waiting(self) -> Iterator[Decision]:
        """The path rules that Claude Code has met and that are not in context now. No tree is walked for more."""
        present = set(self.latest.context.paths)
        rules = {
            decision.path: decision
            for step in self.history
            for decision in step.decisions
            if decision.reason in (Reason.WAITING, Reason.NO_MATCH, Reason.PATH_GLOB_MATCH)
        }
        return (rule for path, rule in rules.items() if path not in present and self.state.fs.is_file(path))
