"""Drawing in Jupyter. The two functions here are for figures of your own, and need no other library."""

from collections.abc import Iterable, Mapping

from ctxsim.errors import CtxsimError
from ctxsim.report.html import charts, markup

__all__ = ["line_chart", "table"]


def table(records: Iterable[Mapping[str, object]]) -> str:
    """Rows as a table that draws itself. Whatever they hold is shown as text."""
    rows = list(records)
    keys = list(dict.fromkeys(key for row in rows for key in row))
    numeric = {key for key in keys if all(type(row.get(key)) in (int, float, type(None)) for row in rows)}
    cells = [[_cell(row.get(key)) for key in keys] for row in rows]
    return markup.page(markup.table([f"{'>' if key in numeric else ' '}{key}" for key in keys], cells, len(rows)))


def line_chart(series: Mapping[str, Mapping[float, float]], *, x: str = "", y: str = "") -> str:
    """A chart that draws itself, with a line for each name through its `{x: y}` points. `x` and `y` name the axes."""
    numbers = [number for points in series.values() for point in points.items() for number in point]
    if not numbers or not all(0 <= number < float("inf") for number in numbers):
        raise CtxsimError("A chart needs at least one point, and takes only finite numbers that are 0 or more.")
    return markup.page(markup.picture(charts.lines(series, x, y), f"{y} by {x}"))


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return "" if value is None else ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
