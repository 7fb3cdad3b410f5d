"""The findings of a check."""

from collections.abc import Sequence

from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.names import PathNames
from ctxsim.api.findings import Findings
from ctxsim.report.html.charts import ORANGE
from ctxsim.report.html.markup import GREY, RED, Markup, coloured, faint, heading, joined, page, table, tag
from ctxsim.report.wording import counted
from ctxsim.widgets.views.view import View

_COLOURS = {"error": RED, "warning": ORANGE, "note": GREY}


def view(found: Findings) -> View:
    return View(page(listing(counted(len(found), "finding"), found, found._names) or heading("No findings")), None)


def listing(title: str, found: Sequence[Finding], names: PathNames) -> Markup:
    return table((title,), [(_entry(finding, names),) for finding in found])


def _entry(finding: Finding, names: PathNames) -> Markup:
    place = f" {names(finding.path)}:{finding.line} "
    severity = coloured(finding.severity, _COLOURS[finding.severity])
    return joined(severity, place, faint(finding.code), tag("div", finding.message))
