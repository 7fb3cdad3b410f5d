"""The Context view: what is loaded, what is not, and why."""

from collections.abc import Iterable, Iterator

from ctxsim.api.editing.overview import overview
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.editor.views import tree
from ctxsim.editor.views.tree import FAINT, WARNING, TreeRow
from ctxsim.report.editor.overview import ABOUT_OTHER_FOLDERS, NOT_LOADED, NOTES, OTHER_FOLDERS, REST, Overview
from ctxsim.report.labels import OVERHEAD
from ctxsim.report.rows import Row
from ctxsim.report.wording import counted

_MOST_IN_OTHER_FOLDERS = 200
_SECTION_ICONS = {"start": "play", "added": "diff-added", "subagent": "hubot", "step": "history"}


def rows(viewpoint: Viewpoint) -> Iterator[TreeRow]:
    answer = overview(viewpoint)
    if answer.warning:
        yield TreeRow(answer.warning, icon="warning", color=WARNING)
    for section in answer.sections:
        children = _nested(viewpoint, section.rows)
        children += (tree.failure_row(viewpoint, failure) for failure in section.failures)
        yield TreeRow(section.title, section.size, icon=_SECTION_ICONS[section.key], key=section.key, children=children)
    if not_loaded := list(_not_loaded(viewpoint, answer)):
        yield TreeRow(NOT_LOADED, icon="diff-ignored", children=not_loaded)
    rest = [TreeRow(OVERHEAD, answer.overhead.phrase, icon="gear"), *_nested(viewpoint, answer.conversation)]
    yield TreeRow(REST, answer.rest.phrase, icon="ellipsis", expanded=False, children=rest)
    if notes := [TreeRow(note) for note in answer.notes]:
        yield TreeRow(NOTES, str(len(notes)), icon="info", expanded=False, children=notes)


def _nested(viewpoint: Viewpoint, rows: Iterable[Row]) -> list[TreeRow]:
    """Put each import under its importer."""
    top: list[TreeRow] = []
    by_path: dict[str | None, TreeRow] = {}
    for row in rows:
        importer = by_path.get(row.cause.path) if row.depth and row.cause else None
        by_path[row.path] = tree.item_row(viewpoint, row)
        (importer.children if importer else top).append(by_path[row.path])
    return top


def _not_loaded(viewpoint: Viewpoint, answer: Overview) -> Iterator[TreeRow]:
    yield from (tree.skipped_row(viewpoint, skipped) for skipped in answer.not_loaded)
    if files := answer.other_folders:
        children = [tree.file_row(viewpoint, label, path) for label, path in files[:_MOST_IN_OTHER_FOLDERS]]
        if len(files) > len(children):
            children.append(TreeRow(f"and {len(files) - len(children):,} more"))
        count = counted(len(files), "file")
        yield TreeRow(OTHER_FOLDERS, count, ABOUT_OTHER_FOLDERS, "files", FAINT, expanded=False, children=children)
