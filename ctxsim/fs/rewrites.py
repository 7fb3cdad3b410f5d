"""What an edit does to each file. `writer` carries it out."""

from collections.abc import Iterable
from typing import NamedTuple


class Rewrite(NamedTuple):
    """All that an edit does to one regular file. The paths have no link in them."""

    path: str
    new_path: str
    old: bytes | None
    """None for a file that is created."""
    new: bytes | None
    """None for a file that is deleted."""

    @property
    def leaves(self) -> bool:
        """Whether nothing is left at `path`."""
        return self.new is None or self.new_path != self.path


def as_overlay(rewrites: Iterable[Rewrite]) -> dict[str, bytes | None]:
    return {path: data for each in rewrites for path, data in ((each.path, None), (each.new_path, each.new))}
