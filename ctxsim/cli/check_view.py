"""Findings on a terminal: where, what happens and at what cost, and what to do."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ctxsim.analysis.checks.codes import SEVERITIES
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.wording import listed
from ctxsim.analysis.names import PathNames
from ctxsim.api.project import Project
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.wording import counted

_STYLES = {"error": "bold red", "warning": "yellow", "note": "cyan"}
_MOST_PLACES = 10


def lines(project: Project, found: Sequence[Finding], fixed: Sequence[Finding], since: str | None) -> Iterator[Line]:
    names = PathNames(project.folder, project.root, project._inputs.launch.home)
    for one in fixed:
        yield _heading(one, names, ("fixed", "green"))
        yield from paragraph(f"{one.fix.title}." if one.fix else "", indent=2)
        yield []
    for one in found:
        yield _heading(one, names, (one.severity, _STYLES[one.severity]))
        yield from paragraph(one.problem, indent=2)
        yield from paragraph(one.remedy, indent=2)
        if one.also:
            times = Counter(f"{names(other.path)}:{other.line}" for other in one.also)
            places = [place + f" ({count} times)" * (count > 1) for place, count in times.items()]
            yield from paragraph(f"Likewise at {listed(places, _MOST_PLACES)}.", "dim", indent=2)
        yield []
    yield from paragraph(_summary(project, found, since), "bold")
    if fixable := sum(each.fix is not None for one in found for each in one.each()):
        yield from paragraph(f"`ctxsim check --fix` fixes {fixable:,}; `--diff` shows how.")
    if project._inputs.launch.remark:
        yield from paragraph(project._inputs.launch.remark, "dim")


def _heading(finding: Finding, names: PathNames, label: tuple[str, str]) -> Line:
    return [(f"{names(finding.path)}:{finding.line}", "bold"), "  ", label, "  ", (finding.code, "dim")]


def _summary(project: Project, found: Sequence[Finding], since: str | None) -> str:
    counts = Counter(one.severity for one in found)
    total = listed([counted(counts[severity], severity) for severity in SEVERITIES if counts[severity]])
    new = f" since {since}" if since else ""
    return f"{total or 'No findings'}{new} (Claude Code {project.client}, tokens by {project.counter})."
