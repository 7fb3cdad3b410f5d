"""The answer of the status bar: the tokens that are loaded, and the budgets that they break."""

from collections.abc import Iterator

from ctxsim import paths
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.engine.context import only_in
from ctxsim.report.editor import status as words
from ctxsim.report.editor.status import BudgetUse, StatusText
from ctxsim.text.patterns.matching import Matcher


def status(viewpoint: Viewpoint) -> StatusText:
    uses = () if viewpoint.in_memory else _budget_uses(viewpoint)
    overruns = [use for use in uses if use.tokens > use.budget]
    launch = viewpoint.conversation.state.setup.launch
    return words.status(launch, viewpoint.report.steps, viewpoint.names, viewpoint.file, overruns)


def _budget_uses(viewpoint: Viewpoint) -> Iterator[BudgetUse]:
    inputs, steps = viewpoint.project.current._inputs, viewpoint.report.steps
    budgets, start = inputs.config.budgets, steps[0].context
    if budgets.start is not None:
        yield BudgetUse("start", start.tokens, budgets.start)
    if viewpoint.file is None:
        return
    tokens = sum(item.tokens for item in only_in(viewpoint.event_step.context, start) if item.kind == "instructions")
    if budgets.read is not None:
        yield BudgetUse("read", tokens, budgets.read)
    for pattern, budget in budgets.paths.items():
        if Matcher([pattern]).deciding(paths.relative(viewpoint.file, inputs.root)) is not None:
            yield BudgetUse("read", tokens, budget, pattern)
