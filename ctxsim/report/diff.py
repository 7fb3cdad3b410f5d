"""The report of a diff. The terminal, a pull-request comment and a notebook all lay it out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxsim.analysis.diff.compare import Comparison, DiffFacts, DiffVersion, FileChange
from ctxsim.analysis.names import PathNames
from ctxsim.report.diff_rows import ChangeRow, MoveRow, Quote, TotalRow, change_row, excerpt, move_row, totals
from ctxsim.report.shortening import FirstRows, first_rows
from ctxsim.report.wording import counted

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
    """The paragraphs that no longer reach any file, each with the file that it left."""
    loss: str
    """A sentence that says whether any paragraph is lost."""


class DiffReport(NamedTuple):
    summary: str
    """How much context grows or shrinks."""
    is_over_limit: bool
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
    lost = [(move.source, paragraph) for move in comparison.moves if move.is_lost for paragraph in move.paragraphs]
    return ComparisonReport(
        title,
        comparison.is_empty,
        list(totals(comparison)),
        first_rows(_ordered_changes(comparison, most), most, "change", lambda change: change_row(change, names, quote)),
        first_rows(comparison.moves, most, "move", lambda move: move_row(move, names, quote)),
        first_rows(lost, most, "paragraph", lambda pair: f"{quote(names(pair[0]))} {excerpt(pair[1], quote)}"),
        _loss(len(lost)),
    )


def summary(
    comparisons: Sequence[Comparison], names: PathNames, max_growth: int | None = None, quote: Quote = str
) -> str:
    """Return how much context grows or shrinks, in the launch folder where it grows most."""
    changed = [comparison for comparison in comparisons if not comparison.is_empty]
    if not changed:
        return f"{NO_CHANGE} This covers the start, and the first read of each file."
    worst = max(changed, key=lambda comparison: comparison.growth)
    sentence = _growth(worst, names, quote)
    if max_growth is not None:
        sentence += f", {'over' if worst.growth > max_growth else 'within'} the limit of {max_growth:,}"
    sentences = [f"{sentence}.", *_what_else_shrinks(worst)]
    if any(not change.size_known for comparison in changed for change in comparison.other_changes):
        sentences.append("Text of unknown size is not counted.")
    return " ".join(sentences)


def new_folder_note(name: str) -> str:
    return f"The launch folder {name} is new, so there is nothing to compare it with."


def _growth(comparison: Comparison, names: PathNames, quote: Quote) -> str:
    tokens = counted(abs(comparison.growth), "token")
    launched = f", launched in {quote(names(comparison.folder))}" if comparison.folder != names.cwd else ""
    if comparison.growth < 0:
        return f"Context shrinks by at least {tokens} (at the start, and with any one read{launched})"
    if comparison.growth == 0:
        return f"Context does not grow (at the start, or with any one read{launched})"
    when = f"with a read of {quote(names(comparison.growth_at))}" if comparison.growth_at else "at the start"
    return f"Context grows by up to {tokens} ({when}{launched})"


def _what_else_shrinks(comparison: Comparison) -> Iterator[str]:
    """Yield the savings that the growth does not show, since it is the worst case."""
    start = comparison.startup_before - comparison.startup_after
    if start > 0 and start != -comparison.growth:
        yield f"The start shrinks by {counted(start, 'token')}."
    read = comparison.dearest_read_before - comparison.dearest_read_after
    if read > 0:
        yield f"The most expensive read shrinks by {counted(read, 'token')}."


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


def _loss(lost: int) -> str:
    if lost:
        return f"{counted(lost, 'paragraph')} no longer {'reaches' if lost == 1 else 'reach'} any file."
    return "No paragraph is lost."
