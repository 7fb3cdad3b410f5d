"""Cutting a case down to what a difference needs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
CaseFile = dict[str, Any]


def shrink(case: CaseFile, still_fails: Callable[[CaseFile], bool]) -> CaseFile:
    """Remove events, files, variables, options and lines from a case, as long as `still_fails` stays true."""
    while True:
        before = case
        for place in _places(case):
            case = _thinned(case, place, still_fails)
        if case == before:
            return case


def _places(case: CaseFile) -> Iterator[tuple[str | int, ...]]:
    """Yield the keys that lead to each collection. The coarse ones come first, since every trial costs a recording."""
    yield from (("events",), ("files",), ("args",), ("env",))
    for number in range(len(case.get("events", ()))):
        yield from (("events", number, "events"), ("events", number, "text"))
    yield from (("files", path) for path in case["files"])


def _thinned(case: CaseFile, place: Sequence[str | int], still_fails: Callable[[CaseFile], bool]) -> CaseFile:
    whole: Any = case
    try:
        for key in place:
            whole = whole[key]
    except LookupError:
        return case
    if isinstance(whole, dict) and len(place) > 1:  # a link or a folder
        return case
    parts, join = _parts(whole, is_args=place == ("args",))
    kept = _fewest(parts, lambda some: still_fails(_replaced(case, place, join(some))))
    thinned: CaseFile = _replaced(case, place, join(kept))
    return thinned


def _parts(whole: Any, *, is_args: bool) -> tuple[list[Any], Callable[[list[Any]], Any]]:
    """Return the pieces of a collection, and what puts some of them together again."""
    if isinstance(whole, str):
        return whole.splitlines(keepends=True), "".join
    if isinstance(whole, dict):
        return list(whole.items()), dict
    if not is_args:
        return whole, list
    starts = [index for index, word in enumerate(whole) if index == 0 or word.startswith("--")]
    options = [whole[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
    return options, lambda some: [word for option in some for word in option]


def _fewest(parts: list[T], is_enough: Callable[[list[T]], bool]) -> list[T]:
    """Drop runs of parts, from the end, halving their length down to one."""
    size = len(parts)
    while parts:
        size = (size + 1) // 2
        for start in reversed(range(0, len(parts), size)):
            if is_enough(fewer := parts[:start] + parts[start + size :]):
                parts = fewer
        if size == 1:
            break
    return parts


def _replaced(node: Any, place: Sequence[str | int], value: Any) -> Any:
    if not place:
        return value
    copy = node.copy()
    copy[place[0]] = _replaced(node[place[0]], place[1:], value)
    return copy
