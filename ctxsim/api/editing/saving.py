"""The editor's timeline as a scenario file."""

from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.timelines import EditableTimeline
from ctxsim.api.saving import SavedScenario, scenario_file


def as_scenario_file(project: EditedProject, timeline: EditableTimeline, target: str) -> SavedScenario:
    has_unsaved_edits = not timeline.in_memory and any(project.checked_launch(path) for path in project.unsaved)
    return scenario_file(
        timeline.document(project), timeline.as_shown(project), target, has_unsaved_edits=has_unsaved_edits
    )
