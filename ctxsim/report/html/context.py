"""A context: how full the window is, and each item with its reason."""

from collections.abc import Iterable

from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context, Step
from ctxsim.report.budget import compaction
from ctxsim.report.html import charts
from ctxsim.report.html import rows as cells
from ctxsim.report.html.markup import Markup, heading, notes, page, picture, table
from ctxsim.report.html.view import WINDOW_COLOURS, View, stacked
from ctxsim.report.labels import OVERHEAD, Heading
from ctxsim.report.rows import rows
from ctxsim.report.wording import Size

_MOST_ROWS = 100


def view(context: Context, steps: Iterable[Step], setup: Setup) -> View:
    """Draw `context`. The notes come from `steps`, the steps that led to it."""
    items = rows(context, PathNames.of(setup))
    chart, title = _window_chart(context), f"{Size.of(context).phrase} in context".capitalize()
    body = [(cells.label(row), cells.why(row), row.lines or "", str(row.size)) for row in items]
    html = page(
        heading(title, str(Heading.of(setup))),
        picture(chart, title),
        table(("In the model's order", "Why", ">Lines", ">Tokens"), body, _MOST_ROWS, map(cells.attributes, items)),
        notes(note for step in steps for note in step.notes),
    )
    return View(html, chart)


def _window_chart(context: Context) -> Markup:
    parts, budget = stacked(context), context.budget
    used = f"{Size(budget.total, budget.at_least)} of {budget.window:,}"
    limit = budget.compacts_at or (budget.window if budget.share > 1 else None)
    bars = [
        charts.Bar("the window", {**parts, OVERHEAD: budget.overhead}, used, budget.window, limit),
        charts.Bar("your part", parts, str(Size.of(context)), context.tokens),
    ]
    return charts.bars(bars, WINDOW_COLOURS, " ".join(compaction(budget)) if budget.compacts_at else None)
