"""Patterns that match no file, or more than they seem to. A pattern that only has no match yet is not a mistake."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_set import PatternSet

_WILD = r"[*?\[\\]"
_PLACEHOLDER = r"\{\{|\$\{|<[^<>/]+>|\$[A-Z_]{2}|(?<!\.)\{[^,{}/]+\}"
_ROUTE = r"(?<!\\)\[+(?:\.\.\.)?[A-Za-z_]\w*\]+"
_MOST_PATTERNS = 200
"""Of one rule. Each suspect may cost a pass over the files."""


PatternFlaw = Literal["parent", "dot slash", "absolute", "placeholder", "brackets", "stray mark", "backslash"]


class OnlyNegations(NamedTuple):
    rule: CheckedFile


class ImpossiblePattern(NamedTuple):
    written: str
    flaw: PatternFlaw
    right: str | None
    lost: Literal["never", "not today"] | None = None
    """When the rule loads, if no other pattern of it matches either."""
    tokens: int = 0


class MissingPlace(NamedTuple):
    """The pattern names a folder or file that does not exist."""

    written: str
    missing: str
    is_folder: bool
    base: str
    right: str | None = None
    lost_tokens: int | None = None
    """The size of the rule, if no other pattern of it matches either."""


class NoFileMatches(NamedTuple):
    written: tuple[str, ...]
    rule: CheckedFile


class OnlyItself(NamedTuple):
    written: tuple[str, ...]
    rule: CheckedFile


class AnyDepth(NamedTuple):
    written: str
    rule: CheckedFile
    deeper_folders: tuple[str, ...]


class _WrittenPattern(NamedTuple):
    """One pattern as it is written, with all that its braces give."""

    checked: CheckedLaunch
    rule: CheckedFile
    base: str
    patterns: Sequence[Pattern]

    @property
    def written(self) -> str:
        return self.patterns[0].written

    def selects(self, written: str | None = None) -> bool:
        """Return whether it matches a file, as it is or with its brackets or slashes spelled as in `written`."""
        patterns = self.patterns if written is None else [Pattern(written.removesuffix("/**"), written, 0)]
        return self.checked.index.has_match(patterns, self.base)

    def mistake(self, code: str, evidence: object, tokens: int | None, right: str | None = None) -> Mistake:
        raw, line, path = self.rule.source.raw, self.patterns[0].line, self.rule.path
        # In double quotes, YAML takes a backslash for an escape.
        doubled = '"' in prose.lines(raw)[line - 1]
        typed = self.written.replace("\\", "\\\\") if doubled else self.written
        columns = _columns(prose.lines(raw)[line - 1], typed)
        mistake = Mistake(code, self.rule.real, line, evidence, tokens, columns, subject=self.written)
        if not (right and columns):
            return mistake
        edit = TextEdit(line, columns[0], typed, right.replace("\\", "\\\\") if doubled else right)
        return mistake._replace(attempts=(Attempt(lambda after: _has(after, path, right), (edit,)),))


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    for rule in checked.wanted:
        if not rule.patterns or rule.base is None:
            continue
        written: dict[str, list[Pattern]] = {}
        for pattern in rule.patterns:
            if not pattern.text.startswith("!"):
                written.setdefault(pattern.written, []).append(pattern)
        parts = [_WrittenPattern(checked, rule, rule.base, patterns) for patterns in written.values()]
        if not parts:
            yield Mistake("pattern-never-matches", rule.real, rule.patterns[0].line, OnlyNegations(rule), rule.tokens)
        elif len(parts) <= _MOST_PATTERNS:
            yield from _of_rule(checked, rule, parts)


def _of_rule(checked: CheckedLaunch, rule: CheckedFile, parts: list[_WrittenPattern]) -> Iterator[Mistake]:
    flaws = {part.written: _flaw(part) for part in parts}
    # The user's rules serve other projects too, and so do those above the repository.
    is_ours = rule.scope == "project" and paths.is_within(parts[0].base, checked.root)
    sound = [part for part in parts if not flaws[part.written] and is_ours]
    missing = {part.written: _missing_place(part) for part in sound}
    is_flawed, is_missing = any(flaws.values()), any(missing.values())
    matches = checked.index.has_match(rule.patterns, parts[0].base)
    is_dead = not matches and all(flaws[part.written] or missing.get(part.written) for part in parts)
    tokens = rule.tokens if is_dead else None
    for part in parts:
        if flaw := flaws[part.written]:
            if is_dead:
                flaw = flaw._replace(lost="not today" if is_missing else "never", tokens=rule.tokens)
            cause = None if flaw.right else f"{rule.real}:{flaw.flaw}"
            mistake = part.mistake("pattern-never-matches", flaw, tokens, flaw.right)
            yield mistake._replace(lowered=None if is_dead else "warning", cause=cause)
        elif (place := missing.get(part.written)) and (is_dead or (_names_one_file(part) and not part.selects())):
            place = place._replace(right=_from_base(part), lost_tokens=tokens)
            mistake = part.mistake("pattern-matches-nothing", place, tokens, place.right)
            yield mistake._replace(lowered=None if is_dead else "note", cause=None if place.right else rule.real)
    if sound and not (matches or is_dead or is_flawed) and _should_match(checked, sound):
        evidence = NoFileMatches(tuple(part.written for part in sound), rule)
        yield sound[0].mistake("pattern-matches-nothing", evidence, rule.tokens)._replace(lowered="note")
    if matches and sound and _matches_only_itself(checked, rule, parts[0].base):
        only_itself = OnlyItself(tuple(part.written for part in parts), rule)
        # A rule for all Markdown only waits for such files, as one for any other language does.
        is_early = any(pattern.text.removeprefix("**/") == "*.md" for pattern in rule.patterns)
        mistake = sound[0].mistake("pattern-matches-nothing", only_itself, rule.tokens)
        yield mistake._replace(lowered="note" if is_early else None, explains=(rule.path,))
    yield from filter(None, map(_any_depth, sound))


def _matches_only_itself(checked: CheckedLaunch, rule: CheckedFile, base: str) -> bool:
    """Once the model has read a file, Claude Code does not load it as instructions."""
    conditions = rule.source.conditions
    names = [path for path in (rule.path, rule.real) if paths.is_within(path, base)]
    if not (conditions and any(conditions.match(paths.relative(path, base)) for path in names)):
        return False
    return all(checked.real(path) == rule.real for path in checked.index.selected(rule.patterns, base))


def _flaw(part: _WrittenPattern) -> ImpossiblePattern | None:
    """Return why the pattern cannot match, or None if it can."""
    written = part.written
    if all(".." in pattern.text.split("/") for pattern in part.patterns):
        return ImpossiblePattern(written, "parent", None)
    if written.startswith("./"):
        rest = written[2:]
        right = rest if "/" in rest.removesuffix("/**").rstrip("/") else f"/{rest}"
        return ImpossiblePattern(written, "dot slash", right)
    if written.startswith(("~/", f"{part.base}/")) and not part.selects():
        return ImpossiblePattern(written, "absolute", None)
    if re.search(_PLACEHOLDER, written) and not part.selects():
        return ImpossiblePattern(written, "placeholder", None)
    escaped = re.sub(_ROUTE, lambda route: re.sub(r"[\[\]]", r"\\\g<0>", route[0]), written)
    if escaped != written and _names_a_route(part) and not part.selects():
        return ImpossiblePattern(written, "brackets", escaped)
    bare = re.sub(r"\\.", "", written)
    if (bare.count("[") != bare.count("]") or '"' in bare) and not part.selects():
        return ImpossiblePattern(written, "stray mark", None)
    slashed = written.replace("\\", "/")
    if slashed != written and "/" not in written and not part.selects() and part.selects(slashed):
        return ImpossiblePattern(written, "backslash", slashed)
    return None


def _names_a_route(part: _WrittenPattern) -> bool:
    """Return whether some file or folder has the same brackets in its name."""
    routes = re.findall(_ROUTE, part.written)
    return any(all(route in path for route in routes) for path in part.checked.index.with_brackets)


def _missing_place(part: _WrittenPattern) -> MissingPlace | None:
    """Return the first folder or file that the pattern names, if none that its braces give exists."""
    places = []
    for pattern in part.patterns:
        if not (place := _missing_in(part, pattern.text)):
            return None
        places.append(place)
    return places[0]


def _missing_in(part: _WrittenPattern, text: str) -> MissingPlace | None:
    checked, names = part.checked, text.strip("/").split("/")
    fixed = names[: next((index for index, name in enumerate(names) if re.search(_WILD, name)), len(names))]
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
    return MissingPlace(part.written, path, is_folder, part.base)


def _names_one_file(part: _WrittenPattern) -> bool:
    return not re.search(_WILD, part.written) and "{" not in part.written and bool(paths.extension(part.written))


def _from_base(part: _WrittenPattern) -> str | None:
    """Return the right pattern for a package's rule that is written from the top of the repository."""
    prefix = paths.relative(part.base, part.checked.root) + "/"
    right = part.written.removeprefix(prefix)
    right = right if "/" in right.removesuffix("/**") or right == "**" else f"/{right}"
    return right if part.written.startswith(prefix) and prefix != "/" and part.selects(right) else None


