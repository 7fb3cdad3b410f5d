"""A whole replay: the simulation is played beside the log, and set right by it at every step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from inspect import unwrap
from typing import Self

from ctxsim.engine import events
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.conversation import subagents
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.world import World
from ctxsim.fs.interface import FileSystem
from ctxsim.transcripts import past_files, play_starts
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedEvent, LoggedRound, LoggedStart
from ctxsim.transcripts.logs import LogFiles, Parts, Progress
from ctxsim.transcripts.play_rounds import RoundPlayer
from ctxsim.transcripts.relocation import Relocation
from ctxsim.transcripts.steps import ReplayedStep
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import ReplayTotals

_FORK, _DEFAULT_AGENT = "fork", "general-purpose"
_SHORT_TEXT, _LONG_TEXTS_CACHED = 4_000, 64


class Player:
    """One pass over a transcript. `totals` and `skipped` grow as the steps are taken."""

    def __init__(
        self, transcript: Transcript, setup: Setup, fs: FileSystem, launch_of: Callable[[str | None], Launch]
    ) -> None:
        """`launch_of` is given a version from the log, since Claude Code may be upgraded before a resume."""
        relocation = Relocation(transcript.folder, setup)
        self._logs, self._fs, self._launch_of = LogFiles(transcript.path, relocation), fs, launch_of
        self.transcript, self.setup, self.is_moved = transcript, setup, relocation.moves
        self.totals, self.skipped = ReplayTotals(), self._logs.skipped
        # A counter's cache keeps its texts alive, and those of a long log would not fit.
        self._counter = launch_of(None).counter
        self._count: Callable[[str], int] = unwrap(self._counter.count)
        self._count_long = lru_cache(_LONG_TEXTS_CACHED)(self._count)

    def steps(self, progress: Progress | None = None) -> Iterator[ReplayedStep]:
        """Yield each step as the file is read. They can be taken only once."""
        for played in self._play(progress):
            self.totals.add(played)
            yield played

    def play_to_end(self, progress: Progress | None = None) -> Self:
        for _ in self.steps(progress):
            pass
        return self

    def _play(self, progress: Progress | None) -> Iterator[ReplayedStep]:
        parts = self._logs.main(progress)
        start = _start_of(parts)
        launch, observed = self._launch(start), Observed(hook_texts=tuple(start.hooks))
        fs = past_files.rewound(self._fs, self._logs.before_edits())
        side = ReplayedConversation(Conversation.start(launch, fs, observed).state, past_files.PastFiles(self._fs))
        if play_starts.restore(side, start):
            side.state = Conversation.start(launch, side.state.fs, observed).state
        yield play_starts.started(side, start)
        yield from self._rest(side, parts)

    def _rest(self, side: ReplayedConversation, parts: Parts) -> Iterator[ReplayedStep]:
        for part in parts:
            if isinstance(part, LoggedRound):
                if _shows_a_resume(side, part):
                    side.doubted |= side.state.seen_files.keys()
                    yield play_starts.resume(side, LoggedStart(events.Resume(), part.acts[0].time, None, inferred=True))
                yield from RoundPlayer(side, part, self._count, self._delegate).moments()
            elif isinstance(part.event, events.Compact):
                yield play_starts.compact(side, part)
            elif not side.state.conversation.is_subagent:
                launch, state = self._launch(part), side.state.next()
                state.world, side.state = World(replace(state.setup, launch=launch), state.fs), state
                yield play_starts.resume(side, part)

    def _launch(self, opening: LoggedStart) -> Launch:
        def count(text: str) -> int:
            return self._counter.count(text) if len(text) <= _SHORT_TEXT else self._count_long(text)

        return replace(self._launch_of(opening.version), counter=replace(self._counter, count=count))

    def _delegate(self, side: ReplayedConversation, act: LoggedEvent) -> tuple[ReplayedStep, ...] | None:
        if not self._logs.has_subagent(act):
            return () if isinstance(act.event, events.Subagent) else None
        parts, state, kind = self._logs.of_subagent(act), side.state, act.event.subject
        start, call = _start_of(parts), events.Subagent(kind)
        observed = Observed(hook_texts=tuple(start.hooks))
        begun = subagents.start(state, call, observed)
        if begun is None:
            if kind != _FORK:
                state.note(f"The {kind} agent cannot be started from today's files; {_DEFAULT_AGENT} stands in for it.")
            begun = subagents.start(state, events.Subagent(_DEFAULT_AGENT), observed)
        if begun is None:
            return ()
        inner = ReplayedConversation(begun, side.past, side.simulated if start.startup is None else frozenset())
        if kind == _FORK:  # it begins with all that its parent holds
            own, parent = begun.conversation, state.conversation
            own.front, own.log, own.seen_files, own.copies = (
                parent.front,
                parent.log,
                parent.seen_files.copy(),
                parent.copies,
            )
            first = inner.moment(None, start.time, begun.step(None).context.items)
        else:
            first = play_starts.started(inner, start)
        played = (first, *self._rest(inner, parts))
        subagents.finish(state, inner.state, call)
        return played


def _start_of(parts: Parts) -> LoggedStart:
    start = next(parts)
    assert isinstance(start, LoggedStart)
    return start


def _shows_a_resume(side: ReplayedConversation, logged: LoggedRound) -> bool:
    """An older client leaves no mark of a resume, but forgets what it has loaded, and so loads it again."""
    state = side.state
    if state.client.skips_text_in_context or state.conversation.is_subagent:
        return False
    known = (
        (load, state.seen_files.get(load.path)) for load in logged.loads if load.path not in state.conversation.calls
    )
    return any(
        entry and entry.how is not SeenAs.STARTUP and past_files.same_text(entry.raw, load.raw or load.text)
        for load, entry in known
    )
