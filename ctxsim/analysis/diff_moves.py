"""Following paragraphs from the files that held them to those that hold them now."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxsim.analysis import paragraphs
from ctxsim.analysis.diff_sides import Key, Side
from ctxsim.engine import sources

_Places = dict[str, dict[Key, int]]
"""For each paragraph, the files that hold it and its row in each."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    """As it was, with its white space folded."""
    line: int | None
    """Where it was in the file that it left."""
    reworded: bool
    """No file has it word for word; a new paragraph with mostly the same words is taken for it."""


@dataclass(frozen=True)
class Move:
    """The paragraphs that left one file for the same others, or for none."""

    source: str
    targets: tuple[str, ...]
    """The instruction files that hold them now. It names `source` if that only loads at another time."""
    paragraphs: tuple[Paragraph, ...]
    tokens: int
    reach_before: int
    """For how many files they were in context. Text of the start counts for all."""
    reach_after: int


def moves(before: Side, after: Side) -> Iterator[Move]:
    """Those that no longer reach a file come first."""
    if before.held == after.held and all(after.reach([key]) or not before.reach([key]) for key in before.held):
        return
    was, now = _places(before), _places(after)
    gone, new = [text for text in was if text not in now], [text for text in now if text not in was]
    for text, pieces in paragraphs.regroupings(gone, list(now)):
        holders = was.pop(text)
        for piece, holder in pieces.items():
            was[piece], now[piece] = was.get(piece, {}) | holders, now.get(piece, {}) | now[holder]
    reworded = paragraphs.rewordings([text for text in was if text not in now], new)
    routes: dict[tuple[Key, tuple[Key, ...], tuple[Key, ...]], list[Paragraph]] = {}
    for text, holders in was.items():
        targets = now.get(reworded.get(text, text), {})
        left = [key for key in holders if key not in targets]
        if not left and not after.reach(list(targets)) and before.reach(list(holders)):
            left = list(holders)
        for key in left:
            paragraph = Paragraph(text, _line(before, key, holders[key]), text in reworded)
            routes.setdefault((key, tuple(holders), tuple(targets)), []).append(paragraph)
    count = before.conversation.turn.world.count
    found = [
        Move(
            source,
            tuple(dict.fromkeys(path for path, _ in new_keys)),
            tuple(moved),
            sum(count(paragraph.text) for paragraph in moved),
            before.reach(old_keys),
            after.reach(new_keys),
        )
        for ((source, _), old_keys, new_keys), moved in routes.items()
    ]
    yield from sorted(found, key=lambda move: (move.reach_after > 0, move.source, move.targets))


def _places(side: Side) -> _Places:
    places: _Places = {}
    for key, held in side.held.items():
        for row, text in paragraphs.split(held.text):
            places.setdefault(text, {}).setdefault(key, row)
    return places


def _line(side: Side, key: Key, row: int) -> int | None:
    """None where the text is not simply its file's, as for a memory index that is cut."""
    source = sources.read(side.conversation.turn.world, key[0]) if key[0].startswith("/") else None
    if isinstance(source, sources.Source) and source.document.text == side.held[key].text:
        return source.document.source_lines[row]
    return None
