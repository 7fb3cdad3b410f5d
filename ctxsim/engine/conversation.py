"""A conversation and its history, as an immutable value."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxsim.engine import dispatch, lifecycle
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Event
from ctxsim.engine.items import Log
from ctxsim.engine.launch import Launch
from ctxsim.engine.turn import Turn
from ctxsim.fs.interface import FileSystem


@dataclass(frozen=True, eq=False, repr=False)
class Conversation:
    turn: Turn
    history: Log[Step]

    @staticmethod
    def start(launch: Launch, fs: FileSystem) -> "Conversation":
        turn = lifecycle.start(launch, fs)
        return Conversation(turn, Log(latest=(turn.step(None),)))

    @property
    def latest(self) -> Step:
        return self.history.latest[-1]

    def after(self, event: Event) -> "Conversation":
        """A relative path in `event` starts at the launch folder."""
        setup = self.turn.setup
        located = event.located(setup.cwd, setup.launch.home)
        turn = dispatch.advance(self.turn, located)
        return Conversation(turn, self.history.plus(turn.step(located)))

    def waiting(self) -> Iterator[Decision]:
        """The path rules that the client has met and that are not in context now. No tree is walked for more."""
        present = set(self.latest.context.paths)
        rules = {
            decision.path: decision
            for step in self.history
            for decision in step.decisions
            if decision.reason in (Reason.WAITING, Reason.NO_MATCH, Reason.PATH_GLOB_MATCH)
        }
        return (rule for path, rule in rules.items() if path not in present and self.turn.fs.is_file(path))
