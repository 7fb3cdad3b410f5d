"""A map in a notebook: what reads cost, the most expensive ones, and how far each instruction file reaches."""

from ctxsim.analysis.map.cost_map import MapFacts
from ctxsim.report.html import charts
from ctxsim.report.html.markup import ROWS, Markup, heading, joined, line, notes, page, picture, table
from ctxsim.report.html.view import COLOURS, View, stacked
from ctxsim.report.labels import Series
from ctxsim.report.map import GROUPS, REACH, SKILLS, START, UNLOADED_RULES, MapReport, ReachRow
from ctxsim.report.shortening import FirstRows
from ctxsim.report.wording import Size, clipped

_ROWS = 10


def view(facts: MapFacts) -> View:
    report, start = MapReport(facts), stacked(facts.startup)
    bars = [charts.Bar(START, start, str(report.start))]
    for read in report.reads():
        total = Size(report.start.tokens + read.size.tokens, report.start.at_least)
        bars.append(charts.Bar(f"after the {read.label}", {**start, Series.LAZY: read.size.tokens}, str(total)))
    chart, groups = charts.bars(bars, COLOURS), report.groups(_ROWS)
    group_rows = [(row.label, row.loads_line, f"{len(row.files):,}", str(row.size)) for row in groups.rows]
    html = page(
        heading(f"What one read loads, for {report.files}", str(report.heading)),
        line(report.summary),
        picture(chart, "Tokens at the start and after one read, without the file that is read"),
        table((GROUPS, "Loads", ">Files", ">Tokens"), group_rows),
        _notes(groups.more),
        _reach_table(REACH, report.reach(_ROWS)),
        _reach_table(UNLOADED_RULES, report.unloaded_rules(ROWS)),
        _reach_table(SKILLS, report.skills(_ROWS)),
        _notes(report.left_out, report.heading.warning),
    )
    return View(html, chart)


def _reach_table(title: str, reach: FirstRows[ReachRow]) -> Markup:
    rows = [(row.label, clipped(row.patterns), row.files, str(row.size)) for row in reach.rows]
    patterns = "Patterns" if any(row.patterns for row in reach.rows) else ""
    return joined(table((title, patterns, ">Files", ">Tokens"), rows), _notes(reach.more))


def _notes(*remarks: str | None) -> Markup:
    return notes(remark for remark in remarks if remark)
