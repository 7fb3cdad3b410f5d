"""The cells of a `Row`, as the context view and the timeline views share them."""

from collections.abc import Mapping

from ctxsim.report.html.markup import GREEN, GREY, RED, Markup, coloured, faint, joined, swatch, tag
from ctxsim.report.html.view import COLOURS
from ctxsim.report.rows import Fate, Row

_FATE_COLOURS: Mapping[Fate, str] = {"added": GREEN, "kept": GREY, "dropped": RED}


def label(row: Row) -> Markup:
    return joined(swatch(COLOURS[row.series]), row.label)


def fate(row: Row) -> Markup:
    return tag("span", coloured(row.fate, _FATE_COLOURS[row.fate]), style="white-space:nowrap")


def why(row: Row) -> Markup:
    """Return the reason. A warning or a folded row has its remark below, since the reason does not include it."""
    has_remark = (row.is_warning or row.parts) and row.remark and row.remark != row.why
    return joined(row.why, tag("div", faint(row.remark)) if has_remark else "")


def attributes(row: Row, subagent_step: int | None = None) -> dict[str, str]:
    """Return the row's values as `data-` attributes, for programs that read the HTML."""
    values = {"data_fate": row.fate, "data_label": row.label, "data_size": str(row.size)}
    return values if subagent_step is None else {**values, "data_subagent_step": str(subagent_step)}
