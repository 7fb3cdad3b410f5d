"""A timeline as a scenario file that passes in pytest now, and fails when other files load."""

from dataclasses import replace
from typing import NamedTuple

import yaml

from ctxsim import paths
from ctxsim.api import scenarios
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.timelines import EditableTimeline
from ctxsim.api.project import MEMORY_PROJECT
from ctxsim.paths import native
from ctxsim.report.editor import details


class SavedTimeline(NamedTuple):
    text: str
    warning: str


def as_scenario_file(project: EditedProject, timeline: EditableTimeline) -> SavedTimeline:
    """A step that has expectations keeps them. Each other step expects what loads there now."""
    if project.options.get("args") and "args" not in timeline.settings:
        timeline = replace(timeline, settings=timeline.settings | {"args": list(project.options["args"])})
    tested = timeline.as_tested(project)
    sessions = scenarios.play_each(timeline.scenario(project), tested)
    base, names = MEMORY_PROJECT if timeline.in_memory else tested.folder, tested._inputs.names

    def portable(given: str) -> str:
        path = project.engine_path(native.inner(given))
        return (paths.relative(path, base) or ".") if paths.is_within(path, tested.root) else names.from_home(path)

    at_start, *after_events = (
        entries or scenarios.expected_at(session, len(session.steps) - 1, portable)
        for session, entries in zip(sessions, timeline.expect_entries, strict=True)
    )
    moves = [move | {"expect": entries} for move, entries in zip(timeline.moves, after_events, strict=True)]
    saved = EditableTimeline(timeline.settings, at_start, moves).with_paths(portable)
    text = yaml.safe_dump(saved.document(project), allow_unicode=True, sort_keys=False, width=120)
    failed = sum(not expectation.passed for _, expectation in saved.check(project))
    has_unsaved_edits = not saved.in_memory and any(project.checked_launch(path) for path in project.unsaved)
    return SavedTimeline(text, details.warning_on_saving(failed, has_unsaved_edits=has_unsaved_edits))
