"""A replay that goes on when its log does."""

import time
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from ctxsim.engine import events
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context
from ctxsim.engine.conversation import operations
from ctxsim.engine.items import FILE_KINDS
from ctxsim.engine.state.state import State
from ctxsim.engine.tables.models import LARGE_SUFFIX
from ctxsim.fs.interface import FileSystem
from ctxsim.transcripts import play_starts
from ctxsim.transcripts.billing.ledger import Request
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.following.tail import Tail
from ctxsim.transcripts.logged import LoggedStart
from ctxsim.transcripts.player import Player
from ctxsim.transcripts.reader import LogReader
from ctxsim.transcripts.records import Record, text
from ctxsim.transcripts.relocation import Relocation
from ctxsim.transcripts.steps import ReplayedStep
from ctxsim.transcripts.store import Transcript


class FollowedStep(NamedTuple):
    number: int
    played: ReplayedStep
    before: Context | None


class GrowingReplay(Player):
    """A step is played when the model's next reply is logged, since records add to it until then."""

    def __init__(
        self, transcript: Transcript, setup: Setup, fs: FileSystem, launch_of: Callable[[str | None], Launch]
    ) -> None:
        super().__init__(transcript, setup, fs, launch_of)
        self.tail = Tail(transcript.path, self.skipped)
        self.lacks_usage = False
        """The model's latest reply does not say what was billed."""
        self._reader = LogReader(Relocation(transcript.folder, setup), self.skipped, None)
        self._ledger = self.books.ledger
        self._billed_before_compaction: int | None = None
        """How many of the ledger's requests came before the latest compaction."""
        self._logs_lazy_files = False
        self._replayed: ReplayedConversation | None = None
        self._latest: FollowedStep | None = None
        self._compaction: FollowedStep | None = None
        self._early: tuple[FollowedStep, ReplayedConversation] | None = None
        """A compaction that has had no reply yet. After /compact, that lasts until the user's next prompt."""

    def new_steps(self, deadline: float) -> list[FollowedStep]:
        """Read on until the log ends, or `time.monotonic()` passes `deadline`."""
        steps, offset = list[FollowedStep](), self.tail.offset
        self._logs.look_again()
        for record in self.tail.new_records():
            self._take(record)
            for played in self._play_ready():
                steps.append(self._next(played))
                self.totals.add(played)
                self._latest = steps[-1]
                self._compaction = steps[-1] if isinstance(played.step.event, events.Compact) else self._compaction
            if time.monotonic() > deadline:
                break
        if offset != self.tail.offset:
            self._early = self._play_waiting_compaction()
        return steps

    @property
    def latest(self) -> FollowedStep | None:
        """None until the model's first reply."""
        return self._early[0] if self._early else self._latest

    @property
    def compaction(self) -> FollowedStep | None:
        """The latest one."""
        return self._early[0] if self._early else self._compaction

    @property
    def has_just_compacted(self) -> bool:
        """Whether no request has been billed since the latest compaction."""
        return self._billed_before_compaction == len(self._ledger.requests)

    @property
    def around_compaction(self) -> tuple[Request | None, Request | None]:
        """The last request before the latest compaction, and the first after it."""
        requests, at = self._ledger.requests, self._billed_before_compaction or 0
        return requests[at - 1] if at else None, requests[at] if at < len(requests) else None

    @property
    def request(self) -> Request | None:
        """The latest one that says what was billed."""
        return next(reversed(self._ledger.requests), None)

    @property
    def setup_now(self) -> Setup:
        """The set-up with the log's latest model, and the window that the user gave or that a request has needed."""
        setup = self._replayed.state.setup if self._replayed else self.setup
        assumed = self.setup.launch.assumed
        if assumed.window and assumed.auto_compact is None:  # In a simulation, a window alone would turn it off.
            assumed = assumed._replace(auto_compact=True)
        launch, model = replace(setup.launch, assumed=assumed), setup.model
        if model.row.can_be_large and self._ledger.most_billed[model.name] > model.window:
            launch = replace(launch, model=model.name + LARGE_SUFFIX)
        return replace(setup, launch=launch)

    def absent_rules(self, path: str, today: State) -> list[str]:
        """Return the instruction files that a read of `path` loads `today`, and that are not in context."""
        replayed = self._early[1] if self._early else self._replayed
        if replayed is None:
            return []
        conversation, real = replayed.state.conversation, today.fs.destination
        present = (item.path for item in (*conversation.front, *conversation.log) if item.kind in FILE_KINDS)
        had = {real(file) for file in (path, *present, *replayed.seen) if file}
        return [rule for rule in operations.lazy_files_for(today, path) if real(rule) not in had]

    def _take(self, record: Record) -> None:
        self._reader.take(record)
        ledger = self._ledger
        billed, unbilled = len(ledger.requests), ledger.without_usage
        self.books.take(record)
        if (billed, unbilled) != (len(ledger.requests), ledger.without_usage):
            self.lacks_usage = ledger.without_usage > unbilled
        if text(record, "subtype") == "compact_boundary" and not record.get("isSidechain"):
            self._billed_before_compaction = billed

    def _play_ready(self) -> Iterator[ReplayedStep]:
        ready, self._reader.ready = self._reader.ready, []
        self._logs_lazy_files = ready[-1].complete if ready else self._logs_lazy_files
        if ready and self._replayed is None:
            start = ready.pop(0)
            assert isinstance(start, LoggedStart)
            self._replayed = self._begin(start)
            yield play_starts.start(self._replayed, start)
        if ready and self._replayed:
            yield from self._play_parts(self._replayed, iter(ready))

    def _next(self, played: ReplayedStep) -> FollowedStep:
        return FollowedStep(self.totals.steps, played, self._latest.played.step.context if self._latest else None)

    def _play_waiting_compaction(self) -> tuple[FollowedStep, ReplayedConversation] | None:
        """Play it on a copy. It is played for good when all of its records are there."""
        starts = (part for part in reversed(self._reader.held) if isinstance(part, LoggedStart))
        waiting = next((start for start in starts if isinstance(start.event, events.Compact)), None)
        if waiting is None or self._replayed is None:
            return None
        trial = _copy_of(self._replayed)
        return self._next(play_starts.compact(trial, replace(waiting, complete=self._logs_lazy_files))), trial


def _copy_of(replayed: ReplayedConversation) -> ReplayedConversation:
    """A state is a value, so only the collections beside it need copies of their own."""
    trial = copy(replayed)
    trial.past = copy(replayed.past)
    for holder in (trial, trial.past):
        fields = vars(holder)
        fields |= {name: copy(value) for name, value in fields.items() if isinstance(value, set | list | dict)}
    return trial
