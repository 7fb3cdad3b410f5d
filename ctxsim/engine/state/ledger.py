"""A dict that is cheap to copy, so that an event costs the same however long the conversation is."""

from collections.abc import Iterator, MutableMapping
from enum import Enum
from typing import TypeVar

V = TypeVar("V")

_MOST_RECENT = 64


class _Mark(Enum):
    GONE = None


class Ledger(MutableMapping[str, V]):
    """Copies share the settled entries, which never change, and each has its own recent ones."""

    def __init__(self) -> None:
        self._settled: dict[str, V] = {}
        self._recent: dict[str, V | _Mark] = {}

    def copy(self) -> "Ledger[V]":
        if len(self._recent) > _MOST_RECENT:
            self._settle()
        twin: Ledger[V] = Ledger()
        twin._recent, twin._settled = dict(self._recent), self._settled
        return twin

    def __getitem__(self, key: str) -> V:
        value = self._recent[key] if key in self._recent else self._settled[key]
        if isinstance(value, _Mark):
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: V) -> None:
        if self._recent.get(key) is _Mark.GONE:
            self._settle()  # so that it comes last, as in a dict
        self._recent[key] = value

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self._recent[key] = _Mark.GONE

    def __iter__(self) -> Iterator[str]:
        return iter(self._settle())

    def __len__(self) -> int:
        return len(self._settle())

    def _settle(self) -> dict[str, V]:
        if self._recent:
            settled = dict(self._settled)
            for key, value in self._recent.items():
                if isinstance(value, _Mark):
                    settled.pop(key, None)
                else:
                    settled[key] = value
            self._settled, self._recent = settled, {}
        return self._settled
