"""Which findings an edit raises, and which it clears."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from ctxsim.fs.interface import FileSystem
from ctxsim.report.checks.finding import Finding


class KnownFinding(NamedTuple):
    finding: Finding
    what: Hashable
    """What is wrong, apart from the file in which it is reported."""


def known_findings(found: Sequence[Finding], fs: FileSystem) -> list[KnownFinding]:
    return [KnownFinding(single, _what(single, fs)) for finding in found for single in finding.each()]


def _what(finding: Finding, fs: FileSystem) -> Hashable:
    if finding.code != "repeated-paragraph":
        return finding.identity
    # A repeat is reported against the copy that loads first, and an edit to the order of loading changes that.
    lines = (fs.text(finding.path) or "").split("\n")
    return finding.code, "".join(lines[finding.line - 1 : finding.line]).strip()


def unmatched(these: Sequence[KnownFinding], others: Sequence[KnownFinding]) -> list[KnownFinding]:
    """Return the findings that the other side lacks. One in the same file is matched first."""
    spare = Counter((each.what, each.finding.path) for each in others)
    left = [each for each in these if not _take(spare, (each.what, each.finding.path))]
    elsewhere = Counter(what for what, _ in spare.elements())
    return [each for each in left if not _take(elsewhere, each.what)]


def _take(counts: Counter[Any], key: Hashable) -> bool:
    if counts[key] <= 0:
        return False
    counts[key] -= 1
    return True
