"""What the views share: their result, and the colour of each series."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ctxsim.engine.items import Item
from ctxsim.report.html import charts
from ctxsim.report.html.markup import Markup
from ctxsim.report.labels import OVERHEAD, Series, series

COLOURS: Mapping[str, str] = {
    Series.START: charts.BLUE,
    Series.SYSTEM_PROMPT: "#b08968",
    Series.SKILLS: charts.PURPLE,
    Series.HOOKS: charts.PINK,
    Series.MEMORY: "#7fb8f0",
    Series.LAZY: charts.TEAL,
    Series.FILES: charts.ORANGE,
    Series.CONVERSATION: charts.OLIVE,
}
"""The colour of each `Series`, in the order of stacking."""
WINDOW_COLOURS: Mapping[str, str] = {OVERHEAD: "#a0a4aa", **COLOURS}
"""The same, on top of Claude Code's own share."""


class View(NamedTuple):
    html: Markup
    chart: Markup | None
    """The SVG that `html` holds as a picture."""


def stacked(items: Iterable[Item]) -> Counter[str]:
    """Return the tokens of each `Series`."""
    parts = Counter[str]()
    for item in items:
        parts[series(item)] += item.tokens
    return parts
