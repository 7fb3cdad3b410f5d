"""What a workload costs under one layout, or under several."""

from collections.abc import Mapping, Sequence

from ctxsim.analysis.workloads import Played, SetupFigures
from ctxsim.report.html import charts
from ctxsim.report.html.markup import Markup, heading, notes, page, picture, table
from ctxsim.report.html.view import View
from ctxsim.report.wording import Size

_COLOURS = {"median": "#2f74c9", "up to the 95th percentile": "#6fa8e8", "up to the worst case": "#b4cdec"}
_TITLE = "Set-up tokens in one conversation"
_COLUMNS = (">At the start", ">Median", ">95th percentile", ">Worst")
_MOST_CONVERSATIONS = 5


def view(cost: SetupFigures, conversations: Sequence[Played], about: str) -> View:
    """Draw the cost under one layout. `about` says where the conversations come from."""
    chart = _chart({"this layout": cost})
    expensive = sorted(conversations, key=lambda played: -played.setup)[:_MOST_CONVERSATIONS]
    rows = [(played.name, played.events, str(Size(played.setup, played.at_least))) for played in expensive]
    html = page(
        heading(_TITLE, f"Claude Code {cost.client}; tokens by {cost.counter}"),
        picture(chart, _TITLE),
        table(("", *_COLUMNS), [("this layout", *_figures(cost))]),
        table(("The most expensive conversations", ">Events", ">Tokens"), rows),
        notes([about]),
    )
    return View(html, chart)


def comparison(costs: Mapping[str, SetupFigures], about: str) -> View:
    """Draw the cost under each layout, and compare each with the first."""
    first, chart = next(iter(costs.values())), _chart(costs)
    versions = " and ".join(dict.fromkeys(cost.client for cost in costs.values()))
    rows = [
        (name, *_figures(cost), _change_of_median(cost, first) if number else "")
        for number, (name, cost) in enumerate(costs.items())
    ]
    html = page(
        heading(_TITLE, f"Claude Code {versions}; tokens by {first.counter}"),
        picture(chart, _TITLE),
        table(("Layout", *_COLUMNS, ">Median against first"), rows),
        notes([about]),
    )
    return View(html, chart)


def _figures(cost: SetupFigures) -> list[str]:
    return [str(Size(tokens, cost.at_least)) for tokens in (cost.start, cost.median, cost.p95, cost.worst)]


def _change_of_median(cost: SetupFigures, first: SetupFigures) -> str:
    return f"{cost.median / first.median - 1:+.0%}" if first.median else ""


def _chart(costs: Mapping[str, SetupFigures]) -> Markup:
    def bar(name: str, cost: SetupFigures) -> charts.Bar:
        parts = dict(zip(_COLOURS, (cost.median, cost.p95 - cost.median, cost.worst - cost.p95), strict=True))
        return charts.Bar(name, parts, " · ".join(_figures(cost)[1:]))

    return charts.bars([bar(name, cost) for name, cost in costs.items()], _COLOURS)
