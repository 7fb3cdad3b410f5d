"""Many rules' patterns at once, for matching every file of a tree.

All patterns share one trie of segments. Each folder remembers the nodes that its path reaches, so a file costs a
few look-ups of its name, however many rules there are.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxsim.text.patterns.matching import Glob, is_below_base
from ctxsim.text.patterns.pattern_set import PatternSet
from ctxsim.text.patterns.segments import Segment, fold


class PatternIndex:
    """Which of `sets` match a path: the same answer as asking each `PatternSet.match`."""

    def __init__(self, sets: Sequence[PatternSet]) -> None:
        root = _Node()
        for owner, pattern_set in enumerate(sets):
            for order, pattern in enumerate(pattern_set.patterns):
                glob, node = Glob(pattern.text), root
                for segment in glob.segments:
                    node = node.child(segment)
                node.ends.append(_End(order, owner, glob.negated, glob.folders_only))
        self._top = _Folder(_with_skips([root]), ())
        self._folders: dict[str, _Folder] = {}
        self._alike: dict[tuple[tuple[_Node, ...], tuple[int, ...]], _Folder] = {}

    def matching(self, relative_path: str) -> Sequence[int]:
        """The indexes, in ascending order, of the sets that match a file, given by its path from their base."""
        if not is_below_base(relative_path):
            return ()
        cut = relative_path.rfind("/") + 1
        parent = relative_path[:cut]
        folder = self._folders.get(parent) or self._folder(parent)
        return folder.matching(fold(relative_path[cut:]))

    def _folder(self, path: str) -> _Folder:
        """`path` is empty or ends with a slash."""
        folder, walked = self._top, ""
        for name in path.split("/")[:-1]:
            walked += f"{name}/"
            if walked not in self._folders:
                inner = folder.enter(fold(name))
                self._folders[walked] = self._alike.setdefault((inner.nodes, inner.selected), inner)
            folder = self._folders[walked]
        return folder


class _End(NamedTuple):
    """A pattern that ends at a node: the `order`-th of the set `owner`."""

    order: int
    owner: int
    negated: bool
    folders_only: bool


_Edges = list[tuple[Segment, "_Node"]]


class _Node:
    """The patterns that have the same segments so far. Each next segment is filed under its longest literal part."""

    def __init__(self, *, spans_folders: bool = False) -> None:
        self.spans_folders = spans_folders
        self.after_any_folders: _Node | None = None
        self.ends: list[_End] = []
        self._children: dict[str, _Node] = {}
        self._by_name: dict[str, _Edges] = {}
        self._by_start: dict[int, dict[str, _Edges]] = {}
        self._by_end: dict[int, dict[str, _Edges]] = {}
        self._by_part: dict[str, _Edges] = {}

    def child(self, segment: Segment | None) -> _Node:
        if segment is None:
            if self.spans_folders:
                return self
            self.after_any_folders = self.after_any_folders or _Node(spans_folders=True)
            return self.after_any_folders
        if segment.text not in self._children:
            self._children[segment.text] = _Node()
            self._edges_like(segment.runs).append((segment, self._children[segment.text]))
        return self._children[segment.text]

    def _edges_like(self, runs: list[str]) -> _Edges:
        longest = max(runs, key=len)
        if len(runs) == 1:
            table = self._by_name
        elif longest and longest == runs[-1]:
            table = self._by_end.setdefault(len(longest), {})
        elif longest and longest == runs[0]:
            table = self._by_start.setdefault(len(longest), {})
        else:
            table = self._by_part
        return table.setdefault(longest, [])

    def step(self, name: str) -> list[_Node]:
        """The children whose segment matches `name`."""
        edges = [*self._by_name.get(name, ())]
        for size, table in self._by_end.items():
            edges += table.get(name[-size:], ())
        for size, table in self._by_start.items():
            edges += table.get(name[:size], ())
        for part, filed in self._by_part.items():
            if part in name:
                edges += filed
        return [child for segment, child in edges if segment.matches(name)] if edges else []


class _Folder:
    """The nodes that a folder's path reaches, and the sets that select the whole folder."""

    def __init__(self, nodes: tuple[_Node, ...], selected: tuple[int, ...]) -> None:
        self.nodes = nodes
        self.selected = selected
        self._answers: dict[tuple[_Node, ...], tuple[int, ...]] = {(): selected}

    def enter(self, name: str) -> _Folder:
        nodes = _with_skips([*self._step(name), *(node for node in self.nodes if node.spans_folders)])
        return _Folder(nodes, self._decide(end for node in nodes for end in node.ends))

    def matching(self, name: str) -> tuple[int, ...]:
        nodes = self._step(name)
        if nodes not in self._answers:
            self._answers[nodes] = self._decide(end for node in nodes for end in node.ends if not end.folders_only)
        return self._answers[nodes]

    def _step(self, name: str) -> tuple[_Node, ...]:
        reached: list[_Node] = []
        for node in self.nodes:
            reached += node.step(name)
        return tuple(reached)

    def _decide(self, ends: Iterable[_End]) -> tuple[int, ...]:
        """The last pattern of each set decides, but cannot take back what a folder selected."""
        negated = {end.owner: end.negated for end in sorted(ends)}
        added = {owner for owner in negated if not negated[owner]}
        return tuple(sorted(added.union(self.selected))) if added else self.selected


def _with_skips(nodes: list[_Node]) -> tuple[_Node, ...]:
    """`nodes`, and those after a `**` that stands for no folder."""
    return tuple(dict.fromkeys([*nodes, *(node.after_any_folders for node in nodes if node.after_any_folders)]))
