"""The terminal view of `map`."""

from collections.abc import Iterator

from ctxsim.cli.figures import heading, row
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.map import GROUPS, REACH, SKILLS, START, UNLOADED_RULES, MapReport, ReachRow
from ctxsim.report.shortening import FirstRows

_ROWS = 5


def lines(report: MapReport, *, everything: bool, with_files: bool) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold")
    yield from paragraph(str(report.heading), "dim")
    if report.heading.warning:
        yield from paragraph(report.heading.warning, "yellow")
    yield from _totals(report)
    yield from _groups(report, everything=everything or with_files, with_files=with_files)
    yield from _reach(REACH, report.reach(None if everything else _ROWS))
    remarks = [(report.left_out, "dim")]
    if everything:
        yield from _reach(UNLOADED_RULES, report.unloaded_rules(None))
        yield from _reach(SKILLS, report.skills(None))
    else:
        remarks[:0] = [
            (report.unloaded_rules_line(), "yellow"),
            (report.untriggered_skills_line(), "yellow"),
            (report.skills_line(), ""),
        ]
    if shown := [line for text, style in remarks if text for line in paragraph(text, style)]:
        yield from ([], *shown)


def _totals(report: MapReport) -> Iterator[Line]:
    yield from heading(report.files, "tokens")
    yield from row(START, str(report.start))
    for kind in report.startup():
        yield from row(kind.label, str(kind.size), style="dim", margin="    ", faint=True)
    for read in report.reads():
        yield from row(read.label, f"+{read.size}")


def _groups(report: MapReport, *, everything: bool, with_files: bool) -> Iterator[Line]:
    groups = report.groups(None if everything else _ROWS, with_free=with_files)
    if groups.rows:
        yield from heading(GROUPS, "files", "tokens")
    for group in groups.rows:
        yield from row(group.label, len(group.files), str(group.size), style="cyan")
        if everything:
            for load in group.loads:
                yield from row(load.label, str(load.size), style="dim", margin="    + ", faint=True)
        else:
            yield from paragraph(group.loads_line, "dim", 4)
        if with_files:
            yield from (["    ", report.names(path)] for path in group.files)
    yield from _more(groups.more)
    if groups.rows and not with_files and (free := report.free_reads()):
        yield from paragraph(free, "dim", 2)


def _reach(title: str, reach: FirstRows[ReachRow]) -> Iterator[Line]:
    if reach.rows:
        yield from heading(title, "files", "tokens")
    for file in reach.rows:
        yield from row(file.label, file.files, str(file.size), style="" if file.files else "yellow")
        if file.patterns:
            yield from paragraph(file.patterns, "dim", 4)
    yield from _more(reach.more)


def _more(rest: str) -> Iterator[Line]:
    if rest:
        yield from paragraph(f"{rest}, which --all shows", "dim", 2)
