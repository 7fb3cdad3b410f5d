"""What the views share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.items import Item, Kind
from ctxsim.report.html import charts
from ctxsim.report.html.view import View as View

START, LATER, MEMORY = "instructions at the start", "instructions loaded later", "memory"
FILES, CONVERSATION = "files read", "conversation"
_SKILLS, _HOOKS, _OTHER = "skills and agents", "hooks and servers", "system prompt and style"
COLOURS = {
    START: charts.BLUE,
    _OTHER: "#b08968",
    _SKILLS: charts.PURPLE,
    _HOOKS: charts.PINK,
    MEMORY: "#7fb8f0",
    LATER: charts.TEAL,
    FILES: charts.ORANGE,
    CONVERSATION: charts.OLIVE,
}
_SERIES: Mapping[Kind, str] = {
    "system_prompt": _OTHER,
    "output_style": _OTHER,
    "agent_prompt": _OTHER,
    "agent_listing": _SKILLS,
    "skill_listing": _SKILLS,
    "skill": _SKILLS,
    "hook": _HOOKS,
    "mcp_server": _HOOKS,
    "agent_memory": MEMORY,
    "injected": MEMORY,
    "read": FILES,
    "attachment": FILES,
}


def series(item: Item) -> str:
    """The entry of `COLOURS` that an item is drawn under."""
    if item.kind == "instructions":
        return MEMORY if item.scope == "auto_memory" else LATER if item.lazy else START
    return _SERIES.get(item.kind, CONVERSATION)


def stacked(items: Iterable[Item]) -> Counter[str]:
    parts = Counter[str]()
    for item in items:
        parts[series(item)] += item.tokens
    return parts


def method(setup: Setup) -> str:
    launch, folder = setup.launch, PathNames.of(setup).from_home(setup.cwd)
    scope = ", project only" * launch.project_only
    return (
        f"Claude Code {launch.client.version} in {folder}, {launch.mode} mode{scope}; tokens by {launch.counter.name}"
    )


def clipped(text: str, length: int = 120) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def some(files: Sequence[str], names: PathNames, shown: int = 1) -> str:
    rest = len(files) - shown
    return ", ".join(map(names, files[:shown])) + f" and {rest:,} more" * (rest > 0)
