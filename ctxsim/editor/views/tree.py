"""The rows of a tree view: a report's rows with an icon, a colour and a place to open."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.editor.addresses import uri_of
from ctxsim.editor.views import icons
from ctxsim.report.editor import details
from ctxsim.report.rows import Row, Skipped

Json = dict[str, Any]

WARNING = "list.warningForeground"
FAINT = "descriptionForeground"
_SCOPE_COLORS = {
    "managed": "charts.red",
    "user": "charts.purple",
    "project": "charts.blue",
    "local": "charts.yellow",
    "auto_memory": "charts.green",
}


@dataclass
class TreeRow:
    label: str
    description: str = ""
    tooltip: str = ""
    icon: str | None = None
    color: str | None = None
    key: str = ""
    """Names it among its siblings, so that it stays open or closed while its text changes."""
    file: str | None = None
    target: Json | None = None
    cause: Json | None = None
    step: int | None = None
    calls: list[int] | None = None
    tags: list[str] = field(default_factory=list)
    expanded: bool = True
    children: list["TreeRow"] = field(default_factory=list)


def as_json(rows: Iterable[TreeRow], parent_id: str = "") -> list[Json]:
    seen, result = Counter[str](), []
    for row in rows:
        key = row.key or row.label
        seen[key] += 1
        # VS Code keeps a row's state by its id, even the state of having no children.
        row_id = f"{parent_id}/{key}#{seen[key]}{'+' if row.children else ''}"
        fields = {name: value for name, value in vars(row).items() if value is not None and name != "key"}
        tooltip = row.tooltip or "\n".join(filter(None, (row.label, row.description)))
        result.append(fields | {"id": row_id, "tooltip": tooltip, "children": as_json(row.children, row_id)})
    return result


def item_row(viewpoint: Viewpoint, row: Row) -> TreeRow:
    """A folded row has its parts as children."""
    color = WARNING if row.is_warning else _SCOPE_COLORS.get(row.scope or "")
    result = TreeRow(
        *details.of_row(row), icons.of_row(row), color, key=f"{row.kind} {row.path}", expanded=not row.parts
    )
    result.children = [item_row(viewpoint, part) for part in row.parts]
    return _with_links(result, _place(viewpoint, row.path), _cause(viewpoint, row), opens_cause=False)


def skipped_row(viewpoint: Viewpoint, skipped: Skipped) -> TreeRow:
    result = TreeRow(*details.of_skipped(skipped), "watch" if skipped.patterns else "circle-slash", FAINT, skipped.path)
    return _with_links(result, _place(viewpoint, skipped.path), _cause(viewpoint, skipped), opens_cause=True)


def failure_row(viewpoint: Viewpoint, failure: Skipped) -> TreeRow:
    result = TreeRow(*details.of_failure(failure), "info", WARNING)
    return _with_links(result, None, _cause(viewpoint, failure), opens_cause=True)


def file_row(viewpoint: Viewpoint, label: str, path: str) -> TreeRow:
    return _with_links(TreeRow(label, icon="book", color=FAINT), _place(viewpoint, path), None, opens_cause=False)


def _with_links(row: TreeRow, own: Json | None, cause: Json | None, *, opens_cause: bool) -> TreeRow:
    """Set where a click leads. If that is the row's own file, a button leads to the cause."""
    row.file = own["uri"] if own else None
    if cause and (opens_cause or own is None or cause["uri"] == row.file):
        row.target = cause
    else:
        row.target, row.cause = own, cause
    return row


def _cause(viewpoint: Viewpoint, row: Row | Skipped) -> Json | None:
    return _place(viewpoint, row.cause.path, row.cause.line) if row.cause else None


def _place(viewpoint: Viewpoint, path: str | None, line: int | None = None) -> Json | None:
    file = viewpoint.file_to_open(path) if path else None
    return {"uri": uri_of(file), "line": (line or 1) - 1} if file else None
