"""How a context fills the window, and what its turns cost, as pairs of a label and a figure."""

from typing import TYPE_CHECKING, NamedTuple

from ctxsim.engine.budget import Budget
from ctxsim.report.labels import KINDS, MEASURED, OVERHEAD
from ctxsim.report.wording import Size, counted

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost

Figure = tuple[str, str]


class CostReport(NamedTuple):
    title: str
    figures: list[Figure]
    notes: list[str]


def _mark(budget: Budget) -> str:
    return f" ({MEASURED})" if budget.overhead_measured else ""


def whole(budget: Budget) -> Figure:
    label = f"with Claude Code's own {budget.overhead:,}{_mark(budget)}: {budget.share:.0%} of the window"
    return label, str(Size(budget.total, budget.at_least))


def compaction_sentence(budget: Budget) -> str:
    if budget.compacts_at is None:
        return "Automatic compaction is off."
    return f"Claude Code compacts by itself at {budget.compacts_at:,} tokens."


def parts(budget: Budget) -> list[Figure]:
    tokens = {
        OVERHEAD + _mark(budget): budget.overhead,
        **{f"set-up: {KINDS[kind].noun}s": tokens for kind, tokens in budget.setup.items()},
        "files read": budget.files_read,
        "prompts, writes and results": budget.conversation,
    }
    return [(label, f"{number:,}") for label, number in tokens.items() if number]


def share(budget: Budget) -> Figure:
    return f"{budget.share:.1%} of the window of {budget.window:,}", str(Size(budget.total, budget.at_least))


def compaction(budget: Budget) -> Figure:
    return "compacts by itself at", "never" if budget.compacts_at is None else f"{budget.compacts_at:,}"


def cost_report(cost: "Cost") -> CostReport:
    amounts = {
        "without prompt caching": cost.uncached,
        "with prompt caching" if cost.cached_1h is None else "with the five-minute cache": cost.cached,
        "with the one-hour cache": cost.cached_1h,
    }
    form = "at least {:,.4f}" if cost.at_least else "{:,.4f}"
    money = [(label, form.format(amount)) for label, amount in amounts.items() if amount is not None]
    notes = [f"{cost.caching_off} turns prompt caching off."] if cost.caching_off else []
    if cost.model:
        notes.append(f"Anthropic's list prices for {cost.model}, from {cost.price_source} ({cost.price_date}).")
    title = f"The input of {counted(cost.turns, 'turn')}, {'in US dollars' if cost.model else 'at your prices'}"
    return CostReport(title, [("tokens", str(Size(cost.tokens, cost.at_least))), *money], notes)
