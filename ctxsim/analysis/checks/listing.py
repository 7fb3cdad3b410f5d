"""The repository's files by name, for the checks that ask what is there. Each view is built when first needed."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ctxsim.fs import paths
from ctxsim.fs.interface import FileSystem
from ctxsim.text.patterns import Pattern, PatternSet

INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
_MANIFESTS = tuple(
    f"/{name}"
    for name in """package.json deno.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle
    build.gradle.kts Gemfile composer.json mix.exs pubspec.yaml Package.swift""".split()  # noqa: SIM905
)
_SAMPLES = {"fixtures", "__fixtures__", "testdata", "node_modules", "template", "templates", "vendor"}
_NOT_PACKAGES = {*_SAMPLES, "test", "tests"}
_QUICK_LOOK = 300


def owner(path: str) -> str:
    """The folder that a file gives instructions for: its own, or the one that holds its `.claude`."""
    folder = paths.parent(path)
    if paths.name(folder) == ".claude":
        return paths.parent(folder)
    return folder if (cut := path.rfind("/.claude/rules/")) < 0 else path[:cut] or paths.ROOT


def is_slot(path: str) -> bool:
    """Whether a file is named as those are that the client looks for."""
    return paths.name(path) in INSTRUCTION_NAMES or "/.claude/rules/" in f"{path}/"


class Listing:
    def __init__(self, fs: FileSystem, root: str) -> None:
        self._fs, self._root = fs, root

    @cached_property
    def files(self) -> Sequence[str]:
        return self._fs.files(self._root)

    @cached_property
    def related(self) -> list[str]:
        """The few files whose path has a word of the client's in it, in any letter case."""
        cut = len(self._root)
        return [path for path in self.files if "claude" in (low := path[cut:].lower()) or "agents.md" in low]

    @cached_property
    def with_manifest(self) -> list[str]:
        """The folders that look like a package that someone works in."""
        folders = dict.fromkeys(paths.parent(path) for path in self.files if path.endswith(_MANIFESTS))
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
        """Whether it lies among test data, templates or others' code, where nobody expects it to load."""
        return not _SAMPLES.isdisjoint(paths.relative(path, self._root).split("/")[:-1])

    def below(self, folder: str) -> Sequence[str]:
        start = paths.child(folder, "")
        return self.files[bisect_left(self.files, start) : bisect_left(self.files, f"{start[:-1]}0")]

    def selected(self, patterns: Sequence[Pattern], base: str) -> Iterator[str]:
        """The files that a rule with these patterns would match."""
        from ctxsim.text.pattern_index import PatternIndex

        index, cut = PatternIndex([PatternSet(tuple(patterns))]), len(paths.child(base, ""))
        return (path for path in self.below(base) if index.matching(path[cut:]))

    def matched(self, rules: Mapping[str, tuple[Sequence[Pattern], str]]) -> set[str]:
        """The keys of those patterns and bases that select a file. Most find one at once in the folder they name."""
        from ctxsim.text.pattern_index import PatternIndex

        found, left = set[str](), dict[str, list[str]]()
        for key, (patterns, base) in rules.items():
            folder = re.split(r"[*?\[\\]", f"{patterns[0].text}/")[0].rpartition("/")[0].lstrip("/")
            cut, conditions = len(paths.child(base, "")), PatternSet(tuple(patterns))
            if any(conditions.match(path[cut:]) for path in self.below(paths.join(base, folder))[:_QUICK_LOOK]):
                found.add(key)
            else:
                left.setdefault(base, []).append(key)
        for base, keys in left.items():
            index, cut = PatternIndex([PatternSet(tuple(rules[key][0])) for key in keys]), len(paths.child(base, ""))
            hits = set[int]()
            for path in self.below(base):
                hits.update(index.matching(path[cut:]))
                if len(hits) == len(keys):
                    break
            found.update(keys[number] for number in hits)
        return found

    def spelled(self, path: str) -> str | None:
        """What stands at `path` if letter case does not count."""
        found = paths.ROOT
        for name in path.split("/")[1:]:
            if not self._fs.lstat(paths.child(found, name)):
                name = next((other for other in self._fs.names(found) if other.lower() == name.lower()), "")
            if not name:
                return None
            found = paths.child(found, name)
        return found

    def may_exist_elsewhere(self, path: str) -> bool:
        """Whether another clone may hold what this one lacks: git ignores it, or it is in an empty submodule."""
        if not paths.is_within(path, self._root) or path == self._root:
            return False
        nearest = next(folder for folder in reversed([paths.ROOT, *paths.lineage(path)]) if self._fs.real(folder))
        if self._fs.is_file(paths.child(self._root, ".gitmodules")) and self._is_submodule(nearest):
            return True
        is_plain = self._fs.real(nearest) == nearest and self._fs.is_folder(nearest) and "\0" not in path
        return is_plain and self._fs.ignores(path, self._root)

    def _is_submodule(self, folder: str) -> bool:
        inside = [step for step in paths.lineage(folder) if len(step) > len(self._root)]
        return not self._fs.names(folder) or any(self._fs.lstat(paths.child(step, ".git")) for step in inside)
