"""The findings of a check."""

from collections.abc import Sequence

from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.finding import Finding
from ctxsim.report.html.charts import ORANGE
from ctxsim.report.html.markup import GREY, RED, Markup, coloured, faint, heading, joined, page, table, tag
from ctxsim.report.wording import counted

_COLOURS = {"error": RED, "warning": ORANGE, "note": GREY}


def html(found: Sequence[Finding], names: PathNames) -> Markup:
    """Return the page that Jupyter shows for the result of a check."""
    return page(titled_list(counted(len(found), "finding"), found, names) or heading("No findings"))


def titled_list(title: str, found: Sequence[Finding], names: PathNames) -> Markup:
    """Return the findings under a title, or nothing if there are none."""
    return table((title,), [(_entry(finding, names),) for finding in found])


def _entry(finding: Finding, names: PathNames) -> Markup:
    place = f" {names(finding.path)}:{finding.line} "
    severity = coloured(finding.severity, _COLOURS[finding.severity])
    return joined(severity, place, faint(finding.code), tag("div", finding.message))
