"""Running the checks, and choosing and arranging what they find."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.checks import (
    budgets,
    files,
    import_costs,
    imports,
    launches,
    patterns,
    repeats,
    rules,
    settings,
    skills_and_hooks,
    texts,
)
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES, SEVERITIES
from ctxsim.analysis.checks.finding import Finding

Check = Callable[[CheckedLaunch], Iterator[Finding]]


def _memory(checked: CheckedLaunch) -> Iterator[Finding]:
    if checked.memory_folders:
        from ctxsim.analysis.checks import memory  # Its patterns are slow to compile.

        yield from memory.check(checked)


LOADING: tuple[Check, ...] = (
    imports.check,
    import_costs.check,
    rules.check,
    patterns.check,
    files.check,
    texts.check,
    settings.check,
)
"""The checks of whether text loads as it was meant to. A fix may not add to what they find."""
ALL: tuple[Check, ...] = (*LOADING, repeats.check, _memory, skills_and_hooks.check, launches.check, budgets.check)


def findings(checked: CheckedLaunch, checks: Iterable[Check] = ALL) -> list[Finding]:
    """The gravest first, and each at its own place. Those that the team ignores are left out."""
    found = {(one.identity, one.line, one.columns): one for check in checks for one in check(checked)}
    kept = (one for one in found.values() if checked.wants(one.path) and not _is_ignored(checked, one))
    return sorted(kept, key=lambda one: (SEVERITIES.index(one.severity), one.path, one.line, one.columns or ()))


def _is_ignored(checked: CheckedLaunch, finding: Finding) -> bool:
    relative = paths.relative(finding.path, checked.root)
    return any(ignored.covers(finding.code, relative) for ignored in checked.policy.ignored)


def new_since(before: CheckedLaunch, now: CheckedLaunch, found: Iterable[Finding]) -> Iterator[Finding]:
    """A finding stays old when its line or its whole file moves. An overrun is new again when it grows."""
    known, worst = Counter[Hashable](), dict[Hashable, int]()
    for old in findings(before):
        place = old.path if now.fs.lstat(old.path) else before.fs.read(old.path)
        known[old.code, old.subject, place] += 1
        worst[old.code, old.subject] = max(old.tokens or 0, worst.get((old.code, old.subject), 0))
    for finding in found:
        place = finding.path if before.fs.lstat(finding.path) else now.fs.read(finding.path)
        if CODES[finding.code].is_overrun:
            if (finding.tokens or 0) > worst.get((finding.code, finding.subject), -1):
                yield finding
        elif known[finding.code, finding.subject, place]:
            known[finding.code, finding.subject, place] -= 1
        elif not now.may_exist_elsewhere(finding.path):  # No revision holds what git ignores.
            yield finding


def grouped(found: Iterable[Finding]) -> list[Finding]:
    """One finding for many places with one cause."""
    groups: dict[Hashable, list[Finding]] = {}
    for number, finding in enumerate(found):
        key = number if finding.cause is None else (finding.code, finding.severity, finding.cause)
        groups.setdefault(key, []).append(finding)
    return [replace(first, also=tuple(rest)) if rest else first for first, *rest in groups.values()]
