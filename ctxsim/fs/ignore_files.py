"""What `.gitignore` files leave out, for a tree that git cannot be asked about."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.fs.links import LinkedTree

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_WILDCARDS = 4
"""pathspec backtracks without end on a pattern with many more, so such a pattern ignores nothing."""


class IgnoreFiles:
    def __init__(self, fs: LinkedTree, root: str) -> None:
        self._fs, self._root = fs, root
        self._specs: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}

    def ignores(self, path: str) -> bool:
        return any(map(self._is_matched, paths.lineage(path)[len(paths.lineage(self._root)) :]))

    def files(self) -> Iterator[str]:
        pending = [self._root]
        while pending:
            folder = pending.pop()
            for name in self._fs.children(folder):
                path = paths.child(folder, name)
                entry = self._fs.entry(path)
                if entry is None or name == ".git" or self._is_matched(path):
                    continue
                if entry.kind == "folder":
                    pending.append(path)
                elif entry.kind != "other":
                    yield path

    def _is_matched(self, path: str) -> bool:
        entry = self._fs.entry(path)
        slash = "/" if entry and entry.kind == "folder" else ""
        for base, spec in self._specs_for(paths.parent(path)):
            verdict = spec.check_file(paths.relative(path, base) + slash).include
            if verdict is not None:
                return verdict
        return False

    def _specs_for(self, folder: str) -> list[tuple[str, "GitIgnoreSpec"]]:
        """Return the ignore files that apply in a folder, nearest first."""
        if folder not in self._specs:
            above = [] if folder == self._root else self._specs_for(paths.parent(folder))
            text = self._fs.text(paths.child(folder, ".gitignore"))
            self._specs[folder] = [(folder, _spec(text)), *above] if text else above
        return self._specs[folder]


def backtracks(line: str) -> bool:
    return not line.startswith("#") and len(re.findall(r"\*+", line)) > MAX_WILDCARDS


def _spec(text: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns = []
    for line in text.removeprefix("\ufeff").splitlines():
        if not backtracks(line):
            with suppress(ValueError, re.error):  # git skips an invalid pattern too
                patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns)
