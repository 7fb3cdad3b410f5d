"""The terminal view of `diff`. Paths start at the top of the repository."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ctxsim.cli.figures import heading, row
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.diff.comparison import NO_CHANGE, ComparisonReport, DiffReport
from ctxsim.report.diff.rows import COLUMNS, MoveRow
from ctxsim.report.shortening import first_rows

ROWS = 10
"""How long a list is without `--all`."""
_MOVES = 5
_LOST_PARAGRAPHS = 5
_MARKS = {"added": ("+ ", "green"), "removed": ("- ", "red"), "changed": ("~ ", "yellow")}


def lines(report: DiffReport, *, everything: bool) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold red" if report.is_over_limit or report.has_loss else "bold")
    yield from paragraph(f"{report.title}; {report.method}", "dim")
    for note in report.notes:
        yield from paragraph(note, "yellow")
    if report.is_empty:
        return
    for folder in report.folders:
        if folder.title:
            yield from ([], *paragraph(folder.title, "bold underline"))
        if folder.is_empty:
            yield from ([], [NO_CHANGE])
        else:
            yield from _changes(folder, everything)
            yield from _moves(folder, everything)


def _changes(folder: ComparisonReport, everything: bool) -> Iterator[Line]:
    table = [*(total.figures for total in folder.totals), *(change.figures for change in folder.changes.rows)]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]

    def aligned(figures: Sequence[str]) -> Iterator[str]:
        return map(str.rjust, figures, widths)

    yield from heading("Tokens", *aligned(COLUMNS))
    for total in folder.totals:
        yield from row(total.label, *aligned(total.figures))
    for when, changes in groupby(folder.changes.rows, lambda change: change.when):
        yield from heading(f"Loaded {when}")
        for change in changes:
            mark, style = _MARKS[change.change]
            yield from row(change.label, *aligned(change.figures), style=style, margin=mark)
            for remark in change.remarks:
                yield from paragraph(remark, "dim", 4)
            if everything:
                yield from (["      + ", name] for name in change.gained)
                yield from (["      - ", name] for name in change.lost)
    yield from _more(folder.changes.more, 2)


def _moves(folder: ComparisonReport, everything: bool) -> Iterator[Line]:
    if folder.outcomes:
        yield from heading("What became of the text", "paragraphs", "  tokens")
    for outcome in folder.outcomes:
        count, tokens = outcome.figures
        yield from row(outcome.label, count.rjust(10), tokens.rjust(8), style="red" if outcome.is_lost else "")
    # Where there are many moves, the totals above say enough of those that lose nothing.
    is_short = everything or (not folder.moves.more and len(folder.moves.rows) <= _MOVES)
    shown = folder.moves if is_short else folder.lost_moves
    if shown.rows:
        yield from heading("Where it went" if is_short else "What is lost", "tokens")
    for move in shown.rows:
        yield from row(move.label, str(move.size))
        yield from paragraph(move.reach, "yellow" if move.is_lost else "dim", 4)
        if everything or move.is_lost:
            yield from _paragraphs(move, None if everything else _LOST_PARAGRAPHS)
    yield from _more(shown.more, 2)
    if not is_short and not shown.more:
        yield from paragraph("--all shows where each paragraph went", "dim", 2)


def _paragraphs(move: MoveRow, most: int | None) -> Iterator[Line]:
    shown = first_rows(move.paragraphs, most, "paragraph", str)
    for text in shown.rows:
        yield from paragraph(text, "dim", 6)
    yield from _more(shown.more, 6)


def _more(rest: str, indent: int) -> Iterator[Line]:
    if rest:
        yield from paragraph(f"{rest}, which --all shows", "dim", indent)
