"""The front end for Jupyter.

`table` and `line_chart` draw figures of your own, and need no other library. `panels` holds the interactive widgets,
which `replay_chart` and the methods of `Project` return.
The results of the API draw themselves through `ctxsim.report.html`, without this package.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ctxsim.api.drawing import require_widgets
from ctxsim.api.values import CtxsimError
from ctxsim.report.html import charts, markup

if TYPE_CHECKING:
    from ctxsim.api.replaying import Replay
    from ctxsim.widgets.panels.replay_chart import ReplayChart

__all__ = ["line_chart", "replay_chart", "table"]


def table(records: Iterable[Mapping[str, object]]) -> str:
    """Return a table that draws itself, with one row for each record. Every value is shown as text."""
    rows = list(records)
    keys = list(dict.fromkeys(key for row in rows for key in row))
    numeric = {key for key in keys if all(type(row.get(key)) in (int, float, type(None)) for row in rows)}
    cells = [[_cell(row.get(key)) for key in keys] for row in rows]
    return markup.page(markup.table([f"{'>' if key in numeric else ' '}{key}" for key in keys], cells, len(rows)))


def line_chart(series: Mapping[str, Mapping[float, float]], *, x: str = "", y: str = "") -> str:
    """Return a chart that draws itself, with one line for each `name: {x: y}`. `x` and `y` name the axes."""
    numbers = [number for points in series.values() for point in points.items() for number in point]
    if not numbers or not all(0 <= number < float("inf") for number in numbers):
        raise CtxsimError("A chart needs at least one point, and takes only finite numbers that are 0 or more.")
    return markup.page(markup.picture(charts.lines(series, x, y), f"{y} by {x}"))


def replay_chart(replay: "Replay") -> "ReplayChart":
    """Return a widget that draws a real conversation's context over time, in which you zoom and pick a request."""
    require_widgets()
    from ctxsim.widgets.panels.replay_chart import ReplayChart

    return ReplayChart(replay)


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
