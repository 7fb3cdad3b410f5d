"""Patterns that match no file, or more than they seem to. One that merely has no match yet is no mistake."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.analysis.checks.wording import listed, quoted
from ctxsim.report.wording import counted
from ctxsim.text.patterns.pattern import Pattern

_WILD = re.compile(r"[*?\[\\]")
_PLACEHOLDER = re.compile(r"\{\{|\$\{|<[^<>/]+>|\$[A-Z_]{2}|(?<!\.)\{[^,{}/]+\}")
_ROUTE = re.compile(r"(?<!\\)\[+(?:\.\.\.)?[A-Za-z_]\w*\]+")
_MOST_PATTERNS = 200
"""Of one rule. Each suspect may cost a pass over the files."""


@dataclass(frozen=True)
class _Part:
    """One pattern as it is written, with all that its braces give."""

    checked: CheckedLaunch
    rule: CheckedFile
    base: str
    patterns: Sequence[Pattern]

    @property
    def written(self) -> str:
        return self.patterns[0].written

    def selects(self, written: str | None = None) -> bool:
        """Whether it matches a file, as it is or with its brackets or slashes spelled as in `written`."""
        patterns = self.patterns if written is None else [Pattern(written.removesuffix("/**"), written, 0)]
        return any(self.checked.index.selected(patterns, self.base))

    def finding(self, code: str, problem: str, remedy: str, right: str | None = None, **more: Any) -> Finding:
        raw, line, path = self.rule.source.raw, self.patterns[0].line, self.rule.path
        # In double quotes, YAML takes a backslash for an escape.
        doubled = '"' in prose.lines(raw)[line - 1]
        typed = self.written.replace("\\", "\\\\") if doubled else self.written
        columns = _columns(prose.lines(raw)[line - 1], typed)
        if right and columns:
            edit = TextEdit(line, columns[0], typed, right.replace("\\", "\\\\") if doubled else right)
            more["proposals"] = (Proposal(Fix(f"Write `{edit.new}`", (edit,)), lambda after: _has(after, path, right)),)
        return Finding(code, self.rule.real, line, problem, remedy, columns, subject=self.written, **more)


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    for rule in checked.wanted:
        if not rule.patterns or rule.base is None:
            continue
        written: dict[str, list[Pattern]] = {}
        for pattern in rule.patterns:
            if not pattern.text.startswith("!"):
                written.setdefault(pattern.written, []).append(pattern)
        parts = [_Part(checked, rule, rule.base, patterns) for patterns in written.values()]
        if not parts:
            problem = (
                f"A `!` pattern only takes files back, so this rule ({counted(rule.tokens, 'token')}) never loads."
            )
            remedy = "Put a pattern such as `**/*.ts` above it."
            yield Finding("pattern-never-matches", rule.real, rule.patterns[0].line, problem, remedy, None, rule.tokens)
        elif len(parts) <= _MOST_PATTERNS:
            yield from _of_rule(checked, rule, parts)


def _of_rule(checked: CheckedLaunch, rule: CheckedFile, parts: list[_Part]) -> Iterator[Finding]:
    flaws = {part.written: flaw for part in parts if (flaw := _flaw(part))}
    # The user's rules serve other projects too, and so do those above the repository.
    is_ours = rule.scope == "project" and paths.is_within(parts[0].base, checked.root)
    sound = [part for part in parts if part.written not in flaws and is_ours]
    lacks = {part.written: lack for part in sound if (lack := _lack(part))}
    matches = any(checked.index.selected(rule.patterns, parts[0].base))
    is_dead = len(flaws) + len(lacks) == len(parts) and not matches
    verdict = "does not load today" if lacks else "never loads"
    cost = f", so this rule ({counted(rule.tokens, 'token')}) {verdict}." if is_dead else "."
    about: dict[str, Any] = {"tokens": rule.tokens if is_dead else None}
    for part in parts:
        if part.written in flaws:
            why, remedy, right = flaws[part.written]
            problem = f"{quoted(part.written)} cannot match, because {why}{cost}"
            more = about | {"lowered": None if is_dead else "warning", "cause": None if right else f"{rule.real}:{why}"}
            yield part.finding("pattern-never-matches", problem, remedy, right, **more)
        elif part.written in lacks and (is_dead or (_names_one_file(part) and not part.selects())):
            problem = f"{quoted(part.written)} matches nothing, because there is no {lacks[part.written]}{cost}"
            remedy, right = _correction(part)
            more = about | {"lowered": None if is_dead else "note", "cause": None if right else rule.real}
            yield part.finding("pattern-matches-nothing", problem, remedy, right, **more)
    if sound and not (matches or is_dead or flaws) and _should_match(checked, sound):
        problem = f"No file matches {listed([quoted(part.written) for part in sound])}, so this rule "
        problem += f"({counted(rule.tokens, 'token')}) does not load today."
        remedy = "Correct it, unless such files are still to come."
        yield sound[0].finding("pattern-matches-nothing", problem, remedy, tokens=rule.tokens, lowered="note")
    yield from filter(None, map(_any_depth, sound))


def _flaw(part: _Part) -> tuple[str, str, str | None] | None:
    """Why it cannot match, the remedy, and perhaps the right pattern."""
    written = part.written
    if all(".." in pattern.text.split("/") for pattern in part.patterns):
        remedy = "Keep the rule in the `.claude/rules` of a folder that holds those files, and launch there."
        return "a rule sees only the files below the folder that holds its `.claude`", remedy, None
    if written.startswith("./"):
        rest = written[2:]
        right = rest if "/" in rest.removesuffix("/**").rstrip("/") else f"/{rest}"
        return "the client takes `./` literally", f"Write {quoted(right)}.", right
    if written.startswith(("~/", f"{part.base}/")) and not part.selects():
        return "patterns are not absolute paths", "Write it from the folder that the rule is for.", None
    if _PLACEHOLDER.search(written) and not part.selects():
        return "it holds a placeholder that nothing fills in", "Write the real path.", None
    escaped = _ROUTE.sub(lambda route: re.sub(r"[\[\]]", r"\\\g<0>", route[0]), written)
    if escaped != written and _names_a_route(part) and not part.selects():
        return "brackets stand for one character", f"Write {quoted(escaped)}.", escaped
    bare = re.sub(r"\\.", "", written)
    if (bare.count("[") != bare.count("]") or '"' in bare) and not part.selects():
        return "it holds a stray bracket or quote", "Write a list with each pattern in its own quotes.", None
    slashed = written.replace("\\", "/")
    if slashed != written and "/" not in written and not part.selects() and part.selects(slashed):
        return "a backslash does not separate folders", f"Write {quoted(slashed)}.", slashed
    return None


def _names_a_route(part: _Part) -> bool:
    """Whether some file or folder has those very brackets in its name."""
    routes = _ROUTE.findall(part.written)
    return any(all(route in path for route in routes) for path in part.checked.index.with_brackets)


def _lack(part: _Part) -> str | None:
    """The folder or file that it names and that is not there."""
    lacks = []
    for pattern in part.patterns:
        if not (lack := _lacking(part, pattern.text)):
            return None
        lacks.append(lack)
    return lacks[0]


def _lacking(part: _Part, text: str) -> str | None:
    checked, names = part.checked, text.strip("/").split("/")
    fixed = names[: next((index for index, name in enumerate(names) if _WILD.search(name)), len(names))]
    path = paths.join(part.base, "/".join(fixed))
    if not fixed or checked.fs.lstat(path) or checked.index.spelled(path):
        return None
    if "/" not in text.rstrip("/"):
        name = fixed[0].lower()
        namesakes = (*checked.index.folders_by_name.get(name, ()), *checked.index.files_by_name.get(name, ()))
        if any(paths.is_within(namesake, part.base) for namesake in namesakes):
            return None
    if checked.index.may_exist_elsewhere(path) or checked.index.may_exist_elsewhere(paths.child(path, "file")):
        return None
    is_folder = len(fixed) < len(names) or part.written.endswith(("/", "/**"))
    return f"{'folder ' * is_folder}{checked.names(path)}"


def _names_one_file(part: _Part) -> bool:
    return not _WILD.search(part.written) and "{" not in part.written and bool(paths.extension(part.written))


def _correction(part: _Part) -> tuple[str, str | None]:
    """A package's rule is often written from the top of the repository."""
    prefix = paths.relative(part.base, part.checked.root) + "/"
    right = part.written.removeprefix(prefix)
    right = right if "/" in right.removesuffix("/**") or right == "**" else f"/{right}"
    if part.written.startswith(prefix) and prefix != "/" and part.selects(right):
        return f"Patterns count from {part.checked.names(part.base)}: write {quoted(right)}.", right
    return "Correct the pattern, or remove it.", None


