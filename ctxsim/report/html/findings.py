"""The findings of a check."""

from collections.abc import Sequence

from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.finding import Finding
from ctxsim.report.checks.summary import counts, entry
from ctxsim.report.html.charts import ORANGE
from ctxsim.report.html.markup import GREY, RED, Markup, coloured, faint, heading, joined, page, table, tag

_COLOURS = {"error": RED, "warning": ORANGE, "note": GREY}


def html(found: Sequence[Finding], names: PathNames) -> Markup:
    """Return the page that Jupyter shows for the result of a check."""
    return page(titled_list(counts(found), found, names) or heading(counts(found)))


def titled_list(title: str, found: Sequence[Finding], names: PathNames) -> Markup:
    """Return the findings under a title, or nothing if there are none."""
    return table((title,), [(_entry(finding, names),) for finding in found])


def _entry(finding: Finding, names: PathNames) -> Markup:
    words = entry(finding, names)
    label = coloured(words.label, _COLOURS[words.label])
    others = tag("div", faint(words.other_places)) if words.other_places else ""
    return joined(label, f" {words.place} ", faint(words.code), tag("div", " ".join(words.sentences)), others)
