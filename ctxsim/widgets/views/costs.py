"""What a workload costs under one layout, or under several."""

from collections.abc import Mapping

from ctxsim.api.workload import Footprint, Footprints
from ctxsim.report.html import charts
from ctxsim.report.html.markup import Markup, heading, notes, page, picture, table
from ctxsim.widgets.views.view import View

_COLOURS = {"median": "#2f74c9", "up to the 95th percentile": "#6fa8e8", "up to the worst case": "#b4cdec"}
_TITLE = "Set-up tokens in one conversation"
_COLUMNS = (">At the start", ">Median", ">95th percentile", ">Worst")
_DEAREST = 5


def of_one(cost: Footprint) -> View:
    chart = _chart({"this layout": cost})
    dearest = sorted(cost._conversations, key=lambda one: -one.setup)[:_DEAREST]
    html = page(
        heading(_TITLE, f"Claude Code {cost.client}; tokens by {cost.counter}"),
        picture(chart, _TITLE),
        table(("", *_COLUMNS), [("this layout", *_figures(cost))]),
        table(("The dearest conversations", ">Events", ">Tokens"), [(c.name, c.events, c.setup) for c in dearest]),
        notes([cost._about]),
    )
    return View(html, chart)


def of_many(costs: Footprints) -> View:
    first, chart = next(iter(costs.values())), _chart(costs)
    clients = " and ".join(dict.fromkeys(cost.client for cost in costs.values()))
    rows = [
        (name, *_figures(cost), _against(cost, first) if number else "")
        for number, (name, cost) in enumerate(costs.items())
    ]
    html = page(
        heading(_TITLE, f"Claude Code {clients}; tokens by {first.counter}"),
        picture(chart, _TITLE),
        table(("Layout", *_COLUMNS, ">Median against first"), rows),
        notes([first._about]),
    )
    return View(html, chart)


def _figures(cost: Footprint) -> list[str]:
    return [f"{'≥ ' * cost.at_least}{tokens:,}" for tokens in (cost.start, cost.median, cost.p95, cost.worst)]


def _against(cost: Footprint, first: Footprint) -> str:
    return f"{cost.median / first.median - 1:+.0%}".replace("-", "−") if first.median else ""


def _chart(costs: Mapping[str, Footprint]) -> Markup:
    def bar(name: str, cost: Footprint) -> charts.Bar:
        parts = dict(zip(_COLOURS, (cost.median, cost.p95 - cost.median, cost.worst - cost.p95), strict=True))
        return charts.Bar(name, parts, " · ".join(_figures(cost)[1:]))

    return charts.bars([bar(name, cost) for name, cost in costs.items()], _COLOURS)
