"""How a context fills the window, and what its turns cost."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxsim.cli.output import Line, paragraph
from ctxsim.cli.rows import Table
from ctxsim.engine.budget import Budget

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost


def amount(tokens: int, at_least: bool) -> str:
    return f"{'at least ' * at_least}{tokens:,}"


def whole(budget: Budget, table: Table) -> Iterator[Line]:
    label = f"with the client's own {budget.overhead:,}: {budget.share:.0%} of the window"
    return table.total(label, amount(budget.total, budget.at_least), "dim")


def split(budget: Budget, table: Table) -> Iterator[Line]:
    parts = {
        "the client's own prompt, tools and wrapping": budget.overhead,
        **{f"set-up: {kind.replace('_', ' ')}": tokens for kind, tokens in budget.setup.items()},
        "files read": budget.files_read,
        "prompts, writes and results": budget.conversation,
    }
    for label, tokens in parts.items():
        if tokens:
            yield from table.total(f"  {label}", f"{tokens:,}", "dim")
    yield from table.total(
        f"{budget.share:.1%} of the window of {budget.window:,}", amount(budget.total, budget.at_least)
    )


def overflow(budget: Budget, table: Table) -> Iterator[Line]:
    said = f"Here the total, {budget.total:,}, passes the window of {budget.window:,}."
    return paragraph(said, "bold red", table.indent + 2)


def priced(cost: "Cost", table: Table) -> Iterator[Line]:
    least = "at least " * cost.at_least
    yield from ([], [(f"The input of {cost.turns:,} turn{'s' * (cost.turns != 1)}, at your prices", "bold")])
    yield from table.total("tokens", amount(cost.tokens, cost.at_least), "")
    yield from table.total("without prompt caching", f"{least}{cost.uncached:,.4f}", "")
    if cost.cached is not None:
        yield from table.total("with prompt caching", f"{least}{cost.cached:,.4f}", "")
