"""A diff in a notebook: before and after, the files that change, and the paragraphs that move."""

from collections.abc import Iterator

from ctxsim.analysis.diff.compare import Comparison, DiffFacts
from ctxsim.analysis.names import PathNames
from ctxsim.report.diff.comparison import NO_CHANGE, ComparisonReport, comparison_report, diff_report, summary
from ctxsim.report.diff.rows import COLUMNS, READ, START, ChangeRow, MoveRow
from ctxsim.report.html import charts
from ctxsim.report.html.markup import (
    GREEN,
    RED,
    ROWS,
    Markup,
    coloured,
    faint,
    heading,
    joined,
    line,
    notes,
    page,
    picture,
    table,
    tag,
)
from ctxsim.report.html.view import View

_COLOURS = {START: charts.BLUE, READ: charts.TEAL}
_SIGNS = {"added": ("+", GREEN), "removed": ("−", RED), "changed": ("~", charts.ORANGE)}


def view(facts: DiffFacts) -> View:
    report = diff_report(facts, most=ROWS)
    bars = [bar for folder in report.folders for bar in _bars(folder)]
    chart = charts.bars(bars or [charts.Bar("nothing to compare", {}, "")], _COLOURS)
    compared = report.method if facts.before == facts.after else f"{report.title}; {report.method}"
    html = page(
        heading("Before and after", compared),
        line(report.summary),
        picture(chart, "Tokens before and after"),
        *(() if report.is_empty else map(_folder, report.folders)),
        notes(report.notes),
    )
    return View(html, chart)


def changes(comparison: Comparison, names: PathNames) -> Markup:
    """Return the summary and the tables of one launch folder, without a heading or a chart."""
    return joined(line(summary([comparison], names)), _tables(comparison_report(comparison, names, ROWS)))


def _folder(folder: ComparisonReport) -> Markup:
    return joined(
        heading(folder.title) if folder.title else "", line(NO_CHANGE) if folder.is_empty else _tables(folder)
    )


def _tables(folder: ComparisonReport) -> Markup:
    figures = (f">{title.capitalize()}" for title in COLUMNS)
    return joined(
        table(("File", ">Loads", *figures), list(map(_change, folder.changes.rows))),
        notes(filter(None, [folder.changes.more])),
        table(("Paragraphs", ">Tokens", "Reach"), list(map(_move, folder.moves.rows))),
        notes(filter(None, [folder.moves.more])),
    )


def _bars(folder: ComparisonReport) -> Iterator[charts.Bar]:
    totals = {total.label: total for total in folder.totals}
    start, read = totals[START], totals[READ]
    for side, at_start, by_read in (("before", start.before, read.before), ("after", start.after, read.after)):
        label = f"{folder.title}: {side}" if folder.title else side
        yield charts.Bar(label, {START: at_start.tokens, READ: by_read.tokens}, f"{at_start} + {by_read}")


def _change(row: ChangeRow) -> tuple[str, ...]:
    remarks = (tag("div", faint(remark)) for remark in row.remarks)
    return joined(coloured(*_SIGNS[row.change]), " ", row.label, *remarks), row.when, *row.figures


def _move(row: MoveRow) -> tuple[str, ...]:
    return row.label, str(row.size), coloured(row.reach, RED) if row.is_lost else row.reach
