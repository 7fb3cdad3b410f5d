"""Run the finders, simulate each idea, and keep those that save tokens and do no harm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple
from zlib import crc32

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.risks import Risk
from ctxsim.analysis.edits.simulation import SimulatedEdit
from ctxsim.analysis.map.survey import Progress
from ctxsim.analysis.trim import indexes, plans, pointers, repeats, scopes, unused
from ctxsim.analysis.trim.plans import Idea
from ctxsim.analysis.trim.start import Start
from ctxsim.analysis.trim.unused import NeverCalled, TurnedOff
from ctxsim.errors import CtxsimError

LEAST_TOKENS = 25
"""Less is not worth a pointer. A rule that gets its scope, or a skill that is not used, may save any amount."""
MOST_IDEAS = 100
_MOST_ITEMS = 30_000
"""Each idea plays the start again. This bounds the items of all those starts together."""
_ANY_AMOUNT = ("scope-key", "stated-scope", "imported-rule", "unused-skill", "unused-server")


class Saving(NamedTuple):
    """An idea that works in simulation."""

    idea: Idea
    edit: SimulatedEdit
    risks: tuple[Risk, ...] = ()
    """Those that its reader must be told of. An idea with a more severe one is not offered."""


class Savings:
    """All that can be saved in one launch, the largest first."""

    def __init__(
        self, checked: CheckedLaunch, before: Original, never_called: Sequence[NeverCalled], progress: Progress | None
    ) -> None:
        self.before, start = before, Start(checked, before)
        self._edits: dict[tuple[str, ...], SimulatedEdit] = {}
        ideas = sorted(_with_unique_ids(list(_ideas(start, never_called)), before.root), key=lambda idea: -idea.tokens)
        most = min(MOST_IDEAS, 1 + _MOST_ITEMS // (len(before.conversation.latest.context) or 1))
        ideas, self.untried = ideas[:most], len(ideas[most:])
        self.full_listing = unused.full_listing(start)
        working: list[Saving] = []
        for done, idea in enumerate(ideas, 1):
            working += filter(None, [_tried(before, idea)])
            if progress:
                progress(done, len(ideas))
        self.found = sorted(self._harmless(working), key=lambda saving: (-saving.edit.saves, saving.idea.id))

    @cached_property
    def fitting(self) -> list[Saving]:
        """Those that can be applied together. Of two that clash, the larger is kept."""
        if self._risks(self.found) is not None:
            return self.found
        kept: list[Saving] = []
        for saving in self.found:
            if self._risks([*kept, saving]) is not None:
                kept.append(saving)
        return kept

    def together(self, savings: Sequence[Saving]) -> SimulatedEdit:
        """Return one edit for several savings. Raise `CtxsimError` if they do not fit together."""
        chosen = {saving.idea.id: saving.idea.plan for saving in savings}
        ids = tuple(sorted(chosen))
        if ids not in self._edits:
            self._edits[ids] = plans.simulated(self.before, [chosen[name] for name in ids])
        return self._edits[ids]

    def _harmless(self, savings: list[Saving]) -> list[Saving]:
        """Looking for risks is slow, and nearly always finds none. So all are tried at once, and then each half."""
        if (risks := self._risks(savings)) is not None:
            return [saving._replace(risks=_own(saving, risks)) for saving in savings]
        half = len(savings) // 2
        return [*self._harmless(savings[:half]), *self._harmless(savings[half:])] if half else []

    def _risks(self, savings: Sequence[Saving]) -> list[Risk] | None:
        """Return the risks that only need to be told, or None if the savings clash or do harm."""
        try:
            risks = self.together(savings).risks
        except CtxsimError:
            return None
        return risks if all(risk.kind == "other tool" for risk in risks) else None


def _ideas(start: Start, never_called: Sequence[NeverCalled]) -> Iterator[Idea]:
    """The finders that take whole files out come first, so that the others can leave those files alone."""
    of_files = (scopes.find, scopes.imported, pointers.find, indexes.of_rules, repeats.duplicates)
    for find in (*of_files, indexes.tables, repeats.footers, partial(unused.find, never_called=never_called)):
        for idea in find(start):
            start.leaving |= idea.plan.leaving
            yield idea


def _with_unique_ids(ideas: Sequence[Idea], root: str) -> Iterator[Idea]:
    counts = Counter(idea.id for idea in ideas)
    for idea in ideas:
        about = f"{paths.relative(min(idea.plan.leaving, default=idea.path), root)} {idea.kind}"
        is_unique = counts[idea.id] == 1 and idea.id != "all"
        yield idea if is_unique else idea._replace(id=f"{idea.id}-{crc32(about.encode(errors='replace')) % 65536:04x}")


def _tried(before: Original, idea: Idea) -> Saving | None:
    try:
        edit = plans.simulated(before, [idea.plan])
        saves = edit.saves
    except CtxsimError:
        return None
    was, now = (side.conversation.latest.context for side in (before, edit.after))
    kept = {item.path for item in now.instructions}
    gone = [item for item in was.instructions if item.path not in kept]
    # For example, a pattern of `claudeMdExcludes` may match the user's own rule of the same name.
    is_too_wide = any(idea.plan.leaving.isdisjoint((i.path, *(place.path for place in i.imported_by))) for i in gone)
    if is_too_wide or kept - {item.path for item in was.instructions}:
        return None
    if isinstance(idea.evidence, TurnedOff) and not idea.evidence.size_known:
        return Saving(idea, edit) if len(now) < len(was) else None
    return Saving(idea, edit) if saves >= (1 if idea.kind in _ANY_AMOUNT else LEAST_TOKENS) else None


def _own(saving: Saving, risks: Sequence[Risk]) -> tuple[Risk, ...]:
    changed = {rewrite.path for rewrite in saving.edit.rewrites}
    return tuple(risk for risk in risks if risk.path in changed)
