"""Playing a round: the calls of one reply as one step, and then any prompts. What they load is matched with the log."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import cast

from ctxsim.engine import events
from ctxsim.engine.conversation import operations
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import FILE_KINDS, Item, Log
from ctxsim.engine.state.parts import Postponed
from ctxsim.engine.state.seen_files import WHOLE_FILE, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.transcripts import history, play_events
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedEvent, LoggedFile, LoggedRound
from ctxsim.transcripts.steps import Outcome, ReplayedStep

PlaySubagent = Callable[[ReplayedConversation, LoggedEvent], tuple[ReplayedStep, ...] | None]


class RoundPlayer:
    def __init__(self, replayed: ReplayedConversation, logged: LoggedRound, play_subagent: PlaySubagent) -> None:
        self._replayed, self._round, self._play_subagent = replayed, logged, play_subagent
        self._events = deque(logged.events)
        self._unmatched = {file.path: file for file in logged.loads if replayed.is_visible(file)}
        self._unmatched_attachments = {file.path: file for file in logged.attached}
        self._is_complete = logged.complete or bool(logged.loads)
        self._opened = {
            call.event.subject
            for call in logged.events
            if isinstance(call.event, events.Read | events.Write | events.Edit) and not call.failed
        }
        """Claude Code loads only after the last call, and then skips what any of the calls has read or written."""
        self._has_unknown_trigger = False
        """A shell command that the simulation cannot follow may have viewed a file."""
        self._held = replayed.state.conversation.front, replayed.state.conversation.log

    @cached_property
    def _present(self) -> set[str | None]:
        """The files that were in context when the round began."""
        front, log = self._held
        return {item.path for item in (*front, *log) if item.kind in FILE_KINDS}

    def steps(self) -> Iterator[ReplayedStep]:
        seen = set(self._unmatched_attachments)
        seen |= self._opened & {call.event.subject for call in self._round.calls if not _is_partial(call)}
        self._restore_files()
        start = self._replayed.state.conversation.log
        if len(self._round.calls) > 1:
            yield self._play_parallel([self._events.popleft() for _ in self._round.calls], start)
        while self._events:
            logged = self._events.popleft()
            outcome, items = self._play(logged)
            yield self._end(outcome.event, logged, [outcome], items, start)
        self._replayed.seen |= seen
        self._replayed.state.is_trial = False

    def _restore_files(self) -> None:
        state, past = self._replayed.begin_step(), self._replayed.past
        # Why a file did not load matters only where the log says that it did.
        state.is_trial = not self._round.loads
        history.fold(state)
        operations.keep_results_across_writes(state)
        for file in self._unmatched.values():
            if file.path not in self._opened:
                past.restore(state, file)
        for attachment in self._unmatched_attachments.values():
            state.forget(attachment.path)
            past.put(state, attachment.path, attachment.text if attachment.whole else None)

    def _play_parallel(self, calls: Sequence[LoggedEvent], start: Log[Item]) -> ReplayedStep:
        """All calls run before anything loads. Each is played alone, since the log has a result for each."""
        replayed, outcomes, items = self._replayed, list[Outcome](), list[Item]()
        triggers: list[Postponed] = [[] for _ in calls]
        for logged, postponed in zip(calls, triggers, strict=True):
            outcome, added = self._play(logged, postponed)
            outcomes.append(outcome)
            items += added
            replayed.note(*replayed.state.event.notes)
        state = replayed.begin_step()
        for index, (logged, postponed) in enumerate(zip(calls, triggers, strict=True)):
            before, mark = state.next(), state.conversation.log
            operations.load_postponed(state, postponed)
            if loaded := self._correct(state.conversation.log.since(mark), logged, before, mark):
                outcomes[index] = outcomes[index]._replace(loads=True)
                items += loaded
        event = events.Parallel(cast("events.ToolCall", outcome.event) for outcome in outcomes)
        return self._end(event, calls[0], outcomes, items, start)

    def _play(self, logged: LoggedEvent, postponed: Postponed | None = None) -> tuple[Outcome, list[Item]]:
        replayed = self._replayed
        before = replayed.begin_step()
        mark, front = before.conversation.log, before.conversation.front
        subagent = self._play_subagent(replayed, logged)
        play_events.play(replayed, logged, postponed)
        state = replayed.state
        items = play_events.with_logged_call(state.conversation.log.since(mark), logged, state.world)
        items = self._correct(play_events.with_logged_skill(items, logged, replayed), logged, before, mark)
        if state.conversation.front is not front:  # An older version reads them a turn after an automatic compaction.
            replayed.infer(state.conversation.front)
            items = [*(item for item in state.conversation.front if item.path not in self._present), *items]
        event = play_events.without_text(logged.event)
        return Outcome(event, logged.failed, self._absent_rules(logged), subagent), items

    def _correct(self, simulated: list[Item], logged: LoggedEvent, before: State, mark: Log[Item]) -> list[Item]:
        """Put what the log has of `simulated` in the history, after `mark`, and return it."""
        replayed, state = self._replayed, self._replayed.state
        if isinstance(logged.event, events.Bash) and state.client.shell_view_triggers:
            self._has_unknown_trigger |= any(decision.reason is Reason.NO_TRIGGER for decision in state.event.decisions)
        matched = filter(None, (self._match(item, logged, before) for item in simulated))
        items = list(map(history.shortened, matched))
        operations.keep_copies(state, before, (item for item in items if item.kind == "instructions"))
        operations.replace_history(state, items, since=mark)
        unrecorded = (item for item in items if item.kind not in FILE_KINDS or (item.path, True) in replayed.inferred)
        replayed.recent.append((logged.uuid, tuple(unrecorded)))
        return items

    def _end(
        self, event: events.Event, logged: LoggedEvent, outcomes: list[Outcome], items: list[Item], start: Log[Item]
    ) -> ReplayedStep:
        """Return the step. The round's last one also gets what only the log has."""
        state = self._replayed.state
        if not self._events and not isinstance(event, events.Mention):
            # The log may have mentions that no prompt explains, as from a skill that has changed.
            self._events += (LoggedEvent(events.Mention(path), logged.time) for path in self._unmatched_attachments)
        if not self._events:
            rest = list(map(history.shortened, self._only_in_log()))
            state.add(*rest)
            self._replayed.recent.append((logged.uuid, [item for item in rest if item.kind == "notice"]))
            items = [*items, *rest]
        if not self._events and len(self._round.loads) > 1:
            operations.replace_history(state, self._in_logged_order(state.conversation.log.since(start)), since=start)
            items = self._in_logged_order(items)
        if len(outcomes) == 1:
            outcomes = [outcomes[0]._replace(loads=any(item.kind == "instructions" for item in items))]
        return self._replayed.end_step(event, logged.time, items, outcomes=tuple(outcomes))

    def _match(self, item: Item, logged: LoggedEvent, before: State) -> Item | None:
        """Return a simulated item as the log has it, or None if the log does not have it."""
        if item.kind == "instructions":
            return self._match_lazy_file(item, logged, before)
        if item.kind == "attachment" and (self._round.complete or self._round.attached):
            file = self._unmatched_attachments.pop(item.path or "", None)
            return self._replayed.attachment_item(file) if file else None
        return None if item.kind == "notice" else item

    def _match_lazy_file(self, item: Item, logged: LoggedEvent, before: State) -> Item | None:
        replayed, path = self._replayed, item.path or ""
        if file := self._unmatched.pop(path, None):
            return replayed.confirm(item, file)
        if not self._is_complete and path not in self._opened:
            replayed.infer([item])
            return item
        if path not in replayed.maybe_reloaded:
            operations.undo_load(replayed.state, before, path)
            # A failed read still triggers, unless it was refused before it began.
            if not logged.failed and path not in self._opened:
                replayed.note_difference("only_simulated", path)
        return None

    def _only_in_log(self) -> Iterator[Item]:
        """Yield what the log has and no simulated event gave."""
        replayed, state = self._replayed, self._replayed.state
        replayed.changed_outside.update(path for path, _ in self._round.notices)
        for file in filterfalse(self._is_not_sent, self._unmatched.values()):
            if not self._has_unknown_trigger and file.parent not in replayed.changed_outside:
                replayed.note_difference("only_in_log", file.path)
            yield replayed.count_as_loaded(file, replayed.file_item(file))
        yield from map(replayed.attachment_item, self._unmatched_attachments.values())
        for path, lines in self._round.notices:
            record = state.seen_files.get(path)
            state.remember(path, SeenAs.WRITTEN, item=record.item if record else None)
            yield state.world.item("notice", path, lines, "change", wrapping=state.client.wrapping.notice)

    def _is_not_sent(self, file: LoggedFile) -> bool:
        """A file that is in context through a link is logged again, but not sent (symlink-path-as-given)."""
        state = self._replayed.state
        reasons = {decision.reason for decision in state.event.decisions if decision.path == file.path}
        return (
            Reason.ALREADY_LOADED in reasons and state.client.skips_text_in_context and file.path not in self._present
        )

    def _in_logged_order(self, items: list[Item]) -> list[Item]:
        """Sibling rules and parallel calls load in an order that only the log knows."""
        sent = sorted(self._round.loads, key=lambda file: file.by_plugin)
        rank: dict[str | None, int] = {file.path: number for number, file in enumerate(sent)}
        loaded = sorted((item for item in items if item.lazy), key=lambda item: rank.get(item.path, len(rank)))
        return history.swapped(items, lambda item: item.lazy, loaded)

    def _absent_rules(self, logged: LoggedEvent) -> tuple[str, ...]:
        """Return the instruction files for a written file that the model did not have when it made the call."""
        if logged.failed or not isinstance(logged.event, events.Write | events.Edit):
            return ()
        replayed, target = self._replayed, logged.event.path
        if not operations.may_need_more(replayed.state, target, self._present):
            return ()
        lacking = [path for path in operations.lazy_files_for(replayed.state, target) if path not in self._present]
        if not lacking:
            return ()
        real = replayed.state.fs.destination
        had = {real(path) for path in (target, *self._present) if path}
        return tuple(path for path in lacking if path not in replayed.seen and real(path) not in had)


def _is_partial(call: LoggedEvent) -> bool:
    return isinstance(call.event, events.Read) and call.event.lines != WHOLE_FILE and call.found is None
