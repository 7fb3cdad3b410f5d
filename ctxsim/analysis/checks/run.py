"""Run the checks, and choose and arrange what they find."""

from collections.abc import Hashable, Iterable

from ctxsim import paths
from ctxsim.analysis.checks.all_checks import ALL, Check
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES, SEVERITIES
from ctxsim.analysis.checks.mistake import Mistake

_EFFECTS_OF_LINKS = ("agents-md-not-loaded", "invalid-settings", "malformed-definition", "other-tool-rule")


def mistakes(checked: CheckedLaunch, checks: Iterable[Check] = ALL) -> list[Mistake]:
    """Return each mistake once, the most severe first. Those that the team ignores are left out."""
    found = (mistake for check in checks for mistake in check(checked))
    unique = {(each.code, each.path, each.subject, each.line, each.columns): each for each in found}
    # What follows from a broken import, or from a link that is checked out as text, needs no finding of its own.
    links = [each for each in unique.values() if each.code == "link-as-text"]
    explained = {(code, path) for link in links for path in (link.path, *link.explains) for code in _EFFECTS_OF_LINKS}
    imports = (each for each in unique.values() if each.code.startswith("import-") and not _is_ignored(checked, each))
    explained |= {
        ("agents-md-not-loaded", path) for each in imports if each.severity == "error" for path in each.explains
    }
    own = (each for each in unique.values() if (each.code, each.path) not in explained)
    return sorted((each for each in own if checked.wants(each.path) and not _is_ignored(checked, each)), key=_rank)


def _rank(mistake: Mistake) -> tuple[int, bool, int, str, int, tuple[int, ...]]:
    by_cost = CODES[mistake.code].by_cost
    cost = -(mistake.tokens or 0) if by_cost else 0
    return SEVERITIES.index(mistake.severity), by_cost, cost, mistake.path, mistake.line, mistake.columns or ()


def _is_ignored(checked: CheckedLaunch, mistake: Mistake) -> bool:
    relative = paths.relative(mistake.path, checked.root)
    return any(ignored.covers(mistake.code, relative) for ignored in checked.policy.ignored)


def grouped(found: Iterable[Mistake]) -> list[list[Mistake]]:
    """Put the mistakes that have the same code, severity and cause together."""
    groups: dict[Hashable, list[Mistake]] = {}
    for number, mistake in enumerate(found):
        key = number if mistake.cause is None else (mistake.code, mistake.severity, mistake.cause)
        groups.setdefault(key, []).append(mistake)
    return list(groups.values())
