"""Rules that load always when they were meant to wait, or not at all."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import index_files, prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch, SizedFile
from ctxsim.analysis.checks.import_sites import ImportSites
from ctxsim.analysis.checks.mistake import Attempt, Goal, Mistake, TextEdit, loading
from ctxsim.engine.decisions import Decision, Reason, other_file
from ctxsim.engine.instructions.places import owner
from ctxsim.text.patterns.pattern_set import conditions
from ctxsim.text.yaml import frontmatter

# Few set-ups need these, so `re` compiles each when it is first used.
_OTHER_KEYS = "globs?|applyTo|applies_?To|apply[-_]to|fileMatchPattern|file_?patterns?|paths?"
_SCOPING_KEY = rf"(?i)({_OTHER_KEYS}) *:"
_BARE_ITEM = r"""([ \t]*- +)([*{\[!&@`%][^"'#]*?) *(?: #.*)?"""
_LATE_BLOCK = r"\A\ufeff?(\s*+(?:(?:<!--.*?-->|#.*)\s*+)?)-{3,}+[ \t\r]*\n(?:[\w \t-].*\n){0,40}?paths *:"
_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")


FrontmatterFlaw = Literal["not at the top", "unquoted pattern", "not YAML", "not a key", "not a string"]


class BrokenFrontmatter(NamedTuple):
    rule: CheckedFile
    flaw: FrontmatterFlaw
    unquoted: str = ""


class UnknownKey(NamedTuple):
    rule: CheckedFile
    key: str
    patterns: tuple[str, ...] = ()
    """As they are written. Empty if the frontmatter is not valid YAML."""
    matching_files: int = 0
    is_shared: bool = False
    """Whether another tool reads the file, and so needs the key."""


class IndexAsRule(NamedTuple):
    rule: CheckedFile


class IgnoredPaths(NamedTuple):
    sized: SizedFile
    file: CheckedFile


class WrongExtension(NamedTuple):
    file: SizedFile
    right: str
    key: str | None
    """The key that stands for `paths` in it."""


class SkippedLink(NamedTuple):
    why: Literal["broken", "leaves the repository", "needs approval", "not at the start"]
    target: SizedFile
    """For a broken link, the path is as the link has it."""


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    sites = ImportSites(checked)
    for file in checked.wanted:
        if file.is_rule and not file.patterns:
            found = _unreadable(checked, file) or _unknown_key(checked, file) or _index_file(checked, file)
            yield from filter(None, [found])
    for file in checked.instructions.values():
        if not (file.is_rule or file.patterns or file.scope == "auto_memory"):
            yield from _paths_ignored(checked, sites, file)
    yield from _wrong_extensions(checked)
    yield from _skipped_links(checked)


def _waiting(path: str) -> Goal:
    return lambda checked: path in checked.instructions and bool(checked.instructions[path].patterns)


def _block(raw: str) -> list[tuple[int, str]]:
    """Return the numbered lines of what the author takes for frontmatter."""
    if frontmatter.split(raw)[0] is None:
        return []
    numbered = list(enumerate(prose.lines(raw), 1))[1:]
    end = next((index for index, (_, line) in enumerate(numbered) if line.startswith("---")), 0)
    return numbered[:end]


def _quoting(raw: str) -> tuple[TextEdit, ...]:
    items = ((number, re.fullmatch(_BARE_ITEM, line[:1000])) for number, line in _block(raw))
    return tuple(TextEdit(number, item.end(1), item[2], f"'{item[2]}'") for number, item in items if item)


def _renaming(raw: str) -> TextEdit | None:
    """Return the edit that turns another tool's key into `paths`."""
    matches = ((number, re.match(_SCOPING_KEY, line)) for number, line in _block(raw))
    keys = [TextEdit(number, 0, key[1], "paths") for number, key in matches if key]
    return keys[0] if keys and all(edit.old != "paths" for edit in keys) else None


def _unreadable(checked: CheckedLaunch, file: CheckedFile) -> Mistake | None:
    raw = file.source.raw
    parsed, edits = frontmatter.parse(raw, checked.client.yaml), _quoting(raw)
    line = next((number for number, text in _block(raw) if re.match(r"\s*paths *:", text)), None)
    if parsed.status == "none":
        if "paths" not in raw or not (late := re.match(_LATE_BLOCK, raw[:8000])):
            return None
        line, evidence = 1, BrokenFrontmatter(file, "not at the top")
        edits = (TextEdit(1, late.start(1), late[1], ""),) if late[1].isspace() else ()
    elif line is None or file.source.conditions:
        return None
    elif parsed.status == "broken" and edits:
        line, evidence = edits[0].line, BrokenFrontmatter(file, "unquoted pattern", edits[0].old)
    elif parsed.status == "broken":
        evidence = BrokenFrontmatter(file, "not YAML")
    elif "paths" not in parsed.values:
        evidence = BrokenFrontmatter(file, "not a key")
    elif isinstance(parsed.values["paths"], dict) or (edits and not edits[0].old.startswith("*")):
        evidence = BrokenFrontmatter(file, "not a string")
    else:
        return None
    attempts = (Attempt(_waiting(file.path), edits),) if edits else ()
    return Mistake("broken-frontmatter", file.real, line, evidence, file.tokens, attempts=attempts)


def _unknown_key(checked: CheckedLaunch, file: CheckedFile) -> Mistake | None:
    raw = file.source.raw
    if (rename := _renaming(raw)) is None:
        return None
    parsed = frontmatter.parse(raw, checked.client.yaml)
    if parsed.values.get("alwaysApply") is True:
        return None
    edits, evidence = (rename, *_quoting(raw)), UnknownKey(file, rename.old)
    if parsed.status != "broken":
        meant = conditions(parsed._replace(values={"paths": parsed.values.get(rename.old)}), checked.client.patterns)
        if meant is None or any(pattern.text in ("*", "**", "**/*") for pattern in meant.patterns):
            return None
        # A linked rule is known by its target's path, and its patterns count from where the link is.
        linked = (one.rules_folder for one in checked.decisions if one.path == file.path and one.rules_folder)
        place = file.path if "/.claude/rules/" in file.path else f"{next(linked, file.path)}/"
        base = owner(place) if file.scope == "project" else checked.setup.cwd
        reach = sum(1 for _ in checked.index.selected(meant.patterns, base))
        written = tuple(dict.fromkeys(pattern.written for pattern in meant.patterns))
        edits, evidence = (rename,), UnknownKey(file, rename.old, written, reach)
    evidence = evidence._replace(is_shared=checked.other_tools.name_of(file.real) is not None)
    columns, attempts = (0, len(rename.old)), (Attempt(_waiting(file.path), edits),)
    return Mistake("unknown-rule-key", file.real, rename.line, evidence, file.tokens, columns, attempts=attempts)


def _index_file(checked: CheckedLaunch, file: CheckedFile) -> Mistake | None:
    if "/rules/" not in file.path or not index_files.is_index(checked.fs, file.path, file.text):
        return None
    return Mistake("rule-index-file", file.real, 1, IndexAsRule(file), file.tokens)


def _paths_ignored(checked: CheckedLaunch, sites: ImportSites, file: CheckedFile) -> Iterator[Mistake]:
    if "paths" not in file.source.raw or paths.extension(file.path) != ".md" or not file.source.conditions:
        return
    evidence = IgnoredPaths(checked.sized(file.path), file)
    if file.imported_by:
        for site in sites.at(file.imported_by[-1], file.path)[:1]:
            yield site.mistake("paths-ignored", evidence, file.tokens)
    else:
        line = frontmatter.parse(file.source.raw, checked.client.yaml).lines["paths"]
        yield Mistake("paths-ignored", file.real, line, evidence, file.tokens)


def _wrong_extensions(checked: CheckedLaunch) -> Iterator[Mistake]:
    for decision in checked.decided(Reason.NOT_A_RULE):
        path = decision.path
        stem = path.removesuffix(".txt") if path.endswith(".md.txt") else path
        if paths.extension(stem) not in _MARKDOWN or not checked.wants(path) or checked.loads(path):
            continue
        right, raw = f"{stem.rpartition('.')[0]}.md", checked.fs.text(path) or ""
        if checked.fs.lstat(right) or paths.name(right).lower() in index_files.NAMES:
            continue
        key = _renaming(raw)
        attempts = (Attempt(loading(right), (), right), *([Attempt(_waiting(right), (key,), right)] if key else []))
        evidence = WrongExtension(checked.sized(path), right, key.old if key else None)
        yield Mistake("rule-extension", path, 1, evidence, checked.cost(path), attempts=attempts)


def _skipped_links(checked: CheckedLaunch) -> Iterator[Mistake]:
    waiting = [decision.path for decision in checked.decided(Reason.WAITING)]
    for decision in checked.decided(Reason.LINK_LEAVES_FOLDER, Reason.MISSING):
        path, entry = decision.path, checked.fs.lstat(decision.path)
        if decision.chain or entry is None or "/rules/" not in f"{path}/":
            continue
        if decision.reason is Reason.MISSING:
            evidence = _broken_link(checked, path, entry.target)
        else:
            evidence = _link_to_outside(checked, decision, waiting)
        if evidence:
            yield Mistake("rule-link-skipped", path, 1, evidence, checked.cost(path))


def _broken_link(checked: CheckedLaunch, link: str, written: str) -> SkippedLink | None:
    target = paths.join(paths.parent(link), written)
    if checked.index.may_exist_elsewhere(target):
        return None
    return SkippedLink("leaves the repository" if checked.is_unknown(target) else "broken", SizedFile(written, None))


def _link_to_outside(checked: CheckedLaunch, decision: Decision, waiting: list[str]) -> SkippedLink | None:
    link, target = decision.path, other_file(decision) or decision.path
    # The engine finds the user's own links again, as those of a project in a folder above.
    if paths.is_within(link, checked.setup.config_dir):
        return None
    if checked.decided_at_start(decision):
        return SkippedLink("needs approval", checked.sized(target))
    is_approved_folder = checked.setup.imports_approved and checked.fs.is_folder(link)
    has_path_rules = any(paths.is_within(rule, target) for rule in waiting)
    if checked.loads_at_start(link) or (is_approved_folder and not has_path_rules):
        return None
    return SkippedLink("not at the start", checked.sized(target))
