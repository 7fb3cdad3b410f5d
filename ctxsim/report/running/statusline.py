"""A running conversation in one line, with the words of the editor's Live view. This is quick to import."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.report.escaping import safe
from ctxsim.report.running.next_compaction import NextCompaction
from ctxsim.report.wording import clipped, counted, listed

NO_INPUT = "statusline needs Claude Code's JSON on standard input."
NO_LOG = "instruction files unknown: no transcript"
UNREADABLE_LOG = "instruction files unknown: the transcript cannot be read"
HALF_LINE = "the transcript's last line is half written"
REPLACED = "the transcript was replaced, and read again"
_MOST_NAMES, _LONGEST_NAME = 3, 60


class LoadedFiles(NamedTuple):
    loaded: int
    at_least: bool
    dropped: Sequence[str] | None
    """What the last compaction dropped, and has not come back. None if the transcript does not tell."""


def in_context(billed: int | None, *, lacks_usage: bool) -> str:
    """With `lacks_usage`, the latest reply does not say what was billed, and `billed` is of an earlier one."""
    if billed is None:
        return "tokens in context unknown" + (": the reply has no usage" if lacks_usage else "")
    return f"{counted(billed, 'token')} in context" + (" before a reply without usage" if lacks_usage else "")


def next_compaction(compaction: NextCompaction, billed: int | None, *, is_model_known: bool) -> str:
    why = f": past the window of {compaction.window:,}" if (billed or 0) > compaction.window else ""
    return f"next compaction {compaction.words(billed)[0]}{why}" + ("" if is_model_known else " (unknown model)")


def no_compaction(error: Exception) -> str:
    return clipped(safe(f"next compaction unknown: {str(error).removesuffix('.')}"))


def line(figures: Sequence[str], files: LoadedFiles | str, notes: Sequence[str], width: int | None) -> str:
    """`files` may be the reason that they are unknown. A narrow terminal gets fewer names of dropped files."""
    forms = [" · ".join((*figures, form, *notes)) for form in ([files] if isinstance(files, str) else _forms(files))]
    return next((form for form in forms if width is None or len(form) <= width), forms[-1])


def fault(error: Exception) -> str:
    return clipped(safe(f"ctxsim: {str(error) or type(error).__name__}"))


def _forms(files: LoadedFiles) -> list[str]:
    """Return the ways to say it, the longest first."""
    loaded = ("at least " if files.at_least else "") + counted(files.loaded, "instruction file")
    if files.at_least and not files.loaded:
        loaded = "instruction files unknown: not logged"
    if not files.dropped:
        return [f"{loaded} · dropped files unknown" if files.dropped is None else loaded]
    names = [
        name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}" for name in map(safe, files.dropped)
    ]
    named = [f"{loaded} · dropped: {listed(names, most)}" for most in range(_MOST_NAMES, 0, -1)]
    return [*named, f"{loaded} · {len(names):,} dropped"]
