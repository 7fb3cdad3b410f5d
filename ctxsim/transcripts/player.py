"""A whole replay: the simulation is played beside the log, and corrected by it at every step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Self

from ctxsim.engine import events
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.model import with_id
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.conversation import lifecycle, operations, subagents
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.fs.interface import FileSystem
from ctxsim.transcripts import past_files, play_starts, store
from ctxsim.transcripts.billing.books import Books
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedEvent, LoggedRound, LoggedStart
from ctxsim.transcripts.logs import LogFiles, Parts, Progress
from ctxsim.transcripts.play_rounds import RoundPlayer
from ctxsim.transcripts.relocation import Relocation
from ctxsim.transcripts.steps import ReplayedStep
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import ReplayTotals

_FORK, _DEFAULT_AGENT = "fork", "general-purpose"


class Player:
    """One pass over a transcript. `totals` and `skipped` grow as the steps are taken."""

    def __init__(
        self, transcript: Transcript, setup: Setup, fs: FileSystem, launch_of: Callable[[str | None], Launch]
    ) -> None:
        """`launch_of` is given a version from the log, since Claude Code may be upgraded before a resume."""
        relocation = Relocation(transcript.folder, setup)
        self._logs, self._fs, self._launch_of = LogFiles(transcript.path, relocation), fs, launch_of
        self._has_own_model = bool(setup.launch.model or setup.launch.arguments.has("--model"))
        self.setup = replace(setup, launch=self._on_model(setup, store.first_model(transcript)))
        self.transcript, self.relocate, self.is_moved = transcript, relocation, relocation.moves
        self.totals, self.skipped = ReplayTotals(), self._logs.skipped
        self._counter = launch_of(None).counter.with_small_cache()
        self.books = Books(self.setup, fs, self._logs.replies_of_subagents)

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
        parts = self._logs.main(progress, self.books.take)
        start = _start_of(parts)
        replayed = self._begin(start)
        yield play_starts.start(replayed, start)
        yield from self._play_parts(replayed, parts)

    def _begin(self, start: LoggedStart) -> ReplayedConversation:
        launch, observed = self._launch(start), Observed(hook_texts=tuple(start.hooks))
        fs = past_files.rewound(self._fs, self._logs.before_edits())
        replayed = ReplayedConversation(lifecycle.start(launch, fs, observed), past_files.PastFiles(self._fs))
        if play_starts.restore_files(replayed, start):
            replayed = ReplayedConversation(lifecycle.start(launch, replayed.state.fs, observed), replayed.past)
        return replayed

    def _play_parts(self, replayed: ReplayedConversation, parts: Parts) -> Iterator[ReplayedStep]:
        for part in parts:
            self._follow_model(replayed, part.model)
            if isinstance(part, LoggedRound):
                if _shows_a_resume(replayed.state, part):
                    replayed.maybe_reloaded |= replayed.state.seen_files.keys()
                    resume = LoggedStart(events.Resume(), part.events[0].time, None, inferred=True)
                    yield play_starts.resume(replayed, resume)
                yield from RoundPlayer(replayed, part, self._play_subagent).steps()
            elif isinstance(part.event, events.Compact):
                yield play_starts.compact(replayed, part)
            elif not replayed.state.conversation.is_subagent:
                operations.change_launch(replayed.begin_step(), self._launch(part))
                yield play_starts.resume(replayed, part)

    def _launch(self, start: LoggedStart) -> Launch:
        launch = replace(self._launch_of(start.version), counter=self._counter)
        return self._on_model(replace(self.setup, launch=launch), start.model)

    def _on_model(self, setup: Setup, logged: str | None) -> Launch:
        """Return the launch with the log's model, unless the user gave one.

        If the set-up chooses the same model, it is left to choose it, because the log does not tell the window.
        """
        if logged is None or self._has_own_model:
            return setup.launch
        launch = replace(setup.launch, model=None)
        return launch if replace(setup, launch=launch).model.name == logged else replace(launch, model=logged)

    def _follow_model(self, replayed: ReplayedConversation, logged: str | None) -> None:
        """After a change of model, count what enters with its tokenizer."""
        state = replayed.state
        is_same = logged in (None, state.model.name, state.setup.launch.model)
        if not (is_same or self._has_own_model or state.conversation.is_subagent):
            operations.change_launch(replayed.begin_step(), self._on_model(state.setup, logged))
            if replayed.state.model.name != state.model.name:
                replayed.note(
                    f"The model changes from {state.model.name} to {replayed.state.model.name}. "
                    "What is in context by then keeps its token count."
                )

    def _play_subagent(self, parent: ReplayedConversation, logged: LoggedEvent) -> tuple[ReplayedStep, ...] | None:
        if not self._logs.has_subagent(logged):
            return () if isinstance(logged.event, events.Subagent) else None
        parts, state, kind = self._logs.of_subagent(logged), parent.state, logged.event.subject
        start, call = _start_of(parts), events.Subagent(kind)
        observed, model = Observed(hook_texts=tuple(start.hooks)), None
        if start.model and not self._has_own_model:
            model = state.model if start.model == state.model.name else with_id(state.setup, start.model)
        started = subagents.start(state, call, observed, model)
        if started is None:
            if kind != _FORK:
                state.note(f"The {kind} agent cannot be started from today's files; {_DEFAULT_AGENT} stands in for it.")
            started = subagents.start(state, events.Subagent(_DEFAULT_AGENT), observed, model)
        if started is None:
            return ()
        inner = ReplayedConversation(started, parent.past, parent.inferred if start.startup is None else frozenset())
        if kind == _FORK:
            operations.inherit_context(started, state)
            first = inner.end_step(None, start.time, started.step(None).context.items)
        else:
            first = play_starts.start(inner, start)
        steps = (first, *self._play_parts(inner, parts))
        subagents.finish(state, inner.state, call)
        return steps


def _start_of(parts: Parts) -> LoggedStart:
    start = next(parts)
    assert isinstance(start, LoggedStart)
    return start


def _shows_a_resume(state: State, logged: LoggedRound) -> bool:
    """An older version leaves no mark of a resume, but forgets what it has loaded, and so loads it again."""
    if state.client.skips_text_in_context or state.conversation.is_subagent:
        return False
    loads = (
        (file, state.seen_files.get(file.path)) for file in logged.loads if file.path not in state.conversation.calls
    )
    return any(
        record and record.how is not SeenAs.STARTUP and past_files.same_text(record.raw, file.raw or file.text)
        for file, record in loads
    )
