"""A whole replay: the simulation is played beside the log, and set right by it at every step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from inspect import unwrap

from ctxsim.engine import events
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.conversation import subagents
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.world import World
from ctxsim.fs.interface import FileSystem
from ctxsim.transcripts import openings, past
from ctxsim.transcripts.exchange import Exchange
from ctxsim.transcripts.logs import Logs, Parts, Progress
from ctxsim.transcripts.rounds import Act, Opening, Round
from ctxsim.transcripts.side import Side
from ctxsim.transcripts.steps import Moment

_FORK, _DEFAULT_AGENT = "fork", "general-purpose"
_SHORT_TEXT, _LONG_TEXTS_CACHED = 4_000, 64


class Player:
    def __init__(self, logs: Logs, fs: FileSystem, launch_of: Callable[[str | None], Launch]) -> None:
        """`launch_of` is given a version from the log, since the client may be upgraded before a resume."""
        self._logs, self._fs, self._launch_of = logs, fs, launch_of
        # A counter's cache keeps its texts alive, and those of a long log would not fit.
        self._counter = launch_of(None).counter
        self._count: Callable[[str], int] = unwrap(self._counter.count)
        self._count_long = lru_cache(_LONG_TEXTS_CACHED)(self._count)

    def moments(self, progress: Progress | None = None) -> Iterator[Moment]:
        parts = self._logs.main(progress)
        start = _start_of(parts)
        launch, observed = self._launch(start), Observed(hook_texts=tuple(start.hooks))
        fs = past.rewound(self._fs, self._logs.before_edits())
        side = Side(Conversation.start(launch, fs, observed).state, past.Past(self._fs))
        if openings.restore(side, start):
            side.state = Conversation.start(launch, side.state.fs, observed).state
        yield openings.started(side, start)
        yield from self._rest(side, parts)

    def _rest(self, side: Side, parts: Parts) -> Iterator[Moment]:
        for part in parts:
            if isinstance(part, Round):
                if _shows_a_resume(side, part):
                    side.doubted |= side.state.seen_files.keys()
                    yield openings.resume(side, Opening(events.Resume(), part.acts[0].time, None, inferred=True))
                yield from Exchange(side, part, self._count, self._delegate).moments()
            elif isinstance(part.event, events.Compact):
                yield openings.compact(side, part)
            elif not side.state.conversation.is_subagent:
                launch, state = self._launch(part), side.state.next()
                state.world, side.state = World(replace(state.setup, launch=launch), state.fs), state
                yield openings.resume(side, part)

    def _launch(self, opening: Opening) -> Launch:
        def count(text: str) -> int:
            return self._counter.count(text) if len(text) <= _SHORT_TEXT else self._count_long(text)

        return replace(self._launch_of(opening.version), counter=replace(self._counter, count=count))

    def _delegate(self, side: Side, act: Act) -> tuple[Moment, ...] | None:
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
        inner = Side(begun, side.past, side.simulated if start.startup is None else frozenset())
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
            first = openings.started(inner, start)
        played = (first, *self._rest(inner, parts))
        subagents.finish(state, inner.state, call)
        return played


def _start_of(parts: Parts) -> Opening:
    start = next(parts)
    assert isinstance(start, Opening)
    return start


def _shows_a_resume(side: Side, logged: Round) -> bool:
    """An older client leaves no mark of a resume, but forgets what it has loaded, and so loads it again."""
    state = side.state
    if state.client.skips_text_in_context or state.conversation.is_subagent:
        return False
    known = (
        (load, state.seen_files.get(load.path)) for load in logged.loads if load.path not in state.conversation.calls
    )
    return any(
        entry and entry.how is not SeenAs.STARTUP and past.same_text(entry.raw, load.raw or load.text)
        for load, entry in known
    )
