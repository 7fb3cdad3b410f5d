"""What a change of files, or of Claude Code's version, does to context."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.diff.moves import Move, MovedParagraph, moves
from ctxsim.analysis.diff.sides import DiffSide, FileKey, LoadedText, When
from ctxsim.analysis.loss.fates import fates
from ctxsim.analysis.names import PathNames
from ctxsim.engine.items import Item


@dataclass(frozen=True)
class FileChange:
    """How one file changes. A startup file that becomes lazy has two changes: it is removed, and it is added."""

    path: str
    change: Literal["added", "removed", "changed"]
    when: When
    tokens_before: int
    tokens_after: int
    gained: tuple[str, ...] = ()
    """The files whose read loads it now and did not before."""
    lost: tuple[str, ...] = ()
    same_reach: bool = False
    """Whether `gained` and `lost` are only files that were created, moved or deleted."""
    kind: str = "instructions"
    name: str | None = None
    """The name of a skill, agent, style or server, or the event of a hook."""
    size_known: bool = True


@dataclass(frozen=True)
class Comparison:
    """The differences for one launch folder. Sizes are in tokens."""

    folder: str
    startup_before: int
    startup_after: int
    other_before: int
    """What the start holds besides instruction files, such as the listing of skills."""
    other_after: int
    dearest_read_before: int
    """What the most expensive read adds."""
    dearest_read_after: int
    growth: int
    """The most that the start grows by, alone or together with one read. It is negative if they all shrink."""
    growth_at: str | None
    """The file whose read grows that much, or None if the start alone does."""
    changes: tuple[FileChange, ...]
    moves: tuple[Move, ...]
    other_changes: tuple[FileChange, ...] = ()
    """The changes to listings, hook output, the output style and all else that is not an instruction file."""
    at_least_before: bool = False
    """Whether the start also holds something of unknown size, which its figures leave out."""
    at_least_after: bool = False
    edited: int = 0
    """How many paragraphs were reworded within their file."""

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.other_changes or self.moves or self.growth)


@dataclass(frozen=True)
class DiffVersion:
    """One side of a diff: a revision of the files, and a version of Claude Code."""

    revision: str | None
    """As it was given, or None for the working tree."""
    client: str
    model: str


class DiffFacts(NamedTuple):
    """The comparisons of all launch folders, and what was compared."""

    before: DiffVersion
    after: DiffVersion
    counter: str
    folders: tuple[Comparison, ...]
    notes: tuple[str, ...]
    names: PathNames
    """Names paths from the top of the repository."""

    @property
    def growth(self) -> int:
        return max((folder.growth for folder in self.folders), default=0)

    @property
    def lost(self) -> tuple[Move, ...]:
        """Each paragraph is here once, even if several launch folders lose it."""
        seen, found = set[tuple[str, MovedParagraph]](), list[Move]()
        for move in (move for folder in self.folders for move in folder.moves if move.is_lost):
            if new := tuple(paragraph for paragraph in move.paragraphs if (move.source, paragraph) not in seen):
                seen.update((move.source, paragraph) for paragraph in new)
                found.append(replace(move, paragraphs=new))
        return tuple(found)


def compare(before: DiffSide, after: DiffSide, elsewhere: Sequence[DiffSide] = ()) -> Comparison:
    """`elsewhere` is `after` in the other launch folders. What one of those gives the model is not lost."""
    earlier = _earlier_paths(before, after)
    found = fates(before.reachable, after.reachable, [side.reachable for side in elsewhere])
    return Comparison(
        after.conversation.state.setup.cwd,
        before.startup_tokens,
        after.startup_tokens,
        before.other_tokens,
        after.other_tokens,
        before.most_expensive_read,
        after.most_expensive_read,
        *_growth(before, after, earlier),
        tuple(_changes(before, after, earlier)),
        tuple(moves(found, before, after)),
        tuple(_other_changes(before, after, earlier)),
        before.startup_at_least,
        after.startup_at_least,
        sum(fate.outcome == "edited" for fate in found),
    )


def _earlier_paths(before: DiffSide, after: DiffSide) -> Mapping[str, str]:
    """Return each file's earlier path. A file has moved if exactly one of its name was removed, and one added."""
    old, new = set(before.survey.files), set(after.survey.files)
    left, arrived = _by_unique_name(old - new), _by_unique_name(new - old)
    return {path: path for path in old & new} | {path: left[name] for name, path in arrived.items() if name in left}


def _by_unique_name(files: Iterable[str]) -> dict[str, str]:
    named = [(paths.name(path), path) for path in files]
    counts = Counter(name for name, _ in named)
    return {name: path for name, path in named if counts[name] == 1}


def _changes(before: DiffSide, after: DiffSide, earlier: Mapping[str, str]) -> Iterator[FileChange]:
    keys: list[FileKey] = list({**before.instructions, **after.instructions})
    for path, when in sorted(keys, key=lambda key: (key[1] == "lazy", key[0])):
        old, new = (set(side.survey.reach(path) if when == "lazy" else ()) for side in (before, after))
        was, now = (side.instructions.get((path, when)) for side in (before, after))
        yield from _change(path, when, was, now, old, new, earlier)


def _other_changes(before: DiffSide, after: DiffSide, earlier: Mapping[str, str]) -> Iterator[FileChange]:
    for key in sorted({**before.others, **after.others}, key=lambda key: (key.when == "lazy", key.kind, key.path)):
        old, new = (set(side.files_that_add(key) if key.when == "lazy" else ()) for side in (before, after))
        for change in _change(key.path, key.when, before.others.get(key), after.others.get(key), old, new, earlier):
            yield replace(change, kind=key.kind, name=key.name)


def _change(
    path: str,
    when: When,
    was: LoadedText | None,
    now: LoadedText | None,
    old: set[str],
    new: set[str],
    earlier: Mapping[str, str],
) -> Iterator[FileChange]:
    """Yield the change, if there is one. `old` and `new` are the files whose read loads `path`."""
    # A source file that is created or deleted changes no instruction file, unless it is a rule's first or last.
    same_reach = old == new or bool(
        old and new and {earlier[file] for file in new if file in earlier} == old.intersection(earlier.values())
    )
    if was != now or not same_reach:
        yield FileChange(
            path,
            "added" if was is None else "removed" if now is None else "changed",
            when,
            was.tokens if was else 0,
            now.tokens if now else 0,
            tuple(sorted(new - old)),
            tuple(sorted(old - new)),
            same_reach,
            size_known=all(text.size_known for text in (was, now) if text),
        )


def _identity(item: Item) -> tuple[str | None, ...]:
    return item.kind, item.reason, item.name


def _growth(before: DiffSide, after: DiffSide, earlier: Mapping[str, str]) -> tuple[int, str | None]:
    """Return the largest growth, and the file whose read causes it.

    A new file has no earlier read to compare with, so only the text that is new counts for it.
    """
    known = before.survey.lazy_files
    texts = {file.text for file in known.values()}
    extras = {_identity(item): item.tokens for group in before.survey.reads for item in group.extras}
    most, at = 0, None
    for group in after.survey.reads:
        new_texts = [(item, known.get(item.path or "")) for item in group.items if item.text not in texts]
        if_new = sum(item.tokens - (was.tokens if was else 0) for item, was in new_texts)
        if_new += sum(item.tokens - extras.get(_identity(item), 0) for item in group.extras)
        for path in group.files:
            was = before.survey.read_of(earlier[path]) if path in earlier else None
            added = group.tokens - was.tokens if was else if_new
            if added > most:
                most, at = added, path
    return after.startup_tokens - before.startup_tokens + most, at
