"""The report of a diff. The terminal, a pull-request comment and a notebook all lay it out."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.analysis.diff.compare import Comparison, DiffFacts, DiffVersion, FileChange
from ctxsim.analysis.names import PathNames
from ctxsim.report.diff.rows import (
    ChangeRow,
    MoveRow,
    OutcomeRow,
    Quote,
    TotalRow,
    change_row,
    excerpt,
    move_row,
    outcomes,
    totals,
)
from ctxsim.report.shortening import FirstRows, first_rows
from ctxsim.report.wording import counted, listed, signed

NO_CHANGE = "Nothing changes in context."
OTHER_EVENTS_NOTE = (
    "Versions of Claude Code also differ at writes, shell commands and compaction; ctxsim run --client shows those."
)


class ComparisonReport(NamedTuple):
    """The part of a diff that is about one launch folder."""

    title: str
    """It is empty if the top of the repository is the only launch folder."""
    is_empty: bool
    totals: list[TotalRow]
    changes: FirstRows[ChangeRow]
    """Those at the start come first. If not all fit, the largest are kept."""
    moves: FirstRows[MoveRow]
    lost: FirstRows[str]
    """The paragraphs that can no longer reach the model, each with the file that it left."""
    outcomes: list[OutcomeRow]
    lost_moves: FirstRows[MoveRow]


class DiffReport(NamedTuple):
    summary: str
    """How the start changes, how much context grows, and whether text is lost."""
    is_over_limit: bool
    has_loss: bool
    title: str
    """What is compared with what."""
    method: str
    folders: list[ComparisonReport]
    notes: tuple[str, ...]

    @property
    def is_empty(self) -> bool:
        return all(folder.is_empty for folder in self.folders)


def diff_report(
    facts: DiffFacts, max_growth: int | None = None, most: int | None = None, quote: Quote = str
) -> DiffReport:
    """Return the report, with at most `most` rows in a list. `quote` wraps the repository's own text."""
    before, after, names = facts.before, facts.after, facts.names
    client = f"Claude Code {after.client}; " if before.client == after.client else ""
    return DiffReport(
        summary(facts.folders, names, max_growth, quote),
        max_growth is not None and facts.growth > max_growth,
        bool(facts.lost),
        _title(before, after, quote),
        f"{client}tokens by {facts.counter}",
        [
            comparison_report(comparison, names, most, quote, _folder_title(comparison, facts, quote))
            for comparison in facts.folders
        ],
        facts.notes,
    )


def comparison_report(
    comparison: Comparison, names: PathNames, most: int | None, quote: Quote = str, title: str = ""
) -> ComparisonReport:
    moves = sorted(comparison.moves, key=lambda move: (not move.is_lost, -move.tokens))
    lost_moves = [move for move in moves if move.is_lost]
    lost = [(move.source, paragraph) for move in lost_moves for paragraph in move.paragraphs]
    return ComparisonReport(
        title,
        comparison.is_empty,
        list(totals(comparison)),
        first_rows(_ordered_changes(comparison, most), most, "change", lambda change: change_row(change, names, quote)),
        first_rows(moves, most, "move", lambda move: move_row(move, names, quote)),
        first_rows(lost, most, "paragraph", lambda pair: f"{quote(names(pair[0]))} {excerpt(pair[1], quote)}"),
        list(outcomes(comparison)),
        first_rows(lost_moves, most, "move", lambda move: move_row(move, names, quote)),
    )


