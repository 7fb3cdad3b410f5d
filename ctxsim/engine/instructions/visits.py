"""The loader's visit to one slot, computed once per world, so that a further trigger only matches patterns."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ctxsim.engine.decisions import Decision
from ctxsim.engine.instructions.loader import Found, Loader
from ctxsim.engine.instructions.places import Slot
from ctxsim.engine.world import World, cached_per_world
from ctxsim.text.patterns.pattern_set import PatternSet

if TYPE_CHECKING:
    from ctxsim.text.patterns.pattern_index import PatternIndex


class Visit:
    """What the loader finds at one slot."""

    def __init__(
        self, found: Sequence[Found], decisions: Sequence[Decision], seen: Mapping[str, str], asked: frozenset[str]
    ) -> None:
        self.found, self.decisions = found, decisions
        self.seen = seen
        """The paths that it used up."""
        self.asked = asked
        """The paths for which it mattered whether they were used up."""

    @cached_property
    def plain(self) -> list[Found]:
        return [file for file in self.found if file.source.conditions is None]

    @cached_property
    def conditional(self) -> list[tuple[Found, PatternSet]]:
        return [(file, file.source.conditions) for file in self.found if file.source.conditions]

    @cached_property
    def index(self) -> "PatternIndex":
        """Over `conditional`. It pays only when many files are matched."""
        from ctxsim.text.patterns.pattern_index import PatternIndex

        return PatternIndex([conditions for _, conditions in self.conditional])


def visit(world: World, slot: Slot, seen: dict[str, str]) -> Visit:
    """What a trigger's loader finds at `slot` once it has used up the paths in `seen`, to which this adds."""
    known: dict[str, str] = {}
    while True:
        result = _visit_once(world, slot, frozenset(known.items()))
        more = {path: seen[path] for path in result.asked.intersection(seen) if path not in known}
        if not more:
            seen.update(result.seen)
            return result
        known |= more


@cached_per_world
def _visit_once(world: World, slot: Slot, seen: frozenset[tuple[str, str]]) -> Visit:
    # Approval counts at the start only (import-external-lazy).
    loader = Loader(world, [], approved=False, seen=dict(seen))
    found = (loader.rules if slot.is_rules else loader.file)(slot.path, slot.scope)
    return Visit(found, loader.decisions, loader.seen, frozenset(loader.asked))
