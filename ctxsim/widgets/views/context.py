"""A context: its budget, and each item with its reason."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ctxsim.analysis.names import PathNames
from ctxsim.api.context import Context
from ctxsim.engine import context as engine
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Decision
from ctxsim.engine.items import Item
from ctxsim.report.html import charts
from ctxsim.report.html.markup import Markup, faint, heading, joined, notes, page, picture, swatch, table
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted
from ctxsim.widgets.views.view import COLOURS, View, clipped, method, series, stacked

_OVERHEAD = "the client's own prompt and tools"
_LISTINGS = {"skill_listing": "skill", "agent_listing": "agent"}
_KINDS = dict.fromkeys(_LISTINGS, "listed") | {
    "reference": "named only",
    "injected": "a model",
    "mcp_server": "MCP server",
}
_CAUSES = {
    "session_start": "it loads at the start",
    "start": "it comes with the start",
    "compact": "it comes with the compaction",
    "listed": "the model is told what it can call",
    "system_prompt": "it is part of the system prompt",
    **{event: f"it comes with the {event}" for event in ("read", "write", "edit", "mention", "prompt", "subagent")},
}
"""For the items that no decision explains."""
_ROWS = 100


def view(context: Context) -> View:
    setup, steps = context._conversation.state.setup, list(context._steps())
    names, loads = PathNames.of(setup), decisions(steps, loaded=True)
    chart, title = _budget(context), f"{total(context)} tokens in context".capitalize()
    rows = [(label(item, names), why(item, loads, names), item.lines or "", size(item)) for item in folded(context)]
    html = page(
        heading(title, method(setup)),
        picture(chart, title),
        table(("In the model's order", "Why", ">Lines", ">Tokens"), rows, _ROWS),
        notes(note for step in steps for note in step.notes),
    )
    return View(html, chart)


def folded(items: Iterable[Item]) -> Iterator[Item]:
    """A listing has an item for each entry, and is shown as one."""
    for kind, group in groupby(items, lambda item: item.kind):
        run = list(group)
        if kind in _LISTINGS:
            text, name = "\n".join(item.text or "" for item in run), counted(len(run), _LISTINGS[kind])
            tokens, cut = sum(item.tokens for item in run), any(item.cut for item in run)
            run = [replace(run[0], path=None, name=name, text=text, tokens=tokens, cut=cut)]
        yield from run


def total(context: engine.Context) -> str:
    return f"{'at least ' * context.at_least}{context.tokens:,}"


def size(item: Item) -> str:
    return f"{item.tokens:,}" if item.size_known else "unknown"


def name(item: Item, names: PathNames) -> str:
    if item.kind in ("hook", "mcp_server") or not item.path:
        return clipped(item.name or item.kind.replace("_", " "), 60)
    return names(item.path)


def label(item: Item, names: PathNames) -> Markup:
    is_plain = item.kind in ("instructions", "read") or not (item.path or item.name)
    kind = "" if is_plain else _KINDS.get(item.kind, item.kind.replace("_", " "))
    remarks = ", ".join(filter(None, (kind, "cut" * item.cut, "uncertain" * (not item.certain))))
    return joined(swatch(COLOURS[series(item)]), name(item, names), faint(f" ({remarks})") if remarks else "")


def decisions(steps: Iterable[Step], *, loaded: bool) -> dict[tuple[str | None, str], Decision]:
    """The latest for each path and reason."""
    return {(made.path, made.reason): made for step in steps for made in step.decisions if made.loaded == loaded}


def why(item: Item, loads: dict[tuple[str | None, str], Decision], names: PathNames) -> str:
    if item.kind == "mcp_server" and item.path:  # One file's servers share a path and a reason.
        return f"{names(item.path)} declares it"
    if decision := loads.get((item.path, item.reason)):
        return clause(decision, names)
    return _CAUSES.get(item.reason, f"it comes with {item.reason.replace('_', ' ')}")


def _budget(context: Context) -> Markup:
    parts, budget = stacked(context), context.budget
    whole = f"{'at least ' * budget.at_least}{budget.total:,} of {budget.window:,}"
    limit = budget.window if budget.share > 1 else None
    rows = [
        charts.Bar("the window", {**parts, _OVERHEAD: budget.overhead}, whole, budget.window, limit),
        charts.Bar("your part", parts, total(context), context.tokens),
    ]
    return charts.bars(rows, {_OVERHEAD: "#a0a4aa", **COLOURS})
