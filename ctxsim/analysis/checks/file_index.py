"""The repository's files by name, for the checks that ask what is there. Each view is built when first needed."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from ctxsim import paths
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES
from ctxsim.fs.git_index import GitIndex
from ctxsim.fs.interface import FileSystem
from ctxsim.text.patterns.folding import fold
from ctxsim.text.patterns.matching import ParsedPattern
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_set import PatternSet

_MANIFESTS = tuple(
    f"/{name}"
    for name in """package.json deno.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle
    build.gradle.kts Gemfile composer.json mix.exs pubspec.yaml Package.swift""".split()  # noqa: SIM905
)
_END = min(map(len, _MANIFESTS))
_SAMPLES = {"fixtures", "__fixtures__", "testdata", "node_modules", "template", "templates", "vendor"}
_NOT_PACKAGES = {*_SAMPLES, "test", "tests"}


def has_instruction_name(path: str) -> bool:
    """Return whether a file has the name or the place of an instruction file."""
    return paths.name(path) in INSTRUCTION_NAMES or "/.claude/rules/" in f"{path}/"


def as_looked_for(path: str) -> str:
    """Return a path with the names that Claude Code looks for in its own letter case."""
    folder, _, name = re.sub(r"(?i)/\.claude(/rules)?(?=/)", lambda found: found[0].lower(), path).rpartition("/")
    return f"{folder}/{next((own for own in INSTRUCTION_NAMES if own.lower() == name.lower()), name)}"


class FileIndex:
    """Lists the files that git does not ignore, and finds them by name or by pattern."""

    def __init__(self, fs: FileSystem, root: str) -> None:
        self._fs, self._root = fs, root
        self._lowered: dict[str, dict[str, str]] = {}

    def over(self, fs: FileSystem) -> "FileIndex":
        """Return it for a file system with the same files, whose texts may differ."""
        moved = copy(self)
        moved._fs = fs  # noqa: SLF001
        return moved

    @cached_property
    def files(self) -> Sequence[str]:
        return self._fs.files(self._root)

    @cached_property
    def related(self) -> list[str]:
        """The few files whose path has `claude` or `agents.md` in it, in any letter case."""
        cut = len(self._root)
        is_neutral = "claude" not in self._root.lower() and "agents.md" not in self._root.lower()
        tails = self.files if is_neutral else [path[cut:] for path in self.files]
        lowered = zip(self.files, map(str.lower, tails), strict=True)
        return [path for path, lower in lowered if "claude" in lower or "agents.md" in lower]

    @cached_property
    def with_brackets(self) -> list[str]:
        return [path for path in self.files if "[" in path]

    @cached_property
    def with_manifest(self) -> list[str]:
        """The folders that look like a package that someone works in."""
        ends = {name[-_END:] for name in _MANIFESTS}  # far quicker to rule a path out by
        likely = [path for path in self.files if path[-_END:] in ends]
        folders = dict.fromkeys(paths.parent(path) for path in likely if path.endswith(_MANIFESTS))
        return [path for path in folders if _NOT_PACKAGES.isdisjoint(paths.relative(path, self._root).split("/"))]

    @cached_property
    def folders_by_name(self) -> Mapping[str, list[str]]:
        """By the name in lower case."""
        known, named = {self._root}, dict[str, list[str]]()
        for folder in dict.fromkeys(path[: path.rfind("/")] for path in self.files):
            while folder and folder not in known:
                known.add(folder)
                folder, _, name = folder.rpartition("/")
                named.setdefault(name.lower(), []).append(f"{folder}/{name}")
        return named

    @cached_property
    def files_by_name(self) -> Mapping[str, list[str]]:
        """By the name in lower case."""
        named: dict[str, list[str]] = {}
        for path in self.files:
            named.setdefault(path[path.rfind("/") + 1 :].lower(), []).append(path)
        return named

    @cached_property
    def extensions(self) -> set[str]:
        return {name[name.rfind(".") :] for name in self.files_by_name if "." in name}

    def is_sample(self, path: str) -> bool:
        """Return whether a file is among test data, templates or others' code, where nobody expects it to load."""
        return not _SAMPLES.isdisjoint(paths.relative(path, self._root).split("/")[:-1])

    def below(self, folder: str) -> Sequence[str]:
        start = paths.child(folder, "")
        return self.files[bisect_left(self.files, start) : bisect_left(self.files, f"{start[:-1]}0")]

    def selected(self, patterns: Sequence[Pattern], base: str) -> Iterator[str]:
        """Yield the files that a rule with these patterns would match. Only those with its fixed parts are tried."""
        conditions, inside, tried = PatternSet(tuple(patterns)), paths.child(base, ""), set[str]()
        folded, files = self._folded
        globs = (ParsedPattern(pattern.text) for pattern in patterns)
        for prefix, needle in dict.fromkeys((glob.prefix, glob.needle) for glob in globs if not glob.negated):
            start = fold(inside) + prefix
            for index in range(bisect_left(folded, start), bisect_left(folded, f"{start}\U0010ffff")):
                if needle in folded[index] and (path := files[index]) not in tried:
                    tried.add(path)
                    if path.startswith(inside) and conditions.match(path[len(inside) :]):
                        yield path

    def has_match(self, patterns: Sequence[Pattern], base: str) -> bool:
        """Return whether a rule with these patterns would match any file."""
        conditions, cut = PatternSet(tuple(patterns)), len(paths.child(base, ""))
        # Most rules match the first file that is tried, which saves folding the letter case of every path.
        guess = self._likely_match(patterns[0].text, base)
        if (guess and conditions.match(guess[cut:])) or any(self.selected(patterns, base)):
            return True
        return any(paths.is_within(path, base) and conditions.match(path[cut:]) for path in self._git.absent)

    def spelled(self, path: str) -> str | None:
        """Return what is at `path` if letter case does not count."""
        found = paths.ROOT
        for name in path.split("/")[1:]:
            if not self._fs.lstat(paths.child(found, name)):
                if found not in self._lowered:
                    self._lowered[found] = {other.lower(): other for other in reversed(self._fs.names(found))}
                name = self._lowered[found].get(name.lower(), "")
            if not name:
                return None
            found = paths.child(found, name)
        return found

    def may_exist_elsewhere(self, path: str) -> bool:
        """Return whether another clone may hold what this one lacks: git ignores it, or did not check it out here."""
        if not paths.is_within(path, self._root) or path == self._root:
            return False
        if self.is_not_checked_out(path):
            return True
        nearest = next(folder for folder in reversed([paths.ROOT, *paths.lineage(path)[:-1]]) if self._fs.real(folder))
        if self._fs.is_file(paths.child(self._root, ".gitmodules")) and self._is_submodule(nearest):
            return True
        # git refuses a question about a path behind a link, even a broken one.
        is_plain = self._behind_links(path) == path and self._fs.is_folder(nearest) and "\0" not in path
        return is_plain and self._fs.ignores(path, self._root)

    def is_not_checked_out(self, path: str) -> bool:
        """Return whether `path` is outside a sparse checkout, or behind a link that is checked out as text."""
        is_absent = bool(self._git.absent) and self._behind_links(path) in self._not_checked_out
        return is_absent or not self._git.text_links.isdisjoint(paths.lineage(path)[:-1])

    def is_untracked(self, path: str) -> bool:
        return path in self._git.untracked and not self._fs.lstat(path)

    @cached_property
    def _git(self) -> GitIndex:
        return self._fs.index(self._root)

    @cached_property
    def _not_checked_out(self) -> set[str]:
        """The files outside a sparse checkout, and the folders that are missing with them."""
        folders = {step for folder in set(map(paths.parent, self._git.absent)) for step in paths.lineage(folder)}
        return {*self._git.absent, *(folder for folder in folders if not self._fs.real(folder))}

    @cached_property
    def _folded(self) -> tuple[list[str], list[str]]:
        """Each path as patterns see it, sorted, and the paths in that order."""
        folded = list(map(fold, self.files))
        order = sorted(range(len(folded)), key=folded.__getitem__)
        return [folded[index] for index in order], [self.files[index] for index in order]

    def _likely_match(self, pattern: str, base: str) -> str | None:
        """Return the first file below `base` that starts and ends as the pattern does."""
        pieces = re.split(r"[*?\[\]\\]", pattern.lstrip("/"))
        start, end = paths.child(base, pieces[0]), pieces[-1] if len(pieces) > 1 else ""
        for index in range(bisect_left(self.files, start), bisect_left(self.files, f"{start}\U0010ffff")):
            if self.files[index].endswith(end):
                return self.files[index]
        return None

    def _behind_links(self, path: str) -> str:
        """Return `path` with the first link among its folders followed, even if that leads nowhere."""
        for folder in paths.lineage(path)[:-1]:
            if (entry := self._fs.lstat(folder)) and entry.kind == "link":
                return paths.join(paths.parent(folder), entry.target, paths.relative(path, folder))
        return path

    def _is_submodule(self, folder: str) -> bool:
        inside = [step for step in paths.lineage(folder) if len(step) > len(self._root)]
        return not self._fs.names(folder) or any(self._fs.lstat(paths.child(step, ".git")) for step in inside)
