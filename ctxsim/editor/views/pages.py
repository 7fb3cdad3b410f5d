"""The read-only documents."""

from ctxsim.api.answers import why as why_answers
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.editor.views.tree import Json


def preview(viewpoint: Viewpoint) -> Json:
    page = why_answers.preview(viewpoint.session)
    return {"text": page.text, "headings": page.headings}


def why(viewpoint: Viewpoint, path: str, line: int | None) -> Json:
    """`line` counts from 0."""
    answer = viewpoint.session.why(viewpoint.project.engine_path(path), None if line is None else line + 1)
    return {"text": f"{answer}\n", "headings": [0]}
