"""Rules that say themselves which files they are about, and yet load in every conversation.

A scope is never guessed from the paths that a text happens to name: such a guess is usually wrong.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from ctxsim.analysis.checks import fixes
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.checks.subjects import rules
from ctxsim.analysis.edits import patches, rewriting
from ctxsim.analysis.trim import mentions
from ctxsim.analysis.trim.plans import Idea, Plan
from ctxsim.analysis.trim.start import RULES, Start, is_rule
from ctxsim.engine.instructions.places import owner
from ctxsim.errors import CtxsimError
from ctxsim.text.patterns.pattern_set import conditions
from ctxsim.text.yaml import frontmatter

_HEAD_LINES = 8
_STATEMENT = (
    r"(?i)[>*_ -]*(?:(?:these rules|this rule) )?(?:only )?(?:appl(?:y|ies) (?:only )?to|scope|paths?|globs?)[*_: ]+"
    r""
    r"(?:(?:(?!not |except |outside |but |used |called )[\w-]+ ){1,5}(?:in|under|matching) )?"
    r"((?:`[^`\s]+`(?:,|, and| and|, or| or)? ?)+)(?:files)?[*_. ]*"
)
"""A whole line that ends with its patterns. With more words after them, it may be only a part of the scope."""


class Scoped(NamedTuple):
    rule: CheckedFile
    key: str | None
    """The frontmatter's key that says so. None if a sentence does."""
    patterns: tuple[str, ...]
    matching_files: int


class ImportedPathRule(NamedTuple):
    rule: CheckedFile
    patterns: tuple[str, ...]
    matching_files: int


def find(start: Start) -> Iterator[Idea]:
    mistakes = {mistake.path: mistake for mistake in start.rule_mistakes if mistake.attempts}
    for rule in [file for file in start.staying() if file.is_rule]:
        saved, mistake = start.saved(rule), mistakes.get(rule.real)
        if mistake and isinstance(mistake.evidence, rules.UnknownKey | rules.BrokenFrontmatter):
            key = mistake.evidence.key if isinstance(mistake.evidence, rules.UnknownKey) else "paths"
            data = fixes.edited(patches.encoded(saved.text), mistake.attempts[0].edits)
            text = patches.decoded(data) if data else None
            if text and isinstance(mistake.evidence, rules.UnknownKey) and mistake.evidence.is_shared:
                text = _with_paths(start, rule, mistake.evidence.patterns)  # The other tool still needs its key.
            idea = _idea(start, rule, mistake.line, key, text) if text else None
        else:
            idea = _stated(start, rule) if is_rule(rule) else None
        if idea:
            yield idea


def imported(start: Start) -> Iterator[Idea]:
    """An import loads a path rule at once, whatever its `paths`."""
    by_target = cache(partial(mentions.by_target, start))
    for rule in [file for file in start.staying() if file.imported_by and RULES in file.path]:
        scope = rule.source.conditions
        if scope is None or not (
            reach := sum(1 for _ in start.checked.index.selected(scope.patterns, owner(rule.path)))
        ):
            continue
        sites = [naming for naming in by_target().get(rule.path, ()) if naming.site]
        splices = list(filter(None, (mentions.as_pointer(start, naming, rule.path) for naming in sites)))
        if sites and len(splices) == len(sites):
            evidence = ImportedPathRule(rule, tuple(dict.fromkeys(each.written for each in scope.patterns)), reach)
            plan, first = Plan(tuple(splices), leaving=frozenset([rule.path])), sites[0]
            yield Idea(
                start.id_of(rule.path), "imported-rule", first.holder.real, first.line, evidence, plan, rule.tokens
            )


def _stated(start: Start, rule: CheckedFile) -> Idea | None:
    head = enumerate(rule.text.split("\n", _HEAD_LINES)[:_HEAD_LINES])
    for row, line in head:
        if row and line.startswith("##"):  # What follows is about one section.
            break
        statement = re.fullmatch(_STATEMENT, line[:500].rstrip())
        written = re.findall("`([^`]+)`", statement[1]) if statement else []
        if written and all("*" in pattern or pattern.endswith("/") for pattern in written):
            text = _with_paths(start, rule, [re.sub("/$", "/**", pattern) for pattern in written])
            return _idea(start, rule, rule.source.document.source_lines[row], None, text) if text else None
    return None


def _with_paths(start: Start, rule: CheckedFile, patterns: Sequence[str]) -> str | None:
    raw = start.saved(rule).text
    try:
        return rewriting.as_saved(
            rewriting.with_paths(rewriting.as_typed(raw), patterns, start.checked.client.yaml), raw
        )
    except CtxsimError:
        return None


def _idea(start: Start, rule: CheckedFile, line: int, key: str | None, text: str) -> Idea | None:
    client = start.checked.client
    parsed = frontmatter.parse(text, client.yaml)
    scope = None if parsed.values.get("alwaysApply") is True else conditions(parsed, client.patterns)
    base = owner(rule.path) if is_rule(rule) else start.checked.setup.cwd
    if scope is None or not (reach := sum(1 for _ in start.checked.index.selected(scope.patterns, base))):
        return None
    evidence = Scoped(rule, key, tuple(dict.fromkeys(pattern.written for pattern in scope.patterns)), reach)
    plan = Plan((start.saved(rule).becoming(text),), leaving=frozenset([rule.path]))
    kind = "scope-key" if key else "stated-scope"
    return Idea(start.id_of(rule.path), kind, rule.real, line, evidence, plan, rule.tokens)
