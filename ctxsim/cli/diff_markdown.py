"""`diff` as a pull-request comment. Text from the repository stands only in code spans, where it mentions nobody."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctxsim.report.diff.comparison import NO_CHANGE, ComparisonReport, DiffReport
from ctxsim.report.diff.rows import COLUMNS
from ctxsim.report.escaping import safe

MARKER = "<!-- ctxsim diff -->"
"""The first line, by which a workflow can find its earlier comment."""
MAX_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""
ROWS = 40
_CUT = "\nThe rest is too long for a comment; `ctxsim diff --all` shows it."


def comment(report: DiffReport) -> str:
    """Return the comment. `report` must have been built with `code` as its quote."""
    kept, room = list[str](), MAX_CHARACTERS
    for line in _lines(report):
        room -= len(line) + 1
        if room < 0:
            return "\n".join([*kept, _CUT])
        kept.append(line)
    return "\n".join(kept)


def code(text: str) -> str:
    text = safe(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text != text.strip("` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _lines(report: DiffReport) -> Iterator[str]:
    yield from (MARKER, f"### Context: {report.title}", "")
    yield f"**{report.summary}**" if report.is_over_limit else report.summary
    for folder in () if report.is_empty else report.folders:
        if folder.title:
            yield from ("", f"#### {folder.title}")
        yield from ("", NO_CHANGE) if folder.is_empty else _folder(folder)
    for note in report.notes:
        yield from ("", code(note))
    yield from ("", f"<sub>ctxsim; {report.method}</sub>")


def _folder(folder: ComparisonReport) -> Iterator[str]:
    figures = [f"{title}:" for title in COLUMNS]
    yield from _table(("tokens", *figures), [(total.label, *total.figures) for total in folder.totals])
    changes = [
        (row.label, f"{row.change}, {row.when}", *row.figures, "; ".join(row.remarks)) for row in folder.changes.rows
    ]
    yield from _table(("file", "what", *figures, "reach"), changes, folder.changes.more)
    yield from _table(("text", "paragraphs:", "tokens:"), [(row.label, *row.figures) for row in folder.outcomes])
    moves = [(row.label, str(row.size), row.reach) for row in folder.moves.rows]
    yield from _table(("paragraphs", "tokens:", "reach"), moves, folder.moves.more)
    if folder.lost.rows:
        yield from ("", "<details><summary>The text that is lost</summary>", "")
        yield from (f"- {text}" for text in (*folder.lost.rows, folder.lost.more) if text)
        yield from ("", "</details>")


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]], more: str = "") -> Iterator[str]:
    """Yield a table's lines. A column whose name ends in a colon is aligned to the right."""
    if not rows:
        return
    yield from ("", _row(name.removesuffix(":") for name in columns))
    yield _row("--:" if name.endswith(":") else "---" for name in columns)
    yield from map(_row, rows)
    if more:
        yield _row([more])


def _row(cells: Iterable[str]) -> str:
    # A table is split at its pipes before code spans are looked for.
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