def _should_match(checked: CheckedLaunch, parts: list[_Part]) -> bool:
    """Whether the repository holds files of that kind, and git does not ignore the place."""
    extensions = {paths.extension(pattern.text) for part in parts for pattern in part.patterns}
    if extensions.isdisjoint(checked.index.extensions):
        return False
    return not any(checked.index.may_exist_elsewhere(paths.join(part.base, part.written.lstrip("/"))) for part in parts)


def _any_depth(part: _Part) -> Finding | None:
    checked, name = part.checked, part.patterns[0].text
    if part.written != f"{name}/**" or "/" in name or not checked.fs.is_folder(top := paths.join(part.base, name)):
        return None
    conditions, cut = part.rule.source.conditions, len(paths.child(part.base, ""))
    others = [
        folder
        for folder in checked.index.folders_by_name.get(name.lower(), ())
        if paths.is_within(folder, part.base) and not paths.is_within(folder, top)
        if conditions and conditions.match(checked.index.below(folder)[0][cut:]) == part.patterns[0]
    ]
    if not others:
        return None
    problem = f"{quoted(part.written)} matches a folder of that name at any depth, so this rule "
    problem += (
        f"({counted(part.rule.tokens, 'token')}) also loads in {listed([checked.names(path) for path in others])}."
    )
    remedy = f"Write {quoted(f'/{part.written}')} for the top one alone, or {quoted(f'**/{part.written}')} for all."
    return part.finding("pattern-any-depth", problem, remedy, tokens=part.rule.tokens)


def _columns(line: str, typed: str) -> tuple[int, int] | None:
    found = re.search(rf"""(?<![^\s"',\[]){re.escape(typed)}(?![^\s"',\]])""", line) if len(typed) < 1000 else None
    return found.span() if found else None


def _has(checked: CheckedLaunch, path: str, written: str) -> bool:
    rule = checked.instructions.get(path)
    return rule is not None and any(pattern.written == written for pattern in rule.patterns)
