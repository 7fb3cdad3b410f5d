"""Cursor's and Copilot's rules that Claude Code does not get, or gets for other files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_set import conditions
from ctxsim.text.yaml import frontmatter

_RULES = (
    r"/(?:\.cursor/rules/.+\.mdc?|\.cursorrules|\.github/copilot-instructions\.md"
    r"|\.github/instructions/.+\.instructions\.md)\Z"
)
_SCOPE = r"(?m)^(?:globs|applyTo) *:(.*(?:\n[ \t]*- .*)*)"
_POINTER_LINES = 15


class OtherScope(NamedTuple):
    theirs: str
    twin: str
    only_theirs: int
    only_ours: int
    """Numbers of files."""


class UnsharedRules(NamedTuple):
    missing: tuple[str, ...]
    scoped_otherwise: tuple[OtherScope, ...]


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    root, cwd = checked.root, checked.setup.cwd
    ours = [file for file in checked.instructions.values() if paths.is_within(file.real, root)]
    folders = dict.fromkeys(paths.child(top, name) for top in (root, cwd) for name in (".cursor", ".github"))
    listed = (*(path for folder in folders for path in checked.index.below(folder)), paths.child(root, ".cursorrules"))
    theirs = [path for path in listed if ours and re.search(_RULES, path) and checked.source(path)]
    holders = {paragraph.text: file for file in ours for paragraph in paragraphs.split(file.text)} if theirs else {}
    missing, otherwise = list[str](), list[OtherScope]()
    for path in theirs:
        twin = _twin(checked, path, ours, holders)
        if twin is None and not _is_covered(checked, path, ours):
            missing.append(path)
        elif twin and twin.real == checked.real(path) and not twin.patterns:
            continue  # It is one file, and `unknown-rule-key` says what it lacks.
        elif twin and twin.is_rule and (difference := _other_scope(checked, path, twin)):
            otherwise.append(difference)
    evidence = UnsharedRules(tuple(missing), tuple(otherwise))
    for path in (*missing, *(each.theirs for each in otherwise)):
        yield Mistake("other-tool-rule", path, 1, evidence, checked.cost(path), cause="all")


def _stem(path: str) -> str:
    return re.sub(r"\A[0-9]+[-_]|\..*", "", paths.name(path).lower())


def _twin(
    checked: CheckedLaunch, path: str, ours: list[CheckedFile], holders: dict[str, CheckedFile]
) -> CheckedFile | None:
    """Return the file itself under another name, a rule of the same name, or the file that has most of its text."""
    same = (file for file in ours if file.real == checked.real(path))
    named = (file for file in ours if file.is_rule and _stem(file.path) == _stem(path))
    source = checked.source(path)
    own = [holders.get(paragraph.text) for paragraph in paragraphs.split(source.document.text if source else "")]
    shared = [file for file in own if file]
    copy = max(dict.fromkeys(shared), key=shared.count) if 2 * len(shared) > len(own) else None
    return next(same, None) or next(named, None) or copy


def _is_covered(checked: CheckedLaunch, path: str, ours: list[CheckedFile]) -> bool:
    """Return whether it only points to Claude Code's files, is a skill here, or is named by what loads."""
    body = frontmatter.split(checked.fs.text(path) or "")[1].strip()
    if body.count("\n") < _POINTER_LINES and re.search(r"CLAUDE\.md|AGENTS\.md|\.claude/", body):
        return True
    is_skill = any(skill.name == _stem(path) for skill in checked.catalog.skills)
    return is_skill or any(paths.name(path) in file.text for file in ours)


def _other_scope(checked: CheckedLaunch, path: str, twin: CheckedFile) -> OtherScope | None:
    """A rule without globs that does not always apply is left to the model or the user, so it has no scope."""
    block = "\n".join(prose.lines(frontmatter.split(checked.fs.text(path) or "")[0] or ""))
    written = re.search(_SCOPE, block)
    is_always = re.search(r"(?m)^alwaysApply *: *true", block) or not re.search(r"/(?:rules|instructions)/", path)
    globs = _globs(written[1]) if written and not is_always else ""
    if not (is_always or globs):
        return None
    meant = conditions(frontmatter.Frontmatter("none", {"paths": globs}), checked.client.patterns) if globs else None
    base = re.split(r"/\.(?:cursor|github)(?!.*/\.(?:cursor|github)/)", path)[0] or paths.ROOT
    theirs = _reach(checked, meant.patterns if meant else (), base)
    ours = _reach(checked, twin.patterns, twin.folder if twin.patterns or not twin.at_start else checked.root)
    return OtherScope(path, twin.path, len(theirs - ours), len(ours - theirs)) if theirs != ours else None


def _globs(value: str) -> str:
    """Cursor's frontmatter is seldom valid YAML, so the list is read as text. It comes back joined by commas."""
    items = re.sub(r"\n[ \t]*- ", ",", value).strip().removeprefix("[")
    return re.sub(r"""["']""", "", items.removesuffix("]") if value.strip().startswith("[") else items).strip(" ,")


def _reach(checked: CheckedLaunch, patterns: tuple[Pattern, ...], base: str) -> set[str]:
    return set(checked.index.selected(patterns, base) if patterns else checked.index.below(base))