def _should_match(checked: CheckedLaunch, parts: list[_WrittenPattern]) -> bool:
    """Return whether the repository holds files of that kind, and git does not ignore the place."""
    extensions = {paths.extension(pattern.text) for part in parts for pattern in part.patterns}
    if extensions.isdisjoint(checked.index.extensions):
        return False
    return not any(checked.index.may_exist_elsewhere(paths.join(part.base, part.written.lstrip("/"))) for part in parts)


def _any_depth(part: _WrittenPattern) -> Mistake | None:
    checked, name = part.checked, part.patterns[0].text
    if part.written != f"{name}/**" or "/" in name or not checked.fs.is_folder(top := paths.join(part.base, name)):
        return None
    named = checked.index.folders_by_name.get(name.lower(), ())
    deeper = [folder for folder in named if paths.is_within(folder, part.base) and not paths.is_within(folder, top)]
    conditions, cut = part.rule.source.conditions, len(paths.child(part.base, ""))
    if not (deeper and conditions):
        return None
    # Another pattern of the rule may match those folders too, and then the remedy would change nothing.
    top_only = Pattern(f"/{name}", f"/{part.written}", 0)
    anchored = PatternSet(tuple(top_only if each in part.patterns else each for each in part.rule.patterns))
    others = [
        folder
        for folder in deeper
        if any(conditions.match(path[cut:]) and not anchored.match(path[cut:]) for path in checked.index.below(folder))
    ]
    if not others:
        return None
    return part.mistake("pattern-any-depth", AnyDepth(part.written, part.rule, tuple(others)), part.rule.tokens)


def _columns(line: str, typed: str) -> tuple[int, int] | None:
    found = re.search(rf"""(?<![^\s"',\[]){re.escape(typed)}(?![^\s"',\]])""", line) if len(typed) < 1000 else None
    return found.span() if found else None


def _has(checked: CheckedLaunch, path: str, written: str) -> bool:
    rule = checked.instructions.get(path)
    return rule is not None and any(pattern.written == written for pattern in rule.patterns)
