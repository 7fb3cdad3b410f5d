"""Whether files stand in an order, and whether that order can be relied on."""

from collections.abc import Sequence
from itertools import pairwise

from ctxsim import paths
from ctxsim.analysis.expectations.results import UncertainOrder, WrongOrder
from ctxsim.analysis.why.evidence import Evidence, is_brought_back
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Bash, Edit, Parallel, Read, Write
from ctxsim.engine.instructions import places
from ctxsim.engine.items import Item


def problem(evidence: Evidence, wanted: Sequence[Item]) -> UncertainOrder | WrongOrder | None:
    """Return what is wrong with the claim that the model sees these items in this order, if anything is."""
    for first, second in pairwise(wanted):
        pair = (first.path or "", second.path or "")
        if _times_are_equal(evidence, first, second):
            return UncertainOrder(pair, "modification_time")
        if _disk_decides(evidence, first, second):
            return UncertainOrder(pair, "disk")
        if _calls_race(evidence, first, second):
            return UncertainOrder(pair, "parallel_calls")
    position = evidence.context.items.index
    if all(position(first) < position(second) for first, second in pairwise(wanted)):
        return None
    return WrongOrder(tuple(item.path or "" for item in sorted(wanted, key=position)))


def _times_are_equal(evidence: Evidence, first: Item, second: Item) -> bool:
    """A compaction orders the files that it brings back by their modification times."""
    if not (is_brought_back(first) and is_brought_back(second)):
        return False
    records = [evidence.conversation.state.seen_files.get(item.path or "") for item in (first, second)]
    return len({record.time if record else None for record in records}) == 1


def _disk_decides(evidence: Evidence, first: Item, second: Item) -> bool:
    """Rules that one step takes from one folder come in the order of the disk, and so do their imports."""
    folder = first.decision.rules_folder if first.decision else None
    if folder is None or second.decision is None or second.decision.rules_folder != folder:
        return False
    if _rule_of(first) == _rule_of(second) or evidence.arrival(first) != evidence.arrival(second):
        return False
    # A nested folder's plain rules all come before its path rules.
    return (first.reason == Reason.PATH_GLOB_MATCH) == (second.reason == Reason.PATH_GLOB_MATCH)


def _calls_race(evidence: Evidence, first: Item, second: Item) -> bool:
    """The call that ends first loads its files first."""
    number = evidence.arrival(first)
    event = evidence.steps[number].event
    if not (isinstance(event, Parallel) and first.lazy and second.lazy and number == evidence.arrival(second)):
        return False
    rules = (_rule_of(first) or "", _rule_of(second) or "")
    if rules[0] == rules[1] or sum(isinstance(call, Read | Write | Edit | Bash) for call in event.calls) < 2:
        return False
    # Any call that loads a folder's own file has passed the folders above it.
    upper, lower = sorted(map(places.owner, rules), key=len)
    return not (first.reason == second.reason == Reason.NESTED_TRAVERSAL and paths.is_within(lower, upper))


def _rule_of(item: Item) -> str | None:
    return item.imported_by[0].path if item.imported_by else item.path
