"""How a context fills the window, and what its turns cost, as pairs of a label and a figure."""

from typing import TYPE_CHECKING

from ctxsim.engine.budget import Budget
from ctxsim.report.labels import KINDS, OVERHEAD
from ctxsim.report.wording import Size, counted

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost

Figure = tuple[str, str]


def whole(budget: Budget) -> Figure:
    label = f"with Claude Code's own {budget.overhead:,}: {budget.share:.0%} of the window"
    return label, str(Size(budget.total, budget.at_least))


def parts(budget: Budget) -> list[Figure]:
    tokens = {
        OVERHEAD: budget.overhead,
        **{f"set-up: {KINDS[kind].noun}s": tokens for kind, tokens in budget.setup.items()},
        "files read": budget.files_read,
        "prompts, writes and results": budget.conversation,
    }
    return [(label, f"{number:,}") for label, number in tokens.items() if number]


def share(budget: Budget) -> Figure:
    return f"{budget.share:.1%} of the window of {budget.window:,}", str(Size(budget.total, budget.at_least))


def cost_title(cost: "Cost") -> str:
    return f"The input of {counted(cost.turns, 'turn')}, at your prices"


def cost_figures(cost: "Cost") -> list[Figure]:
    prices = {"without prompt caching": cost.uncached, "with prompt caching": cost.cached}
    form = "at least {:,.4f}" if cost.at_least else "{:,.4f}"
    money = [(label, form.format(price)) for label, price in prices.items() if price is not None]
    return [("tokens", str(Size(cost.tokens, cost.at_least))), *money]
