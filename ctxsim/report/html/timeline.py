"""A conversation: a chart of the tokens at each step, and what the steps add, keep and drop."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import Clear, Compact, Event, Resume
from ctxsim.report.budget import compaction
from ctxsim.report.html import charts
from ctxsim.report.html import rows as cells
from ctxsim.report.html.markup import (
    ROWS,
    Markup,
    faint,
    folded,
    heading,
    joined,
    notes,
    page,
    picture,
    preformatted,
    swatch,
    table,
    tag,
)
from ctxsim.report.html.view import COLOURS, WINDOW_COLOURS, View, stacked
from ctxsim.report.labels import BY_ITSELF, OVERHEAD
from ctxsim.report.rows import Row
from ctxsim.report.timeline import StepReport, TimelineReport, timeline
from ctxsim.report.wording import counted, signed

_CHART_TITLE = "Tokens by kind at each step"
_MOST_ROWS_IN_CELL = 8
_MOST_ROWS_IN_STEP = 100


def view(conversation: Conversation) -> View:
    """Draw all steps in one table."""
    report = timeline(conversation)
    steps = report.steps
    chart = _StepChart(steps).draw()
    shown = steps if len(steps) <= ROWS else [step for step in steps if not step.number or _changes_setup(step)]
    lines = [line for step in shown for line in _numbered(step, "")]
    body = [_summary(*line) if place < ROWS else () for place, line in enumerate(lines)]
    left_out = [f"Steps that load and drop no file are left out: {len(steps) - len(shown):,}."]
    html = page(
        heading(f"The start and {counted(len(steps) - 1, 'step')}", str(report.heading)),
        picture(chart, _CHART_TITLE),
        table(("Step", "Event", "What changes", ">Change", ">Tokens"), body),
        notes(left_out if len(shown) < len(steps) else ()),
        notes(filter(None, (*(step.overflow for step in steps), *report.notes))),
    )
    return View(html, chart)


class _StepChart:
    """A column for each step.

    A conversation that gets halfway to its point of compaction is drawn with that point, and with Claude Code's own
    share, which counts towards it. In a shorter one, those two would dwarf the rest.
    """

    def __init__(self, steps: Sequence[StepReport]) -> None:
        self.stacks, self._marks = [stacked(step.context) for step in steps], _chart_marks(steps)
        self._level = None
        budget = max((step.context for step in steps), key=lambda context: context.tokens).budget
        if budget.compacts_at and (2 * budget.total >= budget.compacts_at or any(step.automatic for step in steps)):
            self._level = charts.Level(budget.compacts_at, " ".join(compaction(budget)))
            for parts, step in zip(self.stacks, steps, strict=True):
                parts[OVERHEAD] = step.context.overhead

    def draw(self, chosen: int | None = None) -> Markup:
        return charts.columns(self.stacks, WINDOW_COLOURS, self._marks, chosen, self._level)


class StepPages:
    """Draws any one step of a conversation in full. The timeline widget turns these pages."""

    def __init__(self, report: TimelineReport) -> None:
        self._report, self._chart = report, _StepChart(report.steps)

    def at(self, number: int) -> Markup:
        step, parts = self._report.steps[number], self._chart.stacks[number]
        before = self._chart.stacks[number - 1] if number else {}
        kinds = [
            (joined(swatch(colour), name), signed(parts[name] - before.get(name, 0)), parts[name])
            for name, colour in COLOURS.items()
            if parts[name] or before.get(name)
        ]
        return page(
            picture(self._chart.draw(number), _CHART_TITLE),
            heading(f"Step {number}: {_title(step)}", f"{step.total.phrase} in context"),
            table(("Kind", ">Change", ">Tokens"), kinds),
            _details(step, None),
            notes([str(self._report.heading)]),
        )


def saved_events(events: Sequence[Event]) -> Markup:
    """Return the copy of a timeline that a notebook saves. It is a list for `timeline.events`."""
    listed = "".join(f"    {event!r},\n" for event in events)
    title = faint(f"Saved with this notebook: {counted(len(events), 'event')}")
    return page(folded(title, preformatted(f"[\n{listed}]")))


def _details(step: StepReport, subagent_step: int | None) -> Markup:
    body = [(cells.fate(row), cells.label(row), cells.why(row), str(row.size)) for row in step.rows]
    attributes = (cells.attributes(row, subagent_step) for row in step.rows)
    inner = (
        joined(
            heading(f"Subagent's step {own.number}: {_title(own)}", f"{own.total.phrase} in its own context"),
            _details(own, own.number),
        )
        for own in step.subagent
    )
    return joined(
        table(("", "What", "Why", ">Tokens"), body, _MOST_ROWS_IN_STEP, attributes),
        notes(filter(None, (*problems(step), step.overflow, *step.notes))),
        tag("div", *inner, style="padding-left:24px") if step.subagent else "",
    )


def problems(step: StepReport) -> list[str]:
    """Return why the event failed, and what the step skips that a reader would expect to load."""
    surprises = (f"skipped {skipped}" for skipped in step.skipped if skipped.is_surprise)
    return [*map(str, step.failures), *surprises]


def _numbered(step: StepReport, parent: str) -> Iterator[tuple[StepReport, str]]:
    """Yield the step and then its subagent's steps, each with the number of the step that holds it."""
    yield step, parent
    for own in step.subagent:
        yield from _numbered(own, f"{parent}{step.number}.")


def _summary(step: StepReport, parent: str) -> tuple[str, ...]:
    lines = [*(_line(row, step.number if parent else None) for row in step.rows), *map(_remark, problems(step))]
    if len(lines) > _MOST_ROWS_IN_CELL + 1:
        rest = lines[_MOST_ROWS_IN_CELL:]
        more = tag("summary", faint(f"and {len(rest):,} more"), style="cursor:pointer")
        cut = [_remark(f"{len(rest) - ROWS:,} of them are left out")] if len(rest) > ROWS else []
        lines[_MOST_ROWS_IN_CELL:] = [tag("details", more, *islice(rest, ROWS), *cut)]
    if parent:
        title = joined(faint("subagent: "), _title(step))
        return faint(f"{parent}{step.number}"), title, joined(*lines), faint(step.change), faint(str(step.total))
    return str(step.number), _title(step), joined(*lines), step.change, str(step.total)


def _title(step: StepReport) -> str:
    return f"{step.title} ({BY_ITSELF})" if step.automatic else step.title


def _line(row: Row, subagent_step: int | None) -> Markup:
    size = tag("span", faint(str(row.size)), style="margin-left:auto;white-space:nowrap")
    parts = (cells.fate(row), " ", tag("span", cells.label(row), style="min-width:0"), " ", size)
    return tag("div", *parts, **cells.attributes(row, subagent_step), style="display:flex;gap:6px")


def _remark(text: str) -> Markup:
    return tag("div", faint(text))


def _changes_setup(step: StepReport) -> bool:
    """Return whether the step adds or drops set-up. A hook may run on every step, so it does not count."""
    return any(row.fate != "added" or (row.is_setup and row.kind != "hook") for row in step.rows)


def _chart_marks(steps: Sequence[StepReport]) -> dict[int, str]:
    marks = {}
    for step, is_compacted in zip_longest(steps, (step.automatic for step in steps[1:])):
        if isinstance(step.event, Compact | Clear | Resume):
            marks[step.number] = step.event.name
        elif step.overflow and not is_compacted:
            marks[step.number] = "over the window"
    return marks
