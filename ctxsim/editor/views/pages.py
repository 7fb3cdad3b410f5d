"""The read-only documents."""

from ctxsim.analysis.why.answer import printable
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.rows import Json, kind_of, size
from ctxsim.text.markdown.source import fold_line_ends


def preview(moment: Moment) -> Json:
    """Each item's text under a heading. At a subagent's step, it is the subagent's context."""
    latest, names = moment.steps[-1], moment.inquiry.names
    lines, headings = list[str](), list[int]()
    for item in (latest.subagent[-1] if latest.subagent else latest).context:
        kind = (item.scope or "").replace("_", " ") if item.kind == "instructions" else kind_of(item)
        facts = (item.path and names(item.path), item.name, kind, size([item]))
        headings.append(len(lines))
        lines.append(printable(f"==> {' · '.join(fact for fact in facts if fact)}"))
        lines += fold_line_ends(item.text).removesuffix("\n").split("\n") if item.text else ()
        lines.append("")
    return {"text": "\n".join(lines) or "Nothing is loaded.", "headings": headings}


def why(moment: Moment, path: str, line: int | None) -> Json:
    """`line` counts from 0."""
    answer = moment.session.why(moment.folder.inward(path), None if line is None else line + 1)
    return {"text": f"{answer}\n", "headings": [0]}
