"""Following paragraphs from the files that held them to those that hold them now."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from ctxsim.analysis import paragraphs
from ctxsim.analysis.diff.sides import DiffSide, FileKey
from ctxsim.engine.instructions import sources

_Holder = tuple[str, str]
"""A file, and when it loads: `startup`, `lazy` or `on_demand`."""
_Places = dict[str, dict[_Holder, int]]
"""For each paragraph, the files that hold it and its row in each."""


@dataclass(frozen=True)
class MovedParagraph:
    """A paragraph that left its file."""

    text: str
    """Its earlier text, with all white space as single spaces."""
    line: int | None
    """Where it was in the file that it left."""
    reworded: bool
    """Whether it was matched to a new paragraph with mostly the same words, since no file has its exact text."""


@dataclass(frozen=True)
class Move:
    """Paragraphs that left one file and went to the same places, or were removed."""

    source: str
    targets: tuple[str, ...]
    """The instruction files that hold them now. It names `source` if that only loads at another time."""
    paragraphs: tuple[MovedParagraph, ...]
    tokens: int
    reach_before: int
    """For how many files they were in context. Text of the start counts for all."""
    reach_after: int
    on_demand: bool = False
    """Whether they now load only when a skill or an agent is called."""

    @property
    def is_lost(self) -> bool:
        return bool(self.reach_before) and not (self.reach_after or self.on_demand)


def moves(before: DiffSide, after: DiffSide) -> Iterator[Move]:
    """Yield the moves. Those that no longer reach any file come first."""
    files = before.instructions
    if files == after.instructions and all(after.reach([key]) or not before.reach([key]) for key in files):
        return
    was, now = _places(_instructions(before)), _places((*_instructions(after), *_other_texts(after)))
    known = {*was, *_places(_other_texts(before))}
    gone, new = [text for text in was if text not in now], [text for text in now if text not in known]
    for text, pieces in paragraphs.regroupings(gone, list(now)):
        holders = was.pop(text)
        for piece, holder in pieces.items():
            was[piece], now[piece] = was.get(piece, {}) | holders, now.get(piece, {}) | now[holder]
    reworded = paragraphs.rewordings([text for text in was if text not in now], new)
    routes: dict[tuple[_Holder, tuple[_Holder, ...], tuple[_Holder, ...]], list[MovedParagraph]] = {}
    for text, holders in was.items():
        targets = now.get(reworded.get(text, text), {})
        left = [key for key in holders if key not in targets]
        if not left and not after.reach(list(targets)) and before.reach(list(holders)):
            left = list(holders)
        for key in left:
            paragraph = MovedParagraph(text, _line(before, key, holders[key]), text in reworded)
            routes.setdefault((key, tuple(holders), tuple(targets)), []).append(paragraph)
    count = before.conversation.state.world.count
    found = [
        Move(
            source,
            tuple(dict.fromkeys(path for path, _ in new_keys)),
            tuple(moved),
            sum(count(paragraph.text) for paragraph in moved),
            before.reach(old_keys),
            after.reach(new_keys),
            not after.reach(new_keys) and any(when == "on_demand" for _, when in new_keys),
        )
        for ((source, _), old_keys, new_keys), moved in routes.items()
    ]
    yield from sorted(found, key=lambda move: (not move.is_lost, move.source, move.targets))


def _instructions(side: DiffSide) -> Iterator[tuple[_Holder, str]]:
    return ((key, loaded.text) for key, loaded in side.instructions.items())


def _other_texts(side: DiffSide) -> Iterator[tuple[_Holder, str]]:
    """Yield the other places to which people move text from a large CLAUDE.md."""
    for key, loaded in side.others.items():
        if key.kind in ("output_style", "hook", "agent_prompt") and loaded.size_known:
            yield (key.path, "startup"), loaded.text
    yield from (((path, "on_demand"), body) for path, body in side.on_demand.items())


def _places(texts: Iterable[tuple[_Holder, str]]) -> _Places:
    places: _Places = {}
    for holder, whole in texts:
        for row, text in paragraphs.split(whole):
            places.setdefault(text, {}).setdefault(holder, row)
    return places


def _line(side: DiffSide, holder: _Holder, row: int) -> int | None:
    """Return the line in the file, or None if the loaded text differs from it, as in a memory index that is cut."""
    source = sources.read(side.conversation.state.world, holder[0]) if holder[0].startswith("/") else None
    loaded = side.instructions[cast(FileKey, holder)]
    if isinstance(source, sources.InstructionFile) and source.document.text == loaded.text:
        return source.document.source_lines[row]
    return None
