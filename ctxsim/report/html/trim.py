"""The proposals of `trim`."""

from ctxsim.report.html.markup import Markup, faint, heading, joined, notes, page, table, tag
from ctxsim.report.trim.summary import ProposalRow, TrimReport


def html(report: TrimReport) -> Markup:
    """Return the page that Jupyter shows for `Project.trim`."""
    rows = [(_entry(row), row.effect, row.saves) for row in report.rows]
    warning = notes([report.warning] if report.warning else [])
    return page(heading(report.summary), warning, table(("Proposal", "effect", ">saves"), rows), notes(report.notes))


def detail(row: ProposalRow) -> Markup:
    """Return what the what-if editor shows of the proposal that is chosen."""
    return page(_entry(row))


def _entry(row: ProposalRow) -> Markup:
    return joined(tag("b", row.id), " ", faint(row.place), tag("div", row.message))
