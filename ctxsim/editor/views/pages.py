"""The read-only documents."""

from ctxsim.api import why_answers
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.tree import Json


def preview(moment: Moment) -> Json:
    page = why_answers.preview(moment.session)
    return {"text": page.text, "headings": page.headings}


def why(moment: Moment, path: str, line: int | None) -> Json:
    """`line` counts from 0."""
    answer = moment.session.why(moment.folder.inward(path), None if line is None else line + 1)
    return {"text": f"{answer}\n", "headings": [0]}
