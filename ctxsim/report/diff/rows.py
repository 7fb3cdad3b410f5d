"""The rows of a diff: its totals, the files that change, and the paragraphs that move."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ctxsim.analysis.diff.compare import Comparison, FileChange
from ctxsim.analysis.diff.moves import Move, MovedParagraph
from ctxsim.analysis.names import PathNames
from ctxsim.report.labels import KINDS, public_label
from ctxsim.report.shortening import where
from ctxsim.report.wording import Size, clipped, counted, listed, signed

Quote = Callable[[str], str]
"""Wraps all text that comes from the repository, for example in a Markdown code span."""

START, READ = "at the start", "added by the most expensive read"
WHEN = {"startup": START, "lazy": "on a read"}
COLUMNS = ("before", "after", "change")
"""The titles of the three figures of a total or a change."""
_UNKNOWN = str(Size(0, at_least=True))
_TARGETS = 3
_OUTCOMES = {
    "deleted": "deleted",
    "unreachable": "left where nothing leads",
    "on_demand": "put on demand",
    "scoped": "scoped to some reads",
    "moved": "moved",
    "copy": "removed, but a copy remains",
}


class TotalRow(NamedTuple):
    label: str
    before: Size
    after: Size

    @property
    def figures(self) -> tuple[str, str, str]:
        return str(self.before), str(self.after), signed(self.after.tokens - self.before.tokens)


class ChangeRow(NamedTuple):
    label: str
    change: Literal["added", "removed", "changed"]
    when: str
    """A value of `WHEN`."""
    figures: tuple[str, str, str]
    """A figure is empty on the side where the file does not load."""
    remarks: list[str]
    gained: list[str]
    """The files whose read now loads it. Both lists are empty if files were only created, moved or deleted."""
    lost: list[str]


class MoveRow(NamedTuple):
    label: str
    size: Size
    reach: str
    is_lost: bool
    paragraphs: list[str]
    """The start of each, with its line."""


class OutcomeRow(NamedTuple):
    """All the paragraphs that fared alike."""

    label: str
    figures: tuple[str, str]
    """Their number, and their tokens."""
    is_lost: bool


def totals(comparison: Comparison) -> Iterator[TotalRow]:
    def at_start(label: str, before: int, after: int) -> TotalRow:
        return TotalRow(label, Size(before, comparison.at_least_before), Size(after, comparison.at_least_after))

    yield at_start(START, comparison.startup_before, comparison.startup_after)
    if comparison.other_before != comparison.other_after:
        yield at_start("of that, outside instruction files", comparison.other_before, comparison.other_after)
    yield TotalRow(READ, Size(comparison.dearest_read_before), Size(comparison.dearest_read_after))


def change_row(change: FileChange, names: PathNames, quote: Quote) -> ChangeRow:
    gained, lost = ((), ()) if change.same_reach else (change.gained, change.lost)
    return ChangeRow(
        _change_label(change, names, quote),
        change.change,
        WHEN[change.when],
        _figures(change),
        list(_remarks(change, gained, lost, names, quote)),
        list(map(names, gained)),
        list(map(names, lost)),
    )


def move_row(move: Move, names: PathNames, quote: Quote) -> MoveRow:
    source = listed([quote(names(path)) for path in (move.source, *move.other_sources)], 1)
    targets = [quote(names(path)) for path in (*move.targets, *move.left_in) if path != move.source]
    paragraphs = [excerpt(paragraph, quote) for paragraph in move.paragraphs]
    label = _move_label(move, source, targets)
    return MoveRow(label, Size(move.tokens), _move_reach(move), move.is_lost, paragraphs)


def _change_label(change: FileChange, names: PathNames, quote: Quote) -> str:
    if "{path}" in KINDS[change.kind].title:
        return quote(public_label(change.kind, change.name, change.path, names))
    return public_label(change.kind, quote(change.name or ""), change.path, names)


def _figures(change: FileChange) -> tuple[str, str, str]:
    before, after = (Size(tokens, not change.size_known) for tokens in (change.tokens_before, change.tokens_after))
    return (
        "" if change.change == "added" else str(before),
        "" if change.change == "removed" else str(after),
        signed(after.tokens - before.tokens) if change.size_known else _UNKNOWN,
    )


def _remarks(
    change: FileChange, gained: Sequence[str], lost: Sequence[str], names: PathNames, quote: Quote
) -> Iterator[str]:
    if change.kind != "instructions" and change.path:
        yield f"from {quote(names(change.path))}"
    for verb, files in (("gains", gained), ("loses", lost)):
        if files:
            yield f"{verb} {counted(len(files), 'file')}: {quote(where(files, names))}"
    if change.when == "lazy" and change.change == "added" and not change.gained:
        yield "reaches no file"


def _move_label(move: Move, source: str, targets: Sequence[str]) -> str:
    count = counted(len(move.paragraphs), "paragraph")
    if move.outcome == "deleted":
        return f"{count} removed from {source}, or rewritten"
    if move.outcome == "copy":
        return f"{count} removed from {source}, with a copy in {listed(targets, _TARGETS)}"
    if not targets:
        return f"{count} still in {source}"
    reworded = sum(paragraph.reworded for paragraph in move.paragraphs)
    if reworded:
        count += " (reworded)" if reworded == len(move.paragraphs) else f" ({reworded:,} reworded)"
    return f"{count} from {source} to {listed(targets, _TARGETS)}"


def _move_reach(move: Move) -> str:
    before = f"reached {counted(move.reach_before, 'file')}" if move.reach_before else "was on demand"
    if move.on_demand:
        return f"{before}, now {'is behind a pointer' if move.by_pointer else 'loads only when it is called'}"
    if move.reach_after:
        return f"{before}, now {move.reach_after:,}" if move.reach_before else f"{before}, now loads by itself"
    if not move.is_lost:
        return f"{before}, now needs another launch folder"
    return f"{before}, now reaches none" + ("; no text that the model gets names that file" if move.left_in else "")


def outcomes(comparison: Comparison) -> Iterator[OutcomeRow]:
    for outcome, label in _OUTCOMES.items():
        if alike := [move for move in comparison.moves if move.outcome == outcome]:
            count, tokens = sum(len(move.paragraphs) for move in alike), sum(move.tokens for move in alike)
            yield OutcomeRow(label, (f"{count:,}", f"{tokens:,}"), alike[0].is_lost)
    if comparison.edited:
        yield OutcomeRow("edited in place", (f"{comparison.edited:,}", ""), False)


def excerpt(paragraph: MovedParagraph, quote: Quote) -> str:
    text = quote(clipped(paragraph.text))
    return text if paragraph.line is None else f"line {paragraph.line}: {text}"
