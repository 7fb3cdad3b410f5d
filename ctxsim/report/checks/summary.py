"""The whole answer of `check`: the counts first, and then each finding."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxsim.analysis.checks.codes import SEVERITIES
from ctxsim.analysis.names import PathNames
from ctxsim.report.wording import counted, listed

if TYPE_CHECKING:
    from ctxsim.report.checks.finding import Finding

__all__ = ["SEVERITIES", "CheckReport", "FindingEntry", "check_report", "counts", "entry"]

_MOST_PLACES = 10


class FindingEntry(NamedTuple):
    place: str
    label: str
    """The severity, or `fixed`."""
    code: str
    sentences: tuple[str, ...]
    other_places: str | None = None


class CheckReport(NamedTuple):
    summary: str
    how_to_fix: str | None
    entries: list[FindingEntry]


def check_report(
    found: Sequence["Finding"],
    fixed: Sequence["Finding"],
    names: PathNames,
    client: str,
    counter: str,
    since: str | None,
) -> CheckReport:
    answer = f"{counts(found)} since {since}" if since else counts(found)
    if fixed:
        answer = f"{answer} left, {len(fixed):,} fixed"
    fixable = sum(each.fix is not None for finding in found for each in finding.each())
    return CheckReport(
        f"{answer} (Claude Code {client}, tokens by {counter}).",
        f"`ctxsim check --fix` fixes {fixable:,}; `--diff` shows how." if fixable else None,
        [*(_fixed_entry(finding, names) for finding in fixed), *(entry(finding, names) for finding in found)],
    )


def counts(found: Sequence["Finding"]) -> str:
    """Return how many findings there are of each severity, as in `1 error and 2 notes`."""
    numbers = Counter(finding.severity for finding in found)
    return (
        listed([counted(numbers[severity], severity) for severity in SEVERITIES if numbers[severity]]) or "No findings"
    )


def entry(finding: "Finding", names: PathNames) -> FindingEntry:
    times = Counter(_place(other, names) for other in finding.also)
    places = [place if count == 1 else f"{place} ({count} times)" for place, count in times.items()]
    others = f"The same at {listed(places, _MOST_PLACES)}." if places else None
    sentences = tuple(filter(None, (finding.problem, finding.remedy, finding.fix_note)))
    return FindingEntry(_place(finding, names), finding.severity, finding.code, sentences, others)


def _fixed_entry(finding: "Finding", names: PathNames) -> FindingEntry:
    sentences = (finding.fix and f"{finding.fix.title}.", finding.fix_note)
    return FindingEntry(_place(finding, names), "fixed", finding.code, tuple(filter(None, sentences)))


def _place(finding: "Finding", names: PathNames) -> str:
    return f"{names(finding.path)}:{finding.line}"
