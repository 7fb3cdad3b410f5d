"""Parts of sentences that several checks, and the editor, share."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch, SizedFile
from ctxsim.analysis.names import PathNames
from ctxsim.report.wording import Size, clipped, listed

if TYPE_CHECKING:
    from ctxsim.analysis.checks.gone import Departure

_LONGEST_QUOTE = 80
_MOST_LISTED = 3


class Advice(NamedTuple):
    """The words of one finding."""

    problem: str
    remedy: str
    fix_titles: tuple[str, ...] = ()
    """One for each of the mistake's `attempts`."""


Sentences = Mapping[type, Callable[[Any, PathNames], Advice]]
"""For each type of evidence, the function that puts it into words."""


def quoted(text: str) -> str:
    """Quote the user's own text, which may have any length."""
    return f"`{clipped(text, _LONGEST_QUOTE)}`"


def short_list(words: Iterable[str]) -> str:
    return listed(list(words), _MOST_LISTED)


def tokens(number: int) -> str:
    return Size(number).phrase


def sized(file: SizedFile, names: PathNames) -> str:
    """Return a file's name and its size if that is known, as in `docs/api.md (412 tokens)`."""
    return names(file.path) if file.tokens is None else f"{names(file.path)} ({tokens(file.tokens)})"


def when(file: CheckedFile, names: PathNames) -> str:
    """Return the words that follow "loads", such as `in every conversation`."""
    if file.at_start:
        return "in every conversation"
    return "on each match" if file.patterns else f"on any read in {names(file.folder)}"


def what_became(departure: "Departure") -> str:
    """Return words such as `was renamed in commit 1a2b3c4 (2026-01-31)`."""
    change, verb = departure.change, "renamed" if departure.successor else "removed"
    return f"was {verb} in commit {change.id} ({change.date})" if change.id else f"was {verb} since the last commit"


def with_size(checked: CheckedLaunch, path: str) -> str:
    return sized(checked.sized(path), checked.names)


def when_it_loads(checked: CheckedLaunch, file: CheckedFile) -> str:
    return when(file, checked.names)
