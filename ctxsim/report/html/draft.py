"""What the edits in the what-if editor would do. Each pair of values is (before, after)."""

from collections.abc import Mapping, Sequence

from ctxsim.analysis.diff.compare import Comparison
from ctxsim.analysis.names import PathNames
from ctxsim.engine.context import Context
from ctxsim.report.checks.finding import Finding
from ctxsim.report.html import charts, diff, findings, markup
from ctxsim.report.html.markup import Markup, faint, folded, heading, joined, line, notes, page, picture, tag
from ctxsim.report.html.view import COLOURS, stacked
from ctxsim.report.labels import Heading, Series
from ctxsim.report.wording import Size, counted, listed

PATCH_NAME, PATCH_KIND = "what-if.patch", "text/x-diff"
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


def changed_findings(
    raised: Sequence[Finding], cleared: Sequence[Finding], totals: Sequence[int], names: PathNames
) -> Markup:
    codes = ", ".join(dict.fromkeys(finding.code for finding in cleared))
    clears = f" This clears {len(cleared):,}: {codes}." if cleared else ""
    total = f"Findings, counting each place: {totals[0]:,} before, {totals[1]:,} after.{clears}"
    return joined(
        findings.titled_list("Over budget, or newly found", raised, names), notes([total] if raised or cleared else [])
    )


def patch(text: str, file_count: int, outside: Sequence[str]) -> Markup:
    """Show a patch. `outside` names the changed files that it cannot hold."""
    left_out = notes([f"Outside the repository, and so not in the patch: {listed(outside)}."] if outside else [])
    shown = folded(f"The patch of {counted(file_count, 'file')}, for git apply", markup.preformatted(text))
    return page(shown if text else "", left_out)


def saved_patch(text: str, file_count: int, outside: Mapping[str, str | None]) -> Markup:
    """Return the copy of the edits that a notebook saves. `outside` has the texts that the patch cannot hold."""
    address = markup.data_address(PATCH_KIND, text)
    link = tag("a", f"Download {PATCH_NAME}", href=address, download=PATCH_NAME, style=f"color:{charts.BLUE}")
    others = (
        joined(heading(name, "deleted") if whole is None else heading(name), markup.preformatted(whole or ""))
        for name, whole in outside.items()
    )
    title = faint(f"Saved with this notebook: the edits to {counted(file_count, 'file')}")
    return page(folded(title, *([line(link), markup.preformatted(text)] if text else []), *others))


def _bar(side: str, parts: charts.Parts, size: Size, budget: int | None) -> charts.Bar:
    return charts.Bar(side, parts, str(size) if budget is None else f"{size} of {budget:,}", limit=budget)
