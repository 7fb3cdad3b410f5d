"""What the views share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxsim.analysis.names import Names
from ctxsim.analysis.why.inquiry import CONVERSATION_KINDS
from ctxsim.engine.items import Item
from ctxsim.engine.setup import Setup
from ctxsim.widgets import charts
from ctxsim.widgets.markup import Markup

START, LATER = "instructions at the start", "instructions loaded later"
COLOURS = {
    START: charts.BLUE,
    "auto memory": "#7fb8f0",
    "skills and agents": charts.PURPLE,
    "hook output": charts.PINK,
    "other set-up": "#b08968",
    LATER: charts.TEAL,
    "files read": charts.ORANGE,
    "conversation": charts.OLIVE,
}


class View(NamedTuple):
    html: Markup
    chart: Markup | None
    """The SVG that `html` holds as a picture."""


def series(item: Item) -> str:
    """The entry of `COLOURS` that an item is drawn under."""
    if item.kind == "instructions":
        return "auto memory" if item.scope == "auto_memory" else LATER if item.lazy else START
    if item.kind in ("read", "attachment"):
        return "files read"
    return "conversation" if item.kind in CONVERSATION_KINDS else "other set-up"


def stacked(items: Iterable[Item]) -> Counter[str]:
    parts = Counter[str]()
    for item in items:
        parts[series(item)] += item.tokens
    return parts


def method(setup: Setup) -> str:
    launch, folder = setup.launch, Names.of(setup).from_home(setup.cwd)
    scope = ", project only" * launch.project_only
    return (
        f"Claude Code {launch.client.version} in {folder}, {launch.mode} mode{scope}; tokens by {launch.counter.name}"
    )


def some(files: Sequence[str], names: Names, shown: int = 1) -> str:
    rest = len(files) - shown
    return ", ".join(map(names, files[:shown])) + f" and {rest:,} more" * (rest > 0)
