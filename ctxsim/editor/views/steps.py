"""The Timeline view: what each event gains and loses, and whether a scenario's expectations hold."""

from collections.abc import Iterator, Sequence

from ctxsim.api import expecting
from ctxsim.api.expecting import Checked
from ctxsim.editor.folder import Folder
from ctxsim.editor.views.context import loaded
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.rows import WARNING, Json, Painter, Row, size
from ctxsim.editor.views.timelines import Timeline
from ctxsim.engine.context import Context, Step, only_in
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import AutoCompact, Compact, FileEvent
from ctxsim.engine.items import Item
from ctxsim.errors import CtxsimError
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted

_GAINED, _LOST = "gitDecoration.addedResourceForeground", "gitDecoration.deletedResourceForeground"
_PASSED, _FAILED = "testing.iconPassed", "testing.iconFailed"
_ICONS = {
    "read": "go-to-file",
    "write": "new-file",
    "edit": "edit",
    "mention": "mention",
    "touch": "clock",
    "bash": "terminal",
    "prompt": "comment",
    "skill": "tools",
    "subagent": "hubot",
    "teammate": "organization",
    "compact": "fold",
    "auto-compact": "fold",
    "clear": "clear-all",
    "resume": "debug-continue",
}


def rows(folder: Folder, asked: Json) -> list[Row]:
    timeline = Timeline(**asked["timeline"])
    try:
        moment = Moment.of(folder, {"timeline": asked["timeline"]})
        checked = checked_in(timeline, folder)
    except CtxsimError as error:
        # The events must still be there to remove.
        bare = (Row(str(move["event"]), step=step, tags=["event"]) for step, move in enumerate(timeline.moves, 1))
        return [Row(str(error), icon="error", color=_FAILED), *bare]
    found = list(_steps(moment, moment.steps))
    # An automatic compaction is a step that no event of the timeline stands for.
    played = (pair for pair in zip(found, moment.steps, strict=True) if not isinstance(pair[1].event, AutoCompact))
    for number, (row, step) in enumerate(played):
        row.step, row.tags = number, ["event"] * bool(number) + ["subagent"] * (step.subagent is not None)
        _add_outcomes(row, [one for one in checked if one.step == number])
    return found


def checked_in(timeline: Timeline, folder: Folder) -> list[Checked]:
    if not any(timeline.expectations):
        return []
    return expecting.play(timeline.scenario(folder), timeline.project(folder, as_tested=True))[1]


def _steps(moment: Moment, steps: Sequence[Step], outer: Sequence[Step] = ()) -> Iterator[Row]:
    for number, step in enumerate(steps):
        painter = moment.painter_of((*outer, *steps[: number + 1]))
        if step.event is None:
            items = loaded(step.context.items)
            label = "Its start" if outer else "Start"
            yield Row(label, size(items), icon="play", expanded=False, children=painter.items(items))
            continue
        event, before = step.event, steps[number - 1].context
        subject = painter.short(event.path) if isinstance(event, FileEvent) else event.subject
        gained, lost = loaded(only_in(step.context, before)), loaded(only_in(before, step.context))
        row = Row(f"{event.name} {subject}".strip(), _difference(gained, lost), icon=_ICONS.get(event.name, "circle"))
        now = f"Loaded now: {size(loaded(step.context.items))}. In all: {size(step.context.items)}."
        row.tooltip = "\n".join((str(event.with_paths(painter.names)), now, *step.notes))
        row.children += painter.remarks(step)
        row.children += _steps(moment, step.subagent or (), painter.steps)
        row.children += (_marked(one, "add", _GAINED) for one in painter.items(gained))
        row.children += (_loss(painter, item, step) for item in lost)
        row.children += _survivors(painter, step.context, gained) if isinstance(event, Compact) else ()
        yield row


def _difference(gained: Sequence[Item], lost: Sequence[Item]) -> str:
    sides = [f"{sign}{sum(item.tokens for item in items):,}" for sign, items in (("+", gained), ("−", lost)) if items]
    unknown = " and more of unknown size" * any(not item.size_known for item in gained)
    return f"{' '.join(sides)} tokens{unknown}" if sides else "no change"


def _marked(row: Row, icon: str, color: str | None) -> Row:
    row.icon, row.color, row.key = icon, color, f"{icon} {row.key}"
    row.children = [_marked(child, icon, color) for child in row.children]
    return row


def _loss(painter: Painter, item: Item, step: Step) -> Row:
    row = painter.item(item)
    made = (one for one in reversed(step.decisions) if one.path == item.path and not one.loaded and not one.patterns)
    if decision := next(made, None):
        why = clause(decision, painter.names)
        row.description, row.tooltip = f"{size([item])} · {why}", f"{painter.names(decision.path)}\nLost: {why}."
    return _marked(row, "remove", _LOST)


def _survivors(painter: Painter, context: Context, gained: Sequence[Item]) -> Iterator[Row]:
    for item in loaded(context.items):
        if item.reason == Reason.COMPACT and (item.lazy or item.kind == "skill") and item not in gained:
            row = painter.item(item)
            row.description = f"{size([item])} · {'comes back' if item.certain else 'may come back'}"
            yield _marked(row, "sync", None if item.certain else WARNING)


def _add_outcomes(row: Row, checked: Sequence[Checked]) -> None:
    failed = [one.outcome for one in checked if not one.outcome.passed]
    for outcome in failed:
        told = f"Expected: {outcome.claim}\n{outcome.explanation}"
        row.children.append(Row("Expectation fails", outcome.explanation.partition("\n")[0], told, "error", _FAILED))
    if failed:
        row.icon, row.color, row.expanded = "error", _FAILED, True
        row.tags.append("failing")
    elif checked:
        row.color = _PASSED
        claims = "\n".join(f"Expected: {one.outcome.claim}" for one in checked)
        row.children.append(Row(f"{counted(len(checked), 'expectation')} met", "", claims, "pass", _PASSED))
