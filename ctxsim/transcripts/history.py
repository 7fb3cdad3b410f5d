"""Editing a conversation's history, and keeping a long one small."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ctxsim.engine.conversation import operations
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State

FOLDED = "earlier"
"""The reason of the one item that stands for all that has been folded."""
KEPT_ITEMS = 50
KEPT_TEXT = 20_000
"""Characters, of one item and of those that are kept together."""
_KEPT_SOURCES = 10
_FOLDABLE = ("prompt", "read", "write", "tool_result", "notice", "reminder")


def swapped(items: Iterable[Item], is_old: Callable[[Item], bool], new: Sequence[Item]) -> list[Item]:
    """Return `items` with `new` in the places of the old ones. Any that are left over follow the last of those."""
    result, waiting, end = list[Item](), list(reversed(new)), None
    for item in items:
        if not is_old(item):
            result.append(item)
            continue
        result += [waiting.pop()] if waiting else []
        end = len(result)
    at = len(result) if end is None else end
    return [*result[:at], *reversed(waiting), *result[at:]]


def shortened(item: Item) -> Item:
    """Drop a long text of the conversation itself, and keep its tokens."""
    return replace(item, text=None) if len(item.text or "") > KEPT_TEXT and _is_foldable(item) else item


def fold(state: State) -> None:
    """Replace all but the latest of the conversation's own items by one, so that a step's size has a bound."""
    _forget_sources(state)
    items = list(state.conversation.log)
    own = [index for index, item in enumerate(items) if item.kind != "instructions" and _is_foldable(item)]
    if len(own) <= 2 * KEPT_ITEMS and sum(len(items[index].text or "") for index in own) <= 2 * KEPT_TEXT:
        return
    room = KEPT_TEXT
    for _ in range(KEPT_ITEMS):
        room -= len(items[own[-1]].text or "")
        if room < 0:
            break
        own.pop()
    old, gone = [items[index] for index in own], set(own[1:])
    tokens, wrapping = sum(item.tokens for item in old), sum(item.wrapping for item in old)
    known = all(item.size_known for item in old)
    items[own[0]] = state.world.item(
        "tool_result", None, None, FOLDED, tokens=tokens, size_known=known, wrapping=wrapping
    )
    operations.replace_history(state, (item for index, item in enumerate(items) if index not in gone))


def _forget_sources(state: State) -> None:
    """The engine holds each known file's text and looks at it after every change. The log makes that needless."""
    if len(state.seen_files) > 2 * KEPT_ITEMS:
        sources = [path for path, record in state.seen_files.items() if not (record.item or path.endswith(".md"))]
        for path in sorted(sources, key=lambda path: state.seen_files[path].time)[:-_KEPT_SOURCES]:
            operations.forget_file(state, path)


def _is_foldable(item: Item) -> bool:
    if item.kind == "hook":
        return item.reason not in ("SessionStart", "SubagentStart")
    return item.kind in _FOLDABLE or (item.kind == "attachment" and item.reason == "mention")
