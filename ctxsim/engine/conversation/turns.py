"""Playing one event, with the automatic compactions that happen around it.

Before each request, Claude Code takes the input size that the API reported with the last reply, and adds its own
rough count of what has come since. If that reaches the threshold, it compacts first. The API's figure is an event's
`usage`, or else the simulated total.
"""

from dataclasses import replace

from ctxsim.engine.context import Step, without
from ctxsim.engine.conversation import dispatch
from ctxsim.engine.events import AutoCompact, Event, ToolCall
from ctxsim.engine.hooks import hooks
from ctxsim.engine.items import Item
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import length

_EXCHANGE_WRAPPING = 120
"""Rough tokens of Claude Code's own wording between two requests (auto-counts-the-result)."""
_LEAST_ROOM = 0.1
"""A compaction that leaves less than this share of the threshold free will soon be followed by the next."""
_REFILL_CALLS, _MOST_REFILLS = 3, 3
"""To fill within fewer calls of the turn's last compaction is a refill. The third in a row ends the turn."""
_REFILLED = "its window has filled soon after a compaction, three times in a row"
_BLOCKED = "its window is full, and automatic compaction is off"


def play(before: State, event: Event, observed: Observed = UNOBSERVED) -> tuple[State, tuple[Step, ...]]:
    """Return the state after `event`, whose paths are absolute, and its step with those of any compactions."""
    if isinstance(event, ToolCall):
        return _play_call(before, event, observed)
    state = dispatch.advance(before, event, observed)
    _note_stop(state, before, event)
    new = _added_since(state, before)
    if state.event.has_emptied or not _is_full_at_prompt(state, new, before, event) or _is_refused(state):
        return _with_reply(state, event), (state.step(event),)
    # The compaction comes between the prompt and its request, so its step comes first (auto-between-turns).
    # The startup files that a resume has appended are in their own place again (auto-at-resume-with-changed-file).
    compacted = _compacted(state, [item for item in new if item.kind != "instructions" or item.lazy])
    compaction = compacted.step(AutoCompact(), automatic=True)
    first = replace(compaction, context=without(compaction.context, new))
    return _with_reply(compacted, event), (first, replace(state.step(event), context=compaction.context))


def _play_call(before: State, event: ToolCall, observed: Observed) -> tuple[State, tuple[Step, ...]]:
    steps = []
    is_subagent = before.conversation.is_subagent
    is_due = not is_subagent and _is_full_at_prompt(before, [], before, event)
    if is_due and not _is_refused(before.next()):
        before = _compacted(before, [])
        steps.append(before.step(AutoCompact(), automatic=True))
    state = dispatch.advance(before, event, observed, turn_has_begun=bool(steps))
    state.conversation.reported_usage = None
    _record_usage(state, event.usage, before)
    has_history = not is_subagent or before.conversation.exchanges > 0  # auto-refills
    compacts = has_history and _is_full(state, state.last_exchange, event.usage) and not _is_refused(state)
    turn = state.conversation.turn
    refills = turn.refills + 1 if turn.calls is not None and turn.calls < _REFILL_CALLS else 0
    is_blocked = is_subagent and _reaches(state.limits.stops_at, state, state.last_exchange, event.usage)
    if is_blocked or (compacts and refills == _MOST_REFILLS):  # no request follows the call, so it has no step
        state.conversation.turn = turn._replace(stopped_because=_BLOCKED if is_blocked else _REFILLED)
        return state, ()
    _note_stop(state, before, event)
    steps.append(state.step(event))
    if compacts:
        keeps = not refills or state.client.refill_keeps_last_exchange
        state = _compacted(state, state.last_exchange if keeps else None, refills, keeps_calls=keeps)
        steps.append(state.step(AutoCompact(), automatic=True))
    if not is_subagent:  # the turn ends with a plain reply
        _record_usage(state, None, state)
    return state, tuple(steps)


def _with_reply(state: State, event: Event) -> State:
    """The model answers a prompt with plain text, so nothing of the exchange is kept by a later compaction."""
    state.conversation.reported_usage = getattr(event, "usage", None)
    state.conversation.begin_reply()
    _record_usage(state, state.conversation.reported_usage, state)
    return state


def _record_usage(state: State, usage: int | None, asked: State) -> None:
    """`asked` is the state at the request."""
    size, least = asked.total if usage is None else usage, state.conversation.least_usage
    state.conversation.least_usage = size if least is None else min(size, least)


def _added_since(state: State, before: State) -> list[Item]:
    log, mark = state.conversation.log, before.conversation.log
    if log.grew_from(mark):
        return log.since(mark)
    earlier = set(map(id, mark))  # a resume may have taken items out
    return [item for item in log if id(item) not in earlier]


def _is_full_at_prompt(state: State, new: list[Item], before: State, event: Event) -> bool:
    """An event that gives `usage` has said how large its request was, so the simulated total has no say."""
    usage = before.conversation.reported_usage
    return (usage is not None or getattr(event, "usage", None) is None) and _is_full(state, new, usage)


def _is_full(state: State, new: list[Item], usage: int | None) -> bool:
    """`new` is what has come since the reply that `usage` was reported with."""
    limits = state.limits
    if usage is None and limits.compacts_on_refusal:
        return state.total > limits.window
    return _reaches(limits.threshold_after(state.conversation.least_usage), state, new, usage)


def _reaches(limit: int | None, state: State, new: list[Item], usage: int | None) -> bool:
    if limit is None:
        return False
    if usage is None:
        usage = state.total - sum(item.tokens + item.wrapping for item in new if item.kind != "write")
    return usage + _EXCHANGE_WRAPPING + sum(map(_rough_tokens, new)) >= limit


def _is_refused(state: State) -> bool:
    return hooks.refuses_compaction(state, "auto")


def _note_stop(state: State, before: State, event: Event) -> None:
    limit, usage = state.limits.stops_at, getattr(event, "usage", None)
    if limit and (before.total < limit <= state.total if usage is None else usage >= limit):
        state.note(
            f"Automatic compaction is off, so Claude Code sends no more requests from about {limit:,} tokens on. "
            "The simulation goes on."
        )


def _rough_tokens(item: Item) -> int:
    if item.kind == "write":  # the model wrote it, so it is a part of the reply
        return 0
    if item.text is None:
        return item.tokens + item.wrapping
    line_numbers = item.lines * (len(str(item.lines)) + 1) if item.kind in ("read", "attachment") else 0
    return (length(item.text) + line_numbers) // 4 + item.wrapping


def _compacted(before: State, kept: list[Item] | None, refills: int = 0, *, keeps_calls: bool = False) -> State:
    """`kept` is None where the last exchange is summarised too."""
    from ctxsim.engine.conversation import compaction  # most runs never need it

    state = before.next()
    if not keeps_calls:
        state.conversation.begin_reply()
    compaction.compact_automatically(state, kept or ())
    state.conversation.turn = state.conversation.turn._replace(calls=0, refills=refills)
    dispatch.finish(state, before)
    limit = state.limits.compaction_point or state.limits.window
    rest = "The window has filled again at once, so nothing stays." if kept is None else "The last exchange stays."
    state.note(f"Claude Code compacts by itself at {limit:,} tokens. {rest}")
    if state.total > limit * (1 - _LEAST_ROOM):
        state.note(
            f"This compaction frees too little: {state.total:,} tokens stay, so the next one comes soon. "
            "Make the start or the files that one read loads smaller."
        )
    return state
