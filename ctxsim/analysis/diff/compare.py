"""What a change of files, or of the client, does to context."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ctxsim import paths
from ctxsim.analysis.diff.moves import Move, moves
from ctxsim.analysis.diff.sides import Held, Key, Side, When
from ctxsim.analysis.names import PathNames


@dataclass(frozen=True)
class FileChange:
    """A file that goes from the start to a later load is removed from the one and added to the other."""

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
    """Of a skill, agent, style or server. For a hook, its event."""
    size_known: bool = True


@dataclass(frozen=True)
class Comparison:
    """For one launch folder."""

    folder: str
    startup_before: int
    startup_after: int
    other_before: int
    """What the start holds besides instruction files, such as the listing of skills."""
    other_after: int
    dearest_read_before: int
    dearest_read_after: int
    growth: int
    """The most that the start grows by, alone or together with one read. It is negative if they all shrink."""
    growth_at: str | None
    """The file whose read grows that much, or None if the start alone does."""
    changes: tuple[FileChange, ...]
    moves: tuple[Move, ...]
    other_changes: tuple[FileChange, ...] = ()
    """Of listings, hook output, the output style and all else that is no instruction file."""

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.other_changes or self.moves or self.growth)


@dataclass(frozen=True)
class Version:
    revision: str | None
    """As it was given, or None for the working tree."""
    client: str


@dataclass(frozen=True, repr=False)
class Diff:
    before: Version
    after: Version
    counter: str
    root: str
    folders: tuple[Comparison, ...]
    notes: tuple[str, ...]
    _names: PathNames = field(kw_only=True)

    @property
    def changes(self) -> tuple[FileChange, ...]:
        """Those of each launch folder in turn."""
        return tuple(change for folder in self.folders for change in folder.changes)

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(move for folder in self.folders for move in folder.moves)

    @property
    def growth(self) -> int:
        return max((folder.growth for folder in self.folders), default=0)

    def __repr__(self) -> str:
        return f"<Diff of {len(self.changes):,} changes: growth {self.growth:+,} tokens>"


def compare(before: Side, after: Side) -> Comparison:
    earlier = _earlier_paths(before, after)
    return Comparison(
        after.conversation.state.setup.cwd,
        before.startup_tokens,
        after.startup_tokens,
        before.other_tokens,
        after.other_tokens,
        before.dearest_read,
        after.dearest_read,
        *_growth(before, after, earlier),
        tuple(_changes(before, after, earlier)),
        tuple(moves(before, after)),
        tuple(_other_changes(before, after, earlier)),
    )


def _earlier_paths(before: Side, after: Side) -> Mapping[str, str]:
    """Each file's path before the change. A file counts as moved if it alone, of its name, left and arrived."""
    old, new = set(before.survey.files), set(after.survey.files)
    left, arrived = _by_unique_name(old - new), _by_unique_name(new - old)
    return {path: path for path in old & new} | {path: left[name] for name, path in arrived.items() if name in left}


def _by_unique_name(files: Iterable[str]) -> dict[str, str]:
    named = [(paths.name(path), path) for path in files]
    counts = Counter(name for name, _ in named)
    return {name: path for name, path in named if counts[name] == 1}


def _changes(before: Side, after: Side, earlier: Mapping[str, str]) -> Iterator[FileChange]:
    keys: list[Key] = list({**before.held, **after.held})
    for path, when in sorted(keys, key=lambda key: (key[1] == "lazy", key[0])):
        old, new = (set(side.survey.reach(path) if when == "lazy" else ()) for side in (before, after))
        yield from _change(path, when, before.held.get((path, when)), after.held.get((path, when)), old, new, earlier)


def _other_changes(before: Side, after: Side, earlier: Mapping[str, str]) -> Iterator[FileChange]:
    for key in sorted({**before.others, **after.others}, key=lambda key: (key.when == "lazy", key.kind, key.path)):
        old, new = (set(side.waking(key.path) if key.when == "lazy" else ()) for side in (before, after))
        for change in _change(key.path, key.when, before.others.get(key), after.others.get(key), old, new, earlier):
            yield replace(change, kind=key.kind, name=key.name)


def _change(
    path: str, when: When, was: Held | None, now: Held | None, old: set[str], new: set[str], earlier: Mapping[str, str]
) -> Iterator[FileChange]:
    """`old` and `new` are the files whose read loads it."""
    # A source file that is created or deleted changes no instruction file, unless it is a rule's first or last.
    same_reach = old == new or bool(
        old and new and {earlier[one] for one in new if one in earlier} == old.intersection(earlier.values())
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
            size_known=all(held.size_known for held in (was, now) if held),
        )


def _growth(before: Side, after: Side, earlier: Mapping[str, str]) -> tuple[int, str | None]:
    """A new file has no earlier read, so it is charged for the text that is new among what it loads."""
    known = before.survey.lazy_files
    texts = {file.text for file in known.values()}
    most, at = 0, None
    for group in after.survey.groups:
        renewed = [(item, known.get(item.path or "")) for item in group.items if item.text not in texts]
        if_new = sum(item.tokens - (was.tokens if was else 0) for item, was in renewed)
        for path in group.files:
            was = before.survey.group_of(earlier[path]) if path in earlier else None
            added = group.tokens - was.tokens if was else if_new
            if added > most:
                most, at = added, path
    return after.startup_tokens - before.startup_tokens + most, at