def summary(
    comparisons: Sequence[Comparison], names: PathNames, max_growth: int | None = None, quote: Quote = str
) -> str:
    """Return how the start changes, in the launch folder where context grows most, and whether text is lost."""
    changed = [comparison for comparison in comparisons if not comparison.is_empty]
    if not changed:
        return f"{NO_CHANGE} This covers the start, and the first read of each file."
    worst = max(changed, key=lambda comparison: comparison.growth)
    sentences = [_start(worst, names, quote), _loss(changed)]
    if max_growth is not None:
        verdict = "over" if worst.growth > max_growth else "within"
        sentences.append(f"{_growth(worst, names, quote)}, {verdict} the limit of {max_growth:,}.")
    elif worst.growth > 0 and worst.growth_at:
        sentences.append(f"{_growth(worst, names, quote)}.")
    if (read := worst.dearest_read_before - worst.dearest_read_after) > 0:
        sentences.append(f"The most expensive read shrinks by {counted(read, 'token')}.")
    if any(not change.size_known for comparison in changed for change in comparison.other_changes):
        sentences.append("Text of unknown size is not counted.")
    return " ".join(sentences)


def new_folder_note(name: str) -> str:
    return f"The launch folder {name} is new, so there is nothing to compare it with."


def sparse_folder_note(name: str) -> str:
    return f"The launch folder {name} is outside this sparse checkout, so it is not compared."


def submodule_note(name: str) -> str:
    return (
        f"The submodule {name} changes and is not checked out, so its files are not compared; "
        "`git submodule update --init` brings them."
    )


def unfetched_note(names: Sequence[str]) -> str:
    return f"This partial clone lacks the text of {listed(names, 3)}, so that is neither counted nor compared."


def _start(comparison: Comparison, names: PathNames, quote: Quote) -> str:
    before, after = comparison.startup_before, comparison.startup_after
    start = "Start" if comparison.folder == names.cwd else f"Start in {quote(names(comparison.folder))}"
    if before == after:
        return f"{start}: no change, at {counted(after, 'token')}."
    share = (after - before) / before if before else None
    percent = "" if share is None else f" ({share:+,.0%})" if abs(share) >= 0.01 else " (under 1%)"
    return f"{start}: {signed(after - before)}{percent}, from {before:,} to {counted(after, 'token')}."


def _growth(comparison: Comparison, names: PathNames, quote: Quote) -> str:
    if comparison.growth <= 0:
        return "Context does not grow (at the start, or with any one read)"
    when = f"with a read of {quote(names(comparison.growth_at))}" if comparison.growth_at else "at the start"
    return f"Context grows by up to {counted(comparison.growth, 'token')} ({when})"


def _title(before: DiffVersion, after: DiffVersion, quote: Quote) -> str:
    def name(version: DiffVersion) -> str:
        files = "working tree" if version.revision is None else quote(version.revision)
        return files if before.client == after.client else f"{files} on {version.client}"

    if before.revision == after.revision and before.client != after.client:
        return f"Claude Code {before.client} → {after.client}"
    return f"{name(before)} → {name(after)}"


def _folder_title(comparison: Comparison, facts: DiffFacts, quote: Quote) -> str:
    if comparison.folder != facts.names.root:
        return f"Launched in {quote(facts.names(comparison.folder))}"
    return "Launched at the top" if len(facts.folders) > 1 else ""


def _ordered_changes(comparison: Comparison, most: int | None) -> list[FileChange]:
    """Return the changes at the start first. If there are more than `most`, the smallest go to the end."""
    changes = [*comparison.changes, *comparison.other_changes]
    if most is None or len(changes) <= most:
        return sorted(changes, key=_is_lazy)
    changes.sort(key=lambda change: -_tokens_affected(change))
    return [*sorted(changes[:most], key=_is_lazy), *changes[most:]]


def _is_lazy(change: FileChange) -> bool:
    return change.when == "lazy"


def _tokens_affected(change: FileChange) -> int:
    """Return the change in size, or the whole size if other reads now load the file."""
    if change.same_reach:
        return abs(change.tokens_after - change.tokens_before)
    return max(change.tokens_before, change.tokens_after)


def _loss(comparisons: Sequence[Comparison]) -> str:
    moves = (move for comparison in comparisons for move in comparison.moves if move.is_lost)
    if lost := len({(move.source, paragraph) for move in moves for paragraph in move.paragraphs}):
        return f"Text is lost from {counted(lost, 'paragraph')}."
    return "No paragraph is lost."
