"""Take a rule out of the start, without breaking anything that names it.

A rule that nothing else names moves out of the rules folder. Any other stays where it is, and `claudeMdExcludes`
skips it: documents, scripts and tests go on finding it there.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.trim.plans import NewSetting, Plan
from ctxsim.analysis.trim.start import RULES, Start
from ctxsim.engine.instructions.places import owner

_MOST_SEARCHED = 64_000_000
"""In bytes. In a larger repository, each rule is taken to be named somewhere."""
_LARGEST_TEXT = 1_000_000
_RELATIVE_LINK = r"\]\((?![a-z]+:|#|/)|\]: +(?![a-z]+:|#|/)|(?<![\w./])\.\.?/"


class Unloaded(NamedTuple):
    """Where a rule is once it no longer loads."""

    path: str
    settings: str | None = None
    """The file that excludes it. None if it has moved."""

    def plan(self, rule: str, root: str) -> Plan:
        if self.settings is None:
            return Plan(moved=((rule, self.path),), leaving=frozenset([rule]))
        setting = NewSetting(self.settings, "claudeMdExcludes", f"**/{paths.relative(rule, root)}")
        return Plan(settings=(setting,), leaving=frozenset([rule]))


def named_elsewhere(start: Start, known: Mapping[str, Sequence[str]]) -> set[str]:
    """Return the rules of `known` that the repository names in other places than it gives. A place is a real path."""
    fs, left, budget = start.before.fs, {rule: _pattern(start, rule) for rule in known}, _MOST_SEARCHED
    # Markdown comes first, since the search ends when every rule has been found.
    for path in sorted(start.checked.index.files if left else (), key=lambda path: not path.endswith(".md")):
        entry = fs.lstat(path)
        if not entry or entry.size > _LARGEST_TEXT:
            continue
        if (budget := budget - entry.size) < 0:
            return set(known)
        text = entry.target if entry.kind == "link" else fs.text(path) or ""
        for rule in [rule for rule in left if paths.name(rule) in text]:
            if len(re.findall(left[rule], text)) > known[rule].count(path):
                del left[rule]
        if not left:
            break
    return known.keys() - left.keys()


def _pattern(start: Start, rule: str) -> str:
    """A file name that other files have too counts only with its folder, or as the target of a link."""
    name = re.escape(paths.name(rule))
    if len(start.checked.index.files_by_name.get(paths.name(rule).lower(), ())) < 2:
        return name
    return rf"(?:{re.escape(paths.name(paths.parent(rule)))}/|\./|\]\(|@){name}"


def unloaded(start: Start, rule: CheckedFile, named: Collection[str]) -> Unloaded | None:
    """Return how to take `rule` out, or None if there is no safe way. `named` comes from `named_elsewhere`."""
    is_tied = rule.source.document.imports or re.search(_RELATIVE_LINK, rule.source.raw)
    is_free = not (rule.path in named or is_tied or start.before.other_tools.name_of(rule.real))
    place = start.free_place(owner(rule.path), rule.path.partition(RULES)[2]) if is_free else None
    return Unloaded(place) if place else excluded(start, rule)


def excluded(start: Start, rule: CheckedFile) -> Unloaded | None:
    cwd, root = start.checked.setup.cwd, start.before.root
    settings, ending = paths.join(cwd, ".claude/settings.json"), f"/{paths.relative(rule.path, root)}"
    namesakes = start.checked.index.files_by_name.get(paths.name(rule.path).lower(), ())
    # The pattern starts with `**/`, so it would also match a package's rule of the same name.
    is_ambiguous = any(path != rule.path and path.endswith(ending) for path in namesakes)
    if (
        is_ambiguous
        or _has_lazy_importer(start, rule)
        or owner(rule.path) != cwd
        or re.search(r"[*?\[\]{}()!+|\\]", ending)
    ):
        return None
    return None if start.before.is_private(start.before.fs.destination(settings)) else Unloaded(rule.path, settings)


def _has_lazy_importer(start: Start, rule: CheckedFile) -> bool:
    """An excluded file cannot be imported either."""
    lazy = (file for file in start.checked.instructions.values() if not file.at_start)
    imports = ((token.path, paths.parent(file.real)) for file in lazy for token in file.source.document.imports)
    return any(start.checked.launch.syntax.imported(path, folder) == rule.path for path, folder in imports)
