"""The Live view: the newest real conversation of a folder. No log is read until the extension asks."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ctxsim.api.answers.following import LiveAnswer, LiveState
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.api.values import CtxsimError
from ctxsim.editor.views import tree
from ctxsim.editor.views.tree import FAINT, WARNING, Json, TreeRow, as_json
from ctxsim.report.escaping import safe
from ctxsim.report.following import LiveSection

_followed: WeakKeyDictionary[EditedProject, LiveAnswer] = WeakKeyDictionary()
"""An entry goes when its folder leaves the workspace."""


def answer(project: EditedProject, file: str | None) -> Json:
    try:
        if project not in _followed:
            _followed[project] = LiveAnswer(project)
        state = _followed[project].state(project, file)
        rows = list(_rows(Viewpoint.after_read(project, None), state))
    except CtxsimError as error:
        _followed.pop(project, None)
        state, rows = LiveState("", [str(error)]), []
    message = " ".join(map(safe, state.notices))
    return {"title": safe(state.title), "message": message, "rows": as_json(map(_safe, rows)), "more": state.has_more}


def _rows(viewpoint: Viewpoint, state: LiveState) -> Iterator[TreeRow]:
    if state.absent:
        rules = [tree.skipped_row(viewpoint, rule) for rule in state.absent.rules]
        yield TreeRow(*state.absent.caption, "warning", WARNING, "absent", children=rules)
    if (report := state.report) is None:
        return
    yield _section(viewpoint, report.billed, "pie-chart", expanded=False)
    yield TreeRow(*report.next_compaction, "dashboard", WARNING if report.is_near else None)
    if report.dropped:
        yield _section(viewpoint, report.dropped, "fold")
    yield _section(viewpoint, report.loaded, "layers")
    yield _section(viewpoint, report.conversation, "ellipsis", expanded=False)


def _section(viewpoint: Viewpoint, section: LiveSection, icon: str, *, expanded: bool = True) -> TreeRow:
    children = [tree.item_row(viewpoint, row) for row in section.rows]
    children += (TreeRow(*figure, "circle-small", FAINT) for figure in section.figures)
    return TreeRow(*section.caption, icon, expanded=expanded, children=children)


def _safe(row: TreeRow) -> TreeRow:
    """A transcript may hold the marks that reorder text."""
    row.label, row.description, row.tooltip = safe(row.label), safe(row.description), safe(row.tooltip, multiline=True)
    row.children = list(map(_safe, row.children))
    return row
