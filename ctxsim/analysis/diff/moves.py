"""Following paragraphs from the files that held them to those that hold them now."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from ctxsim.analysis import paragraphs
from ctxsim.analysis.diff.sides import Key, Side
from ctxsim.engine.instructions import sources

_Holder = tuple[str, str]
"""A file, and when it loads: `startup`, `lazy` or `on_demand`."""
_Places = dict[str, dict[_Holder, int]]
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
    on_demand: bool = False
    """No read brings them now, but a skill or an agent that is called does."""

    @property
    def is_lost(self) -> bool:
        return bool(self.reach_before) and not (self.reach_after or self.on_demand)


def moves(before: Side, after: Side) -> Iterator[Move]:
    """Those that no longer reach a file come first."""
    if before.held == after.held and all(after.reach([key]) or not before.reach([key]) for key in before.held):
        return
    was, now = _places(_instructions(before)), _places((*_instructions(after), *_other_homes(after)))
    known = {*was, *_places(_other_homes(before))}
    gone, new = [text for text in was if text not in now], [text for text in now if text not in known]
    for text, pieces in paragraphs.regroupings(gone, list(now)):
        holders = was.pop(text)
        for piece, holder in pieces.items():
            was[piece], now[piece] = was.get(piece, {}) | holders, now.get(piece, {}) | now[holder]
    reworded = paragraphs.rewordings([text for text in was if text not in now], new)
    routes: dict[tuple[_Holder, tuple[_Holder, ...], tuple[_Holder, ...]], list[Paragraph]] = {}
    for text, holders in was.items():
        targets = now.get(reworded.get(text, text), {})
        left = [key for key in holders if key not in targets]
        if not left and not after.reach(list(targets)) and before.reach(list(holders)):
            left = list(holders)
        for key in left:
            paragraph = Paragraph(text, _line(before, key, holders[key]), text in reworded)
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


def _instructions(side: Side) -> Iterator[tuple[_Holder, str]]:
    return ((key, held.text) for key, held in side.held.items())


def _other_homes(side: Side) -> Iterator[tuple[_Holder, str]]:
    """Where else the text of a large CLAUDE.md is put."""
    for key, held in side.others.items():
        if key.kind in ("output_style", "hook", "agent_prompt") and held.size_known:
            yield (key.path, "startup"), held.text
    yield from (((path, "on_demand"), body) for path, body in side.on_demand.items())


def _places(texts: Iterable[tuple[_Holder, str]]) -> _Places:
    places: _Places = {}
    for holder, whole in texts:
        for row, text in paragraphs.split(whole):
            places.setdefault(text, {}).setdefault(holder, row)
    return places


def _line(side: Side, holder: _Holder, row: int) -> int | None:
    """None where the text is not simply its file's, as for a memory index that is cut."""
    source = sources.read(side.conversation.state.world, holder[0]) if holder[0].startswith("/") else None
    if isinstance(source, sources.InstructionFile) and source.document.text == side.held[cast(Key, holder)].text:
        return source.document.source_lines[row]
    return None
