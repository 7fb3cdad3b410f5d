"""The whole text of a context, as the editor's preview shows it."""

from collections.abc import Iterable
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.items import Item
from ctxsim.report.escaping import printable
from ctxsim.report.labels import KINDS
from ctxsim.report.wording import size
from ctxsim.text.markdown.source import fold_line_ends


class TextPage(NamedTuple):
    text: str
    headings: list[int]
    """The lines that are headings, counted from 0."""


def preview(items: Iterable[Item], names: PathNames) -> TextPage:
    """Put each item's text under a heading."""
    lines, headings = list[str](), list[int]()
    for item in items:
        kind = (item.scope or "").replace("_", " ") if item.kind == "instructions" else KINDS[item.kind].noun
        facts = (item.path and names(item.path), item.name, kind, size([item]))
        headings.append(len(lines))
        lines.append(printable(f"==> {' · '.join(fact for fact in facts if fact)}"))
        lines += fold_line_ends(item.text).removesuffix("\n").split("\n") if item.text else ()
        lines.append("")
    return TextPage("\n".join(lines) or "Nothing is loaded.", headings)
