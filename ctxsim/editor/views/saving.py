"""A timeline as a scenario file that passes in pytest now, and fails when other files load."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import yaml

from ctxsim import paths
from ctxsim.analysis.expectations.claims import in_doubt
from ctxsim.analysis.why.inquiry import Inquiry, is_loaded_text
from ctxsim.api import scenarios
from ctxsim.api.project import MEMORY_PROJECT
from ctxsim.editor.folder import Folder
from ctxsim.editor.views.rows import Json
from ctxsim.editor.views.steps import checked_in
from ctxsim.editor.views.timelines import Timeline
from ctxsim.paths import native
from ctxsim.report.wording import counted


def saved(folder: Folder, timeline: Timeline) -> Json:
    """A step that has expectations keeps them. Each other step expects what loads there now."""
    if folder.options.get("args") and "args" not in timeline.settings:
        timeline = replace(timeline, settings=timeline.settings | {"args": list(folder.options["args"])})
    project = timeline.project(folder, as_tested=True)
    whole = Inquiry.of(scenarios.play(timeline.scenario(folder), project)._conversation)
    base = MEMORY_PROJECT if timeline.in_memory else project.folder

    def portable(given: str) -> str:
        path = folder.inward(native.inner(given))
        return paths.relative(path, base) or "." if paths.is_within(path, project.root) else whole.names.from_home(path)

    moves = [{"event": None, "expect": timeline.expect}, *timeline.moves]
    for number, move in enumerate(moves):
        inquiry = replace(whole, steps=whole.steps[: number + 1])
        moves[number] = move | {"expect": move["expect"] or _expected(inquiry, portable)}
    timeline = Timeline(timeline.settings, moves[0]["expect"], moves[1:]).with_paths(portable)
    text = yaml.safe_dump(timeline.document(folder), allow_unicode=True, sort_keys=False, width=120)
    return {"text": text, "remark": " ".join(_remarks(folder, timeline))}


def _expected(inquiry: Inquiry, portable: Callable[[str], str]) -> list[Json]:
    """Nothing is expected of a file that a tie in modification times may or may not bring back."""
    context, expect = inquiry.context, Json()
    if not any(in_doubt(inquiry)):
        expect["exactly"] = [portable(path) for path in dict.fromkeys(context.paths)]
    certain = dict.fromkeys(item.path or "" for item in context if is_loaded_text(item) and item.certain)
    others = [path for path in certain if paths.is_absolute(path) and not (expect and path in context.paths)]
    if others:
        expect["loaded"] = list(map(portable, others))
    return [expect] if expect else []


def _remarks(folder: Folder, timeline: Timeline) -> Iterator[str]:
    if failed := sum(not one.outcome.passed for one in checked_in(timeline, folder)):
        yield f"As a test it fails, on {counted(failed, 'expectation')}: the timeline marks the steps."
    if not timeline.in_memory and any(folder.scene(path) for path in folder.unsaved):
        yield "It expects what your unsaved edits load, so save those too."
