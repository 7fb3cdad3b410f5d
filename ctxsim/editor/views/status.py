"""The status bar: what the client loads for the active file, against the team's budgets."""

from collections.abc import Iterator

from ctxsim import paths
from ctxsim.editor.views.context import loaded
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.rows import Json, size
from ctxsim.engine.context import only_in
from ctxsim.report.wording import counted
from ctxsim.text.patterns.matching import Matcher


def of(moment: Moment) -> Json:
    inquiry = moment.inquiry
    launch, items = inquiry.setup.launch, loaded(inquiry.context.items)
    overruns = [] if moment.in_memory else list(_overruns(moment))
    when = f"for {inquiry.names(moment.file)}" if moment.file else f"by {inquiry.step_name(len(moment.steps) - 1)}"
    at_least = "≥ " * any(not item.size_known for item in items)
    told = (
        f"Claude Code {launch.client.version} loads {size(items)} {when}, by the {launch.counter.name} counter.",
        f"With all else, that fills {inquiry.context.budget.share:.0%} of its window.",
        *overruns,
    )
    text = at_least + counted(sum(item.tokens for item in items), "token") + ", over budget" * bool(overruns)
    return {"text": text, "tooltip": "\n".join(told), "warning": bool(overruns)}


def _overruns(moment: Moment) -> Iterator[str]:
    project, start = moment.folder.project, moment.steps[0].context
    budgets = project._inputs.config.budgets
    limits = [("The start", start.tokens, budgets.start, "")]
    if moment.file:
        read = sum(item.tokens for item in only_in(moment.inquiry.context, start) if item.kind == "instructions")
        relative = paths.relative(moment.file, project.root)
        limits.append(("This read", read, budgets.read, ""))
        for pattern, budget in budgets.paths.items():
            if Matcher([pattern]).deciding(relative) is not None:
                limits.append(("This read", read, budget, f" for {pattern}"))
    for what, tokens, most, whose in limits:
        if most is not None and tokens > most:
            yield f"{what} loads {counted(tokens, 'token')}, {tokens - most:,} over the budget of {most:,}{whose}."
