"""Which mistakes a change brings in. With its sides swapped, the same call says which it clears."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.checks.run import mistakes
from ctxsim.fs.interface import FileSystem


def unmatched(these: Sequence[Mistake], fs: FileSystem, others: Iterable[Mistake], other_fs: FileSystem) -> list[int]:
    """Return the positions of the mistakes that the other side lacks. One stays the same when its line or file moves.

    A repeat is reported at every copy but the one that loads first, so it also matches a repeat in another file.
    """
    spare = Counter((_what(each), _place(each, other_fs, fs)) for each in others)
    left = [at for at, each in enumerate(these) if not _take(spare, (_what(each), _place(each, fs, other_fs)))]
    elsewhere = Counter(what for what, _ in spare.elements())
    return [at for at in left if not (these[at].repeated and _take(elsewhere, _what(these[at])))]


def new_since(before: CheckedLaunch, now: CheckedLaunch, found: Sequence[Mistake]) -> Iterator[Mistake]:
    """Yield the mistakes that a revision does not have. An overrun is new again when it grows."""
    old, worst = mistakes(before), dict[Hashable, int]()
    for mistake in old:
        worst[_what(mistake)] = max(mistake.tokens or 0, worst.get(_what(mistake), 0))
    new = set(unmatched(found, now.fs, old, before.fs))
    for at, mistake in enumerate(found):
        if CODES[mistake.code].is_overrun:
            if (mistake.tokens or 0) > worst.get(_what(mistake), -1):
                yield mistake
        elif at in new and not now.may_exist_elsewhere(mistake.path):  # No revision holds what git ignores.
            yield mistake


def _what(mistake: Mistake) -> Hashable:
    return mistake.code, mistake.repeated or mistake.subject


def _place(mistake: Mistake, fs: FileSystem, other_fs: FileSystem) -> Hashable:
    """A file that only one side has may have been renamed, so its content stands for it."""
    return mistake.path if other_fs.lstat(mistake.path) else fs.read(mistake.path)


def _take(counts: Counter[Any], key: Hashable) -> bool:
    if counts[key] <= 0:
        return False
    counts[key] -= 1
    return True
