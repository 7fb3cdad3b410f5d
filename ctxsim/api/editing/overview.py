"""The answer of the Context view: what is loaded, what is not, and why."""

from ctxsim import paths
from ctxsim.analysis.checks.file_index import has_instruction_name
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.engine.decisions import Category, Decision, Reason
from ctxsim.engine.instructions.places import owner
from ctxsim.report.editor import overview as words
from ctxsim.report.editor.overview import Overview, setup_items
from ctxsim.report.rows import skipped

_ABOUT_ANY_SEEN_FILE = (Reason.NOT_AMONG_NEWEST, Reason.ONLY_NAMED)
"""A compaction also decides these for the files that the model has read itself."""
_WORTH_A_ROW_WITHOUT_FILE = (Reason.MALFORMED, Reason.NOT_INSTALLED, Reason.HOOK_SILENT)


def title(viewpoint: Viewpoint, *, names_project: bool) -> str:
    setup, project = viewpoint.conversation.state.setup, viewpoint.project
    return words.title(
        setup.launch,
        model=setup.model.label,
        project=paths.name(project.path) if names_project else None,
        folder=paths.relative(setup.cwd, project.saved.folder),
        is_scenario=viewpoint.in_memory,
    )


def overview(viewpoint: Viewpoint) -> Overview:
    conversation, names = viewpoint.conversation, viewpoint.names
    latest = conversation.latest
    if viewpoint.step is None:
        sections = words.sections_for_file(viewpoint.report.steps, viewpoint.file, names, viewpoint.project.index.files)
    else:
        sections = words.sections_at_step(viewpoint.event_step, latest, viewpoint.step, names)
    loaded = {_real(viewpoint, item.path) for item in setup_items(latest.context) if item.path}
    refusals = _latest_refusals(viewpoint)
    # A settings file may have one hook that adds text, and another that does not.
    absent = [
        decision for real, decision in refusals.items() if real not in loaded or decision.reason is Reason.HOOK_SILENT
    ]
    # What Claude Code refuses is more likely to be a surprise than what waits, so it comes first.
    absent.sort(key=lambda decision: decision.reason.category is Category.WAITING)
    return words.overview(
        conversation.state.setup.launch,
        latest.context,
        names,
        sections=sections,
        not_loaded=[skipped(decision, names) for decision in absent],
        other_folders=[] if viewpoint.in_memory else _in_other_folders(viewpoint, {*loaded, *refusals}),
        notes=viewpoint.report.notes,
    )


def _latest_refusals(viewpoint: Viewpoint) -> dict[str, Decision]:
    """Return the latest decision not to load each file, by its real path."""
    steps = list(viewpoint.conversation.history)
    ever_loaded = {path for step in steps for path in step.context.paths}
    return {
        _real(viewpoint, decision.path): decision
        for step in steps
        for decision in step.decisions
        if _is_worth_a_row(viewpoint, decision)
        and (decision.reason not in _ABOUT_ANY_SEEN_FILE or decision.path in ever_loaded)
    }


def _is_worth_a_row(viewpoint: Viewpoint, decision: Decision) -> bool:
    """An empty place is not, and nor is an `@word` that was never meant as an import."""
    reason, path = decision.reason, decision.path
    if reason.category in (Category.LOADED, Category.CALL) or reason is Reason.WOKEN:
        return False
    if reason is Reason.DENIED and path == viewpoint.file:  # It is shown as the failure of the read.
        return False
    if reason is Reason.MISSING:
        return bool(decision.chain and paths.extension(path))
    fs = viewpoint.conversation.state.fs
    return reason in _WORTH_A_ROW_WITHOUT_FILE or (paths.is_absolute(path) and fs.lstat(path) is not None)


def _in_other_folders(viewpoint: Viewpoint, shown: set[str]) -> list[str]:
    steps = viewpoint.conversation.history
    visited = {paths.parent(decision.path) for step in steps for decision in step.decisions}
    files = (path for path in viewpoint.project.index.related if has_instruction_name(path) and path.endswith(".md"))
    return [path for path in files if owner(path) not in visited and _real(viewpoint, path) not in shown]


def _real(viewpoint: Viewpoint, path: str) -> str:
    return (paths.is_absolute(path) and viewpoint.conversation.state.fs.real(path)) or path
