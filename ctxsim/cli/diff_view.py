"""The terminal view of `diff`. Paths count from the top of the repository."""

from collections.abc import Iterator

from ctxsim.analysis.diff.compare import Comparison, Diff, FileChange
from ctxsim.cli.diff_words import NOTHING, Words, signed
from ctxsim.cli.figures import heading, row
from ctxsim.cli.output import Line, paragraph

PARAGRAPHS = 5
_COLUMNS = ("before", "after", "change")
_MARKS = {"added": ("+ ", "green"), "removed": ("- ", "red"), "changed": ("~ ", "yellow")}


def lines(found: Diff, limit: int | None, *, everything: bool) -> Iterator[Line]:
    words = Words(found, str)
    yield from paragraph(words.title(), "bold")
    yield from paragraph(words.method(), "dim")
    for note in found.notes:
        yield from paragraph(note, "yellow")
    for folder in found.folders:
        if launched := words.launched(folder):
            yield from ([], *paragraph(launched, "bold underline"))
        if folder.is_empty:
            yield from ([], [NOTHING])
        else:
            yield from _changes(folder, words, everything)
            yield from _moves(folder, words, everything)
    if not all(folder.is_empty for folder in found.folders):
        yield []
        yield from paragraph(words.growth(limit), "bold red" if limit is not None and found.growth > limit else "bold")


def _changes(found: Comparison, words: Words, everything: bool) -> Iterator[Line]:
    yield from heading("Tokens", *_COLUMNS)
    for label, before, after in words.totals(found):
        yield from row(label, before, after, signed(after - before))
    for when, title in (("startup", "Loaded at the start"), ("lazy", "Loaded by a read")):
        if changes := [change for change in (*found.changes, *found.other_changes) if change.when == when]:
            yield from heading(title)
        for change in changes:
            yield from _change(change, words, everything)


def _change(change: FileChange, words: Words, everything: bool) -> Iterator[Line]:
    mark, style = _MARKS[change.change]
    yield from row(words.subject(change), *words.figures(change), style=style, margin=mark)
    for remark in words.remarks(change):
        yield from paragraph(remark, "dim", 4)
    if everything and not change.same_reach:
        yield from (["      + ", words.name(path)] for path in change.gained)
        yield from (["      - ", words.name(path)] for path in change.lost)


def _moves(found: Comparison, words: Words, everything: bool) -> Iterator[Line]:
    if not found.moves:
        return
    yield from heading("Paragraphs that moved or went", "tokens")
    for move in found.moves:
        yield from row(words.move(move), move.tokens)
        yield from paragraph(words.fate(move), "yellow" if move.is_lost else "dim", 4)
        shown = move.paragraphs if everything else move.paragraphs[: PARAGRAPHS * move.is_lost]
        for one in shown:
            yield from paragraph(words.paragraph(one), "dim", 6)
        if shown and len(shown) < len(move.paragraphs):
            yield from paragraph(f"and {len(move.paragraphs) - len(shown):,} more, which --all shows", "dim", 6)
    yield from paragraph(words.loss(found), "", 2)
