"""What the edits in the what-if editor would do. Each pair of values is (before, after)."""

from collections.abc import Sequence

from ctxsim.analysis.diff.compare import Comparison
from ctxsim.analysis.names import PathNames
from ctxsim.engine.context import Context
from ctxsim.report.checks.finding import Finding
from ctxsim.report.html import charts, diff, findings, markup
from ctxsim.report.html.markup import Markup, heading, joined, line, notes, page, picture, tag
from ctxsim.report.html.view import COLOURS, stacked
from ctxsim.report.labels import Heading, Series
from ctxsim.report.wording import Size, counted, listed

_SIDES = ("before", "after")


def start(contexts: Sequence[Context], budgets: Sequence[int | None], launch: Heading) -> Markup:
    """Draw the start of a conversation against its budget."""
    bars = [
        _bar(side, stacked(context), Size.of(context), budget)
        for side, context, budget in zip(_SIDES, contexts, budgets, strict=True)
    ]
    chart = charts.bars(bars, COLOURS)
    return page(heading("At the start", str(launch)), picture(chart, "Tokens at the start, before and after"))


def reads(comparison: Comparison, budgets: Sequence[int | None], names: PathNames) -> Markup:
    """Draw the most expensive read against its budget, and list the changes in context."""
    added = (comparison.dearest_read_before, comparison.dearest_read_after)
    bars = [
        _bar(side, {Series.LAZY: tokens}, Size(tokens), budget)
        for side, tokens, budget in zip(_SIDES, added, budgets, strict=True)
    ]
    return joined(
        heading("Added by the most expensive read"),
        picture(charts.bars(bars, COLOURS), "Tokens that the most expensive read adds, before and after"),
        diff.changes(comparison, names),
    )


def changed_findings(raised: Sequence[Finding], cleared: Sequence[Finding], names: PathNames) -> Markup:
    codes = ", ".join(dict.fromkeys(finding.code for finding in cleared))
    return joined(
        findings.titled_list("Over budget, or newly found", raised, names),
        notes([f"This clears {counted(len(cleared), 'finding')}: {codes}."] if cleared else []),
    )


def patch(text: str, file_count: int, outside: Sequence[str]) -> Markup:
    """Show a patch, with a link that downloads it. `outside` names the changed files that it cannot hold."""
    left_out = notes([f"Outside the repository, and so not in the patch: {listed(outside)}."] if outside else [])
    if not text:
        return left_out
    address = markup.data_address("text/x-diff", text)
    link = tag("a", "Download what-if.patch", href=address, download="what-if.patch", style=f"color:{charts.BLUE}")
    summary = tag("summary", f"The patch of {counted(file_count, 'file')}", style="cursor:pointer")
    return joined(tag("details", summary, markup.preformatted(text)), line(link, ", for git apply"), left_out)


def _bar(side: str, parts: charts.Parts, size: Size, budget: int | None) -> charts.Bar:
    return charts.Bar(side, parts, str(size) if budget is None else f"{size} of {budget:,}", limit=budget)
