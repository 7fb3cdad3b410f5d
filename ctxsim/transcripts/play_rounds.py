"""Playing a round: its acts are simulated one by one, and their loads are matched with those of the whole round."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import filterfalse

from ctxsim.engine import events
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item, Log
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.transcripts import history, play_events
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedEvent, LoggedFile, LoggedRound
from ctxsim.transcripts.past_files import SteadyWorld
from ctxsim.transcripts.steps import ReplayedStep

Delegate = Callable[[ReplayedConversation, LoggedEvent], tuple[ReplayedStep, ...] | None]


class RoundPlayer:
    def __init__(
        self, side: ReplayedConversation, logged: LoggedRound, count: play_events.Count, delegate: Delegate
    ) -> None:
        self._side, self._round, self._count, self._delegate = side, logged, count, delegate
        self._acts = deque(logged.acts)
        self._loads = {load.path: load for load in logged.loads if side.sees(load)}
        self._attached = {file.path: file for file in logged.attached}
        self._is_complete = logged.complete or bool(logged.loads)
        self._met = {
            act.event.subject
            for act in logged.acts
            if isinstance(act.event, events.Read | events.Write | events.Edit) and not act.failed
        }
        """The client loads only after the last call, by when it skips what any of them has read or written."""
        self._is_undecided = False
        state = side.state
        files = (
            item.path
            for item in (*state.conversation.front, *state.conversation.log)
            if item.kind in ("instructions", "attachment")
        )
        self._present = set(files)

    def moments(self) -> Iterator[ReplayedStep]:
        side, seen = self._side, set(self._attached) | self._met
        self._restore()
        start = side.state.conversation.log
        while self._acts:
            yield self._play(self._acts.popleft(), start)
        side.seen |= seen

    def _restore(self) -> None:
        side = self._side
        side.state = state = side.state.next()
        history.fold(state)
        if not isinstance(state.world, SteadyWorld):
            state.world = SteadyWorld(state.setup, state.fs, state.world.cache)
        for load in self._loads.values():
            if load.path not in self._met:
                side.past.restore(state, load)
        for file in self._attached.values():
            state.seen_files.pop(file.path, None)
            side.past.put(state, file.path, file.text if file.whole else None)

    def _play(self, act: LoggedEvent, start: Log[Item]) -> ReplayedStep:
        side = self._side
        side.state = side.state.next()
        before, mark = side.state, side.state.conversation.log
        inner = self._delegate(side, act)
        play_events.play(side, act)
        state, event = side.state, act.event
        if isinstance(event, events.Bash) and state.client.shell_view_triggers:
            self._is_undecided |= any(made.reason is Reason.NO_TRIGGER for made in state.event.decisions)
        items = play_events.with_logged_sizes(history.since(state, mark), act, self._count)
        items = play_events.with_logged_skill(side, items, act)
        state.conversation.copies = before.conversation.copies
        items = [kept for item in items if (kept := self._checked(item, act, before))]
        if not self._acts and not isinstance(event, events.Mention):
            # The log may have mentions that no prompt explains, as from a skill that has changed.
            self._acts += (LoggedEvent(events.Mention(path), act.time) for path in self._attached)
        if not self._acts:
            items += self._rest()
        items = list(map(history.shortened, items))
        state.conversation.log = mark.plus(*items)
        if not self._acts:
            self._put_in_order(start)
            items = self._in_order(items)
        about = {"failed": act.failed, "absent": self._absent(act), "subagent": inner}
        return side.moment(play_events.shown_event(act), act.time, items, **about)

    def _checked(self, item: Item, act: LoggedEvent, before: State) -> Item | None:
        """A simulated item as the log has it, or None if it does not."""
        if item.kind == "instructions":
            return self._checked_load(item, act, before)
        if item.kind == "attachment" and (self._round.complete or self._round.attached):
            file = self._attached.pop(item.path or "", None)
            return file.item(self._count) if file else None
        return None if item.kind == "notice" else item

    def _checked_load(self, item: Item, act: LoggedEvent, before: State) -> Item | None:
        side, path = self._side, item.path or ""
        if load := self._loads.pop(path, None):
            item = side.confirmed(item, load)
        elif not self._is_complete and path not in self._met:
            side.infer([item])
        elif path in side.doubted:
            return None
        else:
            side.state.conversation.agents_md_seen -= {path}
            side.state.seen_files.pop(path, None)
            side.state.seen_files.update({path: before.seen_files[path]} if path in before.seen_files else {})
            # A failed read still triggers, unless it was refused before it began.
            if not act.failed and path not in self._met:
                side.differs("only_simulated", path)
            return None
        side.state.conversation.record_copy(item)
        return item

    def _rest(self) -> Iterator[Item]:
        """What the log has and no act gave."""
        side, state = self._side, self._side.state
        side.noticed.update(path for path, _ in self._round.notices)
        for load in filterfalse(self._is_withheld, self._loads.values()):
            if not self._is_undecided and load.parent not in side.noticed:
                side.differs("only_in_log", load.path)
            yield side.enter(load, side.item_of(load))
        yield from (file.item(self._count) for file in self._attached.values())
        for path, lines in self._round.notices:
            known = state.seen_files.get(path)
            state.remember(path, SeenAs.WRITTEN, item=known.item if known else None)
            yield Item("notice", path, lines, self._count(lines), "change", wrapping=state.client.wrapping.notice)

    def _is_withheld(self, load: LoggedFile) -> bool:
        """A file that is in context through a link is logged again, but not sent (symlink-path-as-given)."""
        state = self._side.state
        is_copy = any(made.path == load.path and made.reason is Reason.ALREADY_LOADED for made in state.event.decisions)
        return is_copy and state.client.skips_text_in_context and load.path not in self._present

    def _put_in_order(self, start: Log[Item]) -> None:
        if len(self._round.loads) > 1:
            state = self._side.state
            state.conversation.log = start.plus(*self._in_order(history.since(state, start)))

    def _in_order(self, items: list[Item]) -> list[Item]:
        """Sibling rules and parallel calls load in an order that only the log knows."""
        sent = sorted(self._round.loads, key=lambda load: load.by_plugin)
        rank: dict[str | None, int] = {load.path: number for number, load in enumerate(sent)}
        loaded = sorted((item for item in items if item.lazy), key=lambda item: rank.get(item.path, len(rank)))
        return history.swapped(items, lambda item: item.lazy, loaded)

    def _absent(self, act: LoggedEvent) -> tuple[str, ...]:
        if act.failed or not isinstance(act.event, events.Write | events.Edit):
            return ()
        side, target = self._side, act.event.path
        lacking = [path for path in play_events.instructions_for(side.state, target) if path not in self._present]
        if not lacking:
            return ()
        real = side.state.fs.destination
        had = {real(path) for path in (target, *self._present) if path}
        return tuple(path for path in lacking if path not in side.seen and real(path) not in had)
