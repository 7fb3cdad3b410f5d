"""A cache for results of a file's text. In an editor each keystroke makes a text that never comes again."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, TypeVar, TypeVarTuple

Given = TypeVarTuple("Given")
T = TypeVar("T")


class _Generations(Generic[T]):
    def __init__(self) -> None:
        self.young: dict[Hashable, T] = {}
        self.old: dict[Hashable, T] = {}

    def age(self) -> None:
        self.young, self.old = {}, self.young


_ALL: list[_Generations[Any]] = []
_ABSENT: Any = object()


def text_cache(size: int) -> Callable[[Callable[[*Given], T]], Callable[[*Given], T]]:
    """Like `lru_cache`, with room for at least `size` results, except that `forget_unused` frees them sooner."""

    def decorate(function: Callable[[*Given], T]) -> Callable[[*Given], T]:
        kept = _Generations[T]()
        _ALL.append(kept)

        @wraps(function)
        def cached(*given: *Given) -> T:
            if (result := kept.young.get(given, _ABSENT)) is not _ABSENT:
                return result
            if (result := kept.old.pop(given, _ABSENT)) is _ABSENT:
                result = function(*given)
            if len(kept.young) >= size:
                kept.age()
            kept.young[given] = result
            return result

        return cached

    return decorate


def forget_unused() -> None:
    """Drop each result that has not been used since the last call."""
    for kept in _ALL:
        kept.age()
