"""Whether files stand in an order, and whether that order can be relied on."""

from collections.abc import Sequence
from itertools import pairwise

from ctxsim import paths
from ctxsim.analysis.why.answer import printable
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.engine.decisions import Reason
from ctxsim.engine.instructions import places
from ctxsim.engine.instructions.loader import Loader
from ctxsim.engine.items import Item


def problem(inquiry: Inquiry, wanted: Sequence[Item]) -> str:
    """What is wrong with the claim that the model sees these items in this order, if anything is."""
    for first, second in pairwise(wanted):
        if doubt := _doubt(inquiry, first, second):
            pair = inquiry.listed((first.path, second.path))
            return printable(f"The order of {pair} is not certain: {doubt}.")
    position = inquiry.context.items.index
    if all(position(first) < position(second) for first, second in pairwise(wanted)):
        return ""
    actual = (inquiry.names(item.path or "") for item in sorted(wanted, key=position))
    return printable(f"The model sees them in this order: {', '.join(actual)}.")


def _doubt(inquiry: Inquiry, first: Item, second: Item) -> str | None:
    came_back = [item.reason == Reason.COMPACT and (item.lazy or item.kind == "attachment") for item in (first, second)]
    if all(came_back):
        known = [inquiry.conversation.state.seen_files.get(item.path or "") for item in (first, second)]
        is_tie = len({entry.time if entry else None for entry in known}) == 1
        return "a compaction orders files by modification time, and theirs are equal" if is_tie else None
    tops = [item.imported_by[0].path if item.imported_by else item.path or "" for item in (first, second)]
    if any(came_back) or tops[0] == tops[1] or _arrival(inquiry, first) != _arrival(inquiry, second):
        return None
    # A nested folder's plain rules all come before its path rules.
    if (first.reason == Reason.PATH_GLOB_MATCH) != (second.reason == Reason.PATH_GLOB_MATCH):
        return None
    if _share_a_rules_folder(inquiry, tops):
        return "the client takes the rules of one folder in the order of the disk, which differs between machines"
    return None


def _arrival(inquiry: Inquiry, item: Item) -> int:
    return max((number for number, step in enumerate(inquiry.steps) if item not in step.context.items), default=-1)


def _share_a_rules_folder(inquiry: Inquiry, rules: list[str]) -> bool:
    setup = inquiry.setup
    folders = {*paths.lineage(setup.cwd), *setup.added_folders, *paths.lineage(rules[0])}
    slots = [places.managed_slots(setup)[1], places.user_slots(setup)[1]]
    slots += (places.folder_slots(folder)[2] for folder in folders)
    for slot in slots:
        found = Loader(inquiry.world, [], setup.imports_approved).rules(slot.path, slot.scope)
        if {file.path for file in found if not file.imported_by} >= set(rules):
            return True
    return False
