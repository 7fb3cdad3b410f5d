"""A running conversation in one line, with the words of the editor's Live view. This is quick to import."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.report.escaping import safe
from ctxsim.report.wording import clipped, counted, listed

NO_INPUT = "statusline needs Claude Code's JSON on standard input."
NO_LOG = "instruction files unknown: no log"
UNREADABLE_LOG = "instruction files unknown: the log cannot be read"
_MOST_NAMES, _LONGEST_NAME = 3, 60


class NextCompaction(NamedTuple):
    at: int | None
    """None if automatic compaction is turned off."""
    window: int
    is_model_known: bool


class LoadedFiles(NamedTuple):
    loaded: int
    at_least: bool
    dropped: Sequence[str] | None
    """What the last compaction dropped, and has not come back. None if the log does not tell."""


def in_context(billed: int | None, is_older: bool) -> str:
    if billed is None:
        return "tokens in context unknown"
    return f"{counted(billed, 'token')} in context" + (" at an earlier request" if is_older else "")


def next_compaction(compaction: NextCompaction | None, billed: int | None) -> str:
    if compaction is None or (billed or 0) > compaction.window:
        return "next compaction unknown"
    if compaction.at is None:
        return "automatic compaction off"
    at = f"at {compaction.at:,}" + ("" if compaction.is_model_known else " (unknown model)")
    if billed is None:
        return f"next compaction {at}"
    return (
        f"compaction due now, {at}"
        if billed >= compaction.at
        else f"next compaction in {compaction.at - billed:,}, {at}"
    )


def line(tokens: str, compaction: str, files: LoadedFiles | str, width: int | None) -> str:
    """`files` may be the reason that they are unknown. A narrow terminal gets fewer names of dropped files."""
    if isinstance(files, str):
        return f"{tokens} · {compaction} · {files}"
    start = (
        f"{tokens} · {compaction} · {'at least ' if files.at_least else ''}{counted(files.loaded, 'instruction file')}"
    )
    if files.dropped is None:
        return f"{start} · dropped files unknown"
    if not files.dropped:
        return start
    names = [
        name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}" for name in map(safe, files.dropped)
    ]
    forms = (f"{start} · dropped: {listed(names, most)}" for most in range(_MOST_NAMES, 0, -1))
    return next((form for form in forms if width is None or len(form) <= width), f"{start} · {len(names):,} dropped")


def fault(error: Exception) -> str:
    return clipped(safe(f"ctxsim: {str(error) or type(error).__name__}"))
