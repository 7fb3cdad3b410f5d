"""The Timeline view: what each step adds, keeps and drops, and whether a scenario's expectations hold."""

from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.timelines import EditableTimeline, PlayedStep
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.api.values import CtxsimError
from ctxsim.editor.views import icons, tree
from ctxsim.editor.views.tree import WARNING, TreeRow
from ctxsim.report.editor import details
from ctxsim.report.rows import Fate, Row
from ctxsim.report.timeline import StepReport

_PASSED, _FAILED = "testing.iconPassed", "testing.iconFailed"
_FATE_MARKS: dict[Fate, tuple[str, str | None]] = {
    "added": ("add", "gitDecoration.addedResourceForeground"),
    "kept": ("sync", None),
    "dropped": ("remove", "gitDecoration.deletedResourceForeground"),
}
"""An icon and its colour."""


def rows(project: EditedProject, timeline: EditableTimeline) -> list[TreeRow]:
    try:
        viewpoint = timeline.play(project)
        steps = timeline.steps(viewpoint)
    except CtxsimError as error:
        # The events must still be there, so that the user can remove the wrong one.
        events = (TreeRow(title, step=step, tags=["event"]) for step, title in enumerate(timeline.titles(project), 1))
        return [TreeRow(project.shortened(str(error)), icon="error", color=_FAILED), *events]
    return [_top_row(viewpoint, step) for step in steps]


def _top_row(viewpoint: Viewpoint, step: PlayedStep) -> TreeRow:
    row = _step_row(viewpoint, step.report, [step.position or 0])
    row.step = step.position
    if step.position:
        row.tags.append("event")
    if step.takes_calls:
        row.tags.append("subagent")
    if step.takes_parallel_calls:
        row.tags.append("call")
    failed = [expectation for expectation in step.expectations if not expectation.passed]
    if failed:
        row.children += (TreeRow(*details.of_failed_expectation(failure), "error", _FAILED) for failure in failed)
        row.icon, row.color, row.expanded = "error", _FAILED, True
        row.tags.append("failing")
    elif step.expectations:
        row.color = _PASSED
        row.children.append(TreeRow(*details.of_met_expectations(step.expectations), "pass", _PASSED))
    return row


def _step_row(viewpoint: Viewpoint, step: StepReport, place: list[int]) -> TreeRow:
    """`place` has the number of the timeline's event, and then of the call in each subagent. All count from 1."""
    is_start = step.event is None
    row = TreeRow(*details.of_step(step), icons.of_event(step.event.name) if step.event else "play")
    row.expanded = not is_start
    if step.automatic:
        row.key, row.color = "automatic", WARNING
    row.children += (tree.failure_row(viewpoint, failure) for failure in step.failures)
    calls = 0
    for inner in step.subagent:
        is_call = inner.event is not None and not inner.automatic
        calls += is_call
        row.children.append(_step_row(viewpoint, inner, [*place, calls]))
        if is_call:
            row.children[-1].calls, row.children[-1].tags = [*place, calls], ["inner"]
    row.children += (_changed_row(viewpoint, changed, is_start=is_start) for changed in step.rows)
    row.children += (tree.skipped_row(viewpoint, skipped) for skipped in step.skipped if skipped.is_surprise)
    if step.overflow:
        row.children.append(TreeRow(step.overflow, icon="warning", color=WARNING))
    return row


def _changed_row(viewpoint: Viewpoint, row: Row, *, is_start: bool) -> TreeRow:
    """Tag a row with its fate. At the start all rows are added, so there they keep the icon of their kind."""
    result = tree.item_row(viewpoint, row)
    result.key, result.tags = f"{row.fate} {result.key}", [row.fate]
    result.children = [_changed_row(viewpoint, part, is_start=is_start) for part in row.parts]
    if not is_start:
        result.icon, color = _FATE_MARKS[row.fate]
        result.color = WARNING if row.is_warning and row.fate != "dropped" else color
    return result
