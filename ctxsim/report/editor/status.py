"""The status bar: what Claude Code loads for the active file, against the team's budgets."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.launch import Launch
from ctxsim.report.budget import compaction_sentence
from ctxsim.report.editor.overview import setup_items
from ctxsim.report.timeline import StepReport
from ctxsim.report.wording import Size, counted


class BudgetUse(NamedTuple):
    """What the start or one read loads, and a budget that applies to it."""

    of: Literal["start", "read"]
    tokens: int
    budget: int
    pattern: str | None = None
    """The files that the budget is for, if it is not for all."""


class StatusText(NamedTuple):
    text: str
    tooltip: str
    warning: bool


def status(
    launch: Launch, steps: Sequence[StepReport], names: PathNames, file: str | None, overruns: Sequence[BudgetUse]
) -> StatusText:
    _, *events = own = [step for step in steps if not step.automatic]
    context = (own if file else steps)[-1].context
    size = Size.of(setup_items(context)).phrase
    when = f"by step {len(events)} ({events[-1].title})" if events else "at the start"
    when = f"for {names(file)}" if file else when
    lines = (
        f"Claude Code {launch.client.version} loads {size} {when}, by the {launch.counter.name} counter.",
        f"With all else, that fills {context.budget.share:.0%} of its window.",
        compaction_sentence(context.budget),
        *map(_overrun, overruns),
    )
    return StatusText(f"{size}, over budget" if overruns else size, "\n".join(lines), bool(overruns))


def _overrun(use: BudgetUse) -> str:
    subject = "The start" if use.of == "start" else "This read"
    budget = f"{use.budget:,} for {use.pattern}" if use.pattern else f"{use.budget:,}"
    return f"{subject} loads {counted(use.tokens, 'token')}, {use.tokens - use.budget:,} over the budget of {budget}."
