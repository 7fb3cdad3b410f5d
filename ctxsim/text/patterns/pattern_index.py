"""Many rules' patterns at once, for matching every file of a tree.

All patterns share one trie of segments. Each folder remembers the nodes that its path reaches, so a file costs a
few look-ups of its name, however many rules there are. Most names matter only by their extension, so the files of
a folder share their answers.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxsim.text.patterns.folding import fold
from ctxsim.text.patterns.matching import is_below_base, parse_pattern
from ctxsim.text.patterns.pattern_set import PatternSet
from ctxsim.text.patterns.segments import Segment


class PatternIndex:
    """Finds which of `sets` match a path. It gives the same answer as asking each `PatternSet.match`."""

    def __init__(self, sets: Sequence[PatternSet]) -> None:
        root, last_segments = _TrieNode(), []
        for owner, pattern_set in enumerate(sets):
            for order, pattern in enumerate(pattern_set.patterns):
                glob, node = parse_pattern(pattern.text), root
                for segment in glob.segments:
                    node = node.child(segment)
                node.ends.append(_PatternEnd(order, owner, glob.negated, glob.folders_only))
                last_segments.append(glob.segments[-1])
        self._name_keys = _NameKeys(filter(None, last_segments))
        self._top = _FolderState(_with_skips([root]), ())
        self._folders: dict[str, _FolderState] = {}
        self._alike: dict[tuple[tuple[_TrieNode, ...], tuple[int, ...]], _FolderState] = {}

    def matching(self, relative_path: str) -> tuple[int, ...]:
        """Return the indexes, in ascending order, of the sets that match a file, given by its path from their base."""
        cut = relative_path.rfind("/") + 1
        return self.matching_each(relative_path[:cut], [relative_path[cut:]])[0]

    def matching_each(self, folder: str, names: Sequence[str]) -> list[tuple[int, ...]]:
        """Like `matching`, for each of the files in one folder. `folder` is empty or ends with a slash."""
        if not is_below_base(folder or "."):
            return [()] * len(names)
        state = self._folders.get(folder) or self._folder(folder)
        keys = self._name_keys.of(names)
        answers = state.answers
        for key in keys:
            if key not in answers:
                answers[key] = state.matching(key)
        if not folder:
            return [answers[key] if is_below_base(name) else () for name, key in zip(names, keys, strict=True)]
        return [answers[key] for key in keys]

    def _folder(self, path: str) -> _FolderState:
        folder, walked = self._top, ""
        for name in path.split("/")[:-1]:
            walked += f"{name}/"
            if walked not in self._folders:
                inner = folder.enter(fold(name))
                self._folders[walked] = self._alike.setdefault((inner.nodes, inner.selected), inner)
            folder = self._folders[walked]
        return folder


class _NameKeys:
    """Lets one name stand for all file names that the last segments of the patterns cannot tell apart."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._names: set[str] = set()
        parts: set[str] = set()
        for segment in segments:
            if len(segment.runs) == 1:
                self._names.add(segment.runs[0])
            elif not _looks_only_at_extension(segment):
                parts.add(max(segment.runs, key=len))
        self._parts = re.compile("|".join(map(re.escape, parts))) if parts else None
        self._stand_ins: dict[str, str] = {}

    def of(self, names: Sequence[str]) -> list[str]:
        """Return a folded name for each of `names`: its own, or the first that was seen with the same extension."""
        special, parts, stand_ins = self._names, self._parts, self._stand_ins
        return [
            name
            if name in special or (parts and parts.search(name))
            else stand_ins.setdefault(name[name.rfind(".") :] if "." in name else "", name)
            for name in (fold("/".join(names)).split("/") if names else ())
        ]


def _looks_only_at_extension(segment: Segment) -> bool:
    """This is true of `*` and `*.ts`, but not of `*.d.ts`."""
    head, tail = segment.runs[0], segment.runs[-1]
    return segment.is_one_star and not head and (not tail or tail.rfind(".") == 0)


class _PatternEnd(NamedTuple):
    """A pattern that ends at a node: the `order`-th of the set `owner`."""

    order: int
    owner: int
    negated: bool
    folders_only: bool


_Edges = list[tuple[Segment, "_TrieNode"]]


class _TrieNode:
    """The patterns that have the same segments so far. Each next segment is filed under its longest literal part."""

    def __init__(self, *, spans_folders: bool = False) -> None:
        self.spans_folders = spans_folders
        self.after_any_folders: _TrieNode | None = None
        self.ends: list[_PatternEnd] = []
        self._children: dict[str, _TrieNode] = {}
        self._by_name: dict[str, _Edges] = {}
        self._by_start: dict[int, dict[str, _Edges]] = {}
        self._by_end: dict[int, dict[str, _Edges]] = {}
        self._by_part: dict[str, _Edges] = {}
        self._steps: dict[str, list[_TrieNode]] = {}

    def child(self, segment: Segment | None) -> _TrieNode:
        if segment is None:
            if self.spans_folders:
                return self
            self.after_any_folders = self.after_any_folders or _TrieNode(spans_folders=True)
            return self.after_any_folders
        if segment.text not in self._children:
            self._children[segment.text] = _TrieNode()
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

    def step(self, name: str) -> list[_TrieNode]:
        """Return the children whose segment matches `name`."""
        if name not in self._steps:
            self._steps[name] = self._find_children(name)
        return self._steps[name]

    def _find_children(self, name: str) -> list[_TrieNode]:
        edges = [*self._by_name.get(name, ())]
        for size, table in self._by_end.items():
            edges += table.get(name[-size:], ())
        for size, table in self._by_start.items():
            edges += table.get(name[:size], ())
        for part, filed in self._by_part.items():
            if part in name:
                edges += filed
        return [child for segment, child in edges if segment.matches(name)] if edges else []


class _FolderState:
    """The nodes that a folder's path reaches, and the sets that select the whole folder."""

    def __init__(self, nodes: tuple[_TrieNode, ...], selected: tuple[int, ...]) -> None:
        self.nodes = nodes
        self.selected = selected
        self.answers: dict[str, tuple[int, ...]] = {}
        """The sets that match a file here, by the name that stands for it."""

    def enter(self, name: str) -> _FolderState:
        nodes = _with_skips([*self._step(name), *(node for node in self.nodes if node.spans_folders)])
        return _FolderState(nodes, self._decide([end for node in nodes for end in node.ends]))

    def matching(self, name: str) -> tuple[int, ...]:
        nodes = self._step(name)
        return self._decide([end for node in nodes for end in node.ends if not end.folders_only])

    def _step(self, name: str) -> tuple[_TrieNode, ...]:
        reached: list[_TrieNode] = []
        for node in self.nodes:
            reached += node.step(name)
        return tuple(reached)

    def _decide(self, ends: list[_PatternEnd]) -> tuple[int, ...]:
        """The last pattern of each set decides, but cannot take back what a folder selected."""
        if not ends:
            return self.selected
        negated = {end.owner: end.negated for end in sorted(ends)}
        added = {owner for owner in negated if not negated[owner]}
        return tuple(sorted(added.union(self.selected))) if added else self.selected


def _with_skips(nodes: list[_TrieNode]) -> tuple[_TrieNode, ...]:
    """Return `nodes`, and those after a `**` that stands for no folder."""
    return tuple(dict.fromkeys([*nodes, *(node.after_any_folders for node in nodes if node.after_any_folders)]))
