"""The fates of a change's paragraphs, in groups that left one file and went to the same places."""

from collections.abc import Iterable
from dataclasses import dataclass

from ctxsim.analysis.diff.sides import DiffSide
from ctxsim.analysis.loss.fates import LOST, Fate, TextOutcome


@dataclass(frozen=True)
class MovedParagraph:
    """A paragraph that left its file, or those of its sentences that did."""

    text: str
    """Its earlier text, with all white space as single spaces."""
    line: int | None
    """Where it was in the file that it left."""
    reworded: bool
    """Whether it was matched to new text with mostly the same words, since no file has its exact text."""


@dataclass(frozen=True)
class Move:
    """Paragraphs that left one file and went to the same places, or were removed."""

    source: str
    targets: tuple[str, ...]
    """The files that give them now. It names `source` if that only loads at another time."""
    paragraphs: tuple[MovedParagraph, ...]
    tokens: int
    reach_before: int
    """For how many files they were in context. Text of the start counts for all, and text on demand for none."""
    reach_after: int
    on_demand: bool = False
    """Whether they now load only when a skill or an agent is called, or a pointer is followed."""
    outcome: TextOutcome = "moved"
    left_in: tuple[str, ...] = ()
    """The files that still have them, but do not load and are named by no pointer."""
    other_sources: tuple[str, ...] = ()
    """The other files that they left in the same way, as a shared footer does."""
    by_pointer: bool = False
    """Whether it is a pointer, and no call, that leads to them."""

    @property
    def is_lost(self) -> bool:
        return self.outcome in LOST


def moves(fates: Iterable[Fate], before: DiffSide, after: DiffSide) -> list[Move]:
    """Return the moves: those that are lost first. Edits within a file are no moves."""
    alike: dict[object, dict[str, Fate]] = {}
    for fate in fates:
        if fate.outcome != "edited":
            alike.setdefault((fate.text, fate.outcome, fate.targets), {}).setdefault(fate.source, fate)
    routes: dict[object, list[list[Fate]]] = {}
    for by_source in alike.values():
        first, *_ = copies = list(by_source.values())
        routes.setdefault((tuple(by_source), first.outcome, first.targets), []).append(copies)
    found = [_move(paragraphs, before, after) for paragraphs in routes.values()]
    return sorted(found, key=lambda move: (not move.is_lost, move.source, move.targets))


def _move(paragraphs: list[list[Fate]], before: DiffSide, after: DiffSide) -> Move:
    """Each of `paragraphs` has a fate for each file that it left."""
    first, *others = paragraphs[0]
    ways, count = {way for _, way in first.targets}, before.conversation.state.world.count
    on_demand = bool(ways) and ways <= {"call", "pointer"}
    return Move(
        first.source,
        tuple(path for path, way in first.targets if way != "unnamed"),
        tuple(MovedParagraph(fate.text, fate.line, fate.reworded) for fate, *_ in paragraphs),
        sum(count(fate.text) for fate, *_ in paragraphs),
        before.reach([(fate.source, fate.way) for fate in paragraphs[0]]),
        after.reach(first.targets),
        on_demand,
        first.outcome,
        tuple(path for path, way in first.targets if way == "unnamed"),
        tuple(fate.source for fate in others),
        on_demand and "call" not in ways,
    )
