"""A session: tokens by kind at each step, and what each step brings and drops."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ctxsim.analysis.names import PathNames
from ctxsim.api.session import Session
from ctxsim.engine.context import Step, only_in
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import AutoCompact, Clear, Compact, Resume
from ctxsim.engine.items import Item
from ctxsim.report.html import charts, markup
from ctxsim.report.html.markup import (
    GREEN,
    RED,
    ROWS,
    Markup,
    coloured,
    faint,
    heading,
    joined,
    notes,
    page,
    signed,
    tag,
)
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted
from ctxsim.widgets.views import context
from ctxsim.widgets.views.view import COLOURS, CONVERSATION, View, clipped, method, series, stacked

_FAILURES = (Reason.CALL_FAILED, Reason.NO_TRIGGER, Reason.DENIED, Reason.INVALID)
_NAMED = 6


def view(session: Session) -> View:
    steps, names = session.steps, PathNames.of(session._conversation.state.setup)
    chart = _chart(steps)
    shown = list(range(len(steps)))
    if len(steps) > ROWS:
        shown = [number for number in shown if not number or _loads_or_drops(steps[number])]
    rows = [_row(steps, number, names) if place < ROWS else () for place, number in enumerate(shown)]
    hidden = [f"Steps that load and drop no file are left out: {len(steps) - len(shown):,}."]
    html = page(
        heading(f"The start and {counted(len(steps) - 1, 'step')}", method(session._conversation.state.setup)),
        markup.picture(chart, "Tokens by kind at each step"),
        markup.table(("Step", "Event", "The client loads and drops", ">Change", ">Tokens"), rows),
        notes(hidden * (len(shown) < len(steps)) + [note for step in steps for note in step.notes]),
    )
    return View(html, chart)


class Scrubber:
    """A session, drawn at any one of its steps."""

    def __init__(self, session: Session) -> None:
        self._steps, self._setup = session.steps, session._conversation.state.setup
        self._names = PathNames.of(self._setup)
        self._stacks, self._marks = [stacked(step.context) for step in self._steps], _marks(self._steps)

    def at(self, number: int) -> Markup:
        step, names = self._steps[number], self._names
        parts, before = self._stacks[number], self._stacks[number - 1] if number else {}
        kinds = [
            (joined(markup.swatch(colour), name), signed(parts[name] - before.get(name, 0)), parts[name])
            for name, colour in COLOURS.items()
            if parts[name] or before.get(name)
        ]
        chart = charts.columns(self._stacks, COLOURS, self._marks, number)
        return page(
            markup.picture(chart, "Tokens by kind at each step"),
            heading(f"Step {number}: {title(step, names)}", f"{context.total(step.context)} tokens in context"),
            markup.table(("Kind", ">Change", ">Tokens"), kinds),
            markup.table(("Fate", "What", "Why", ">Tokens"), list(self._changes(number))),
            notes([*failures(step, names), *step.notes, method(self._setup)]),
        )

    def _changes(self, number: int) -> Iterator[tuple[str, ...]]:
        step, names = self._steps[number], self._names
        loads = context.decisions([step], loaded=True)
        causes = {made.path: made for made in step.decisions if not made.loaded}
        lost, kept, added = _fates(self._steps, number)
        for item in lost:
            why = clause(causes[item.path], names) if item.path in causes else "the history is dropped"
            yield _word("dropped", RED), context.label(item, names), why, context.size(item)
        for word, items in ((_word("kept", markup.GREY), kept), (_word("added", GREEN), added)):
            for item in (item for item in items if item.kind != "reference"):
                yield word, context.label(item, names), context.why(item, loads, names), context.size(item)


def title(step: Step, names: PathNames) -> str:
    return "the start" if step.event is None else clipped(str(step.event.with_paths(names)))


def _chart(steps: Sequence[Step]) -> Markup:
    return charts.columns([stacked(step.context) for step in steps], COLOURS, _marks(steps))


def _marks(steps: Sequence[Step]) -> dict[int, str]:
    marks, was_full = {}, False
    for number, (step, following) in enumerate(zip_longest(steps, (step.event for step in steps[1:]))):
        is_full = step.context.budget.share > 1
        if isinstance(step.event, Compact | Clear | Resume):
            marks[number] = step.event.name
        elif is_full and not was_full and not isinstance(following, AutoCompact):
            marks[number] = "over the window"
        was_full = is_full
    return marks


def _loads_or_drops(step: Step) -> bool:
    """A hook may run on every step, so it does not count."""
    reasons = {made.reason for made in step.decisions if made.loaded or made.reason is Reason.DROPPED}
    return bool(reasons - {Reason.HOOK_OUTPUT})


def _fates(steps: Sequence[Step], number: int) -> tuple[Sequence[Item], Sequence[Item], Sequence[Item]]:
    """What a step drops, what was loaded lazily and outlasts its compaction, and what it adds."""
    now, before = steps[number].context, steps[number - 1].context if number else None
    lost, added = only_in(before, now) if before else (), only_in(now, before)
    again = {made.path for made in steps[number].decisions if made.reason is Reason.COMPACT}
    kept = [item for item in now.instructions if item.lazy and item.path in again and item not in added]
    return list(context.folded(lost)), kept, list(context.folded(added))


def _row(steps: Sequence[Step], number: int, names: PathNames) -> tuple[str | int, ...]:
    step, (lost, kept, added) = steps[number], _fates(steps, number)
    said: list[str] = []
    for sign, colour, items in (("−", RED, lost), ("=", markup.GREY, kept), ("+", GREEN, added)):
        loaded = [item for item in items if series(item) != CONVERSATION and item.kind != "read"]
        sized = sorted((item for item in loaded if item.size_known), key=lambda item: -item.tokens)
        labels = [
            joined(label, faint(f" × {times:,}") if times > 1 else "")
            for label, times in Counter(context.label(item, names) for item in sized).items()
        ]
        if len(labels) > _NAMED + 1:
            labels[_NAMED:] = [faint(f"and {len(labels) - _NAMED:,} more")]
        if len(sized) < len(loaded):
            labels.append(faint(f"{len(loaded) - len(sized):,} of unknown size"))
        said += (joined(coloured(sign, colour), " ", label) for label in labels)
    said += map(faint, failures(step, names))
    if step.subagent:
        said.append(faint(f"the subagent ends with {context.total(step.subagent[-1].context)} tokens of its own"))
    change = signed(step.context.tokens - steps[number - 1].context.tokens) if number else ""
    return (
        str(number),
        title(step, names),
        joined(*(tag("div", one) for one in said)),
        change,
        context.total(step.context),
    )


def failures(step: Step, names: PathNames) -> list[str]:
    return [f"{names(made.path)}: {clause(made, names)}" for made in step.decisions if made.reason in _FAILURES]


def _word(word: str, colour: str) -> Markup:
    return tag("span", coloured(word, colour), style="white-space:nowrap")
