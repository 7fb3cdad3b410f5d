"""The terminal layout of `replay`, `replay --list` and `replay --all`."""

from collections.abc import Iterable, Iterator

from ctxsim.cli.figures import COLUMN, heading, row
from ctxsim.cli.output import Line, paragraph, width
from ctxsim.report.account import REQUEST_COLUMNS, AccountReport, RequestRow
from ctxsim.report.replay import ReplayStepReport, ReplaySummary
from ctxsim.report.transcript_lists import UNUSED_COLUMNS, TranscriptList, UsageReport
from ctxsim.report.wording import clipped

_SIGNS = {"added": "+", "kept": "=", "dropped": "-"}
_TOTAL_OF_REQUEST, _CAUSE_COLUMN = 10, 6
_TOTAL_COLUMN = len("  at least 100,000")


def summary(report: ReplaySummary) -> Iterator[Line]:
    yield from paragraph(report.title, "bold")
    billed, counts = report.account.headline, report.counts
    for sentence in (billed, counts) if report.account.split else (counts, billed):
        yield from paragraph(sentence, "bold")
    yield from paragraph(str(report.heading), "dim")
    if report.heading.warning:
        yield from paragraph(report.heading.warning, "yellow")
    yield from _account(report.account)
    if report.brief_edits:
        yield from heading(report.brief_edits_title)
    for line in report.brief_edits:
        yield from paragraph(line, "yellow", 2)
    if report.gaps:
        yield []
        yield from paragraph(" ".join(report.gaps), "yellow")


def details(report: ReplaySummary) -> Iterator[Line]:
    sections = (report.edits_title, report.edits, "yellow"), (report.differences_title, report.differences, "magenta")
    for title, topics, style in sections:
        if topics:
            yield from heading(title)
        for topic in topics:
            yield from paragraph(topic.title, style, 2)
            for line in topic.lines:
                yield from paragraph(line, indent=4)
    yield from heading("Notes")
    for note in report.notes:
        yield from paragraph(note, "dim", 2)


def requests(found: Iterable[RequestRow]) -> Iterator[Line]:
    def columns(figures: Iterable[str]) -> str:
        return "".join(figure.rjust(_CAUSE_COLUMN) for figure in figures)

    for index, request in enumerate(found):
        if not index:
            yield from (
                [],
                [("Request", "bold"), ("billed".rjust(_TOTAL_OF_REQUEST) + columns(REQUEST_COLUMNS), "dim")],
            )
        yield [f"{request.number:>7}{request.billed:>{_TOTAL_OF_REQUEST},}", (columns(request.figures), "dim")]
        if request.remark:
            yield from paragraph(request.remark, "yellow", 9)


def _account(report: AccountReport) -> Iterator[Line]:
    if report.split:
        yield from heading(report.split_title, *report.split_columns)
    for part in report.split:
        yield from row(*part, style="bold" if part is report.split[-1] else "")
    if report.largest:
        yield from heading(report.largest_title, "tokens")
    for label, tokens in report.largest:
        yield from row(label, tokens)
    if report.misses:
        yield from heading(report.misses_title)
    for sentence in report.misses:
        yield from paragraph(sentence, indent=2)


def timeline(steps: Iterable[ReplayStepReport]) -> Iterator[Line]:
    yield from heading("Timeline", "tokens", "in all".rjust(_TOTAL_COLUMN))
    for step in steps:
        yield from step_lines(step)


def listing(report: TranscriptList) -> Iterator[Line]:
    yield [(report.title, "bold")]
    for entry in report.rows:
        about = f"  {entry.client:<8}{entry.size:>10}  {entry.folder}".rstrip()
        yield [(entry.modified, "dim"), f"  {entry.session}", (about, "dim")]


def usage(report: UsageReport) -> Iterator[Line]:
    yield [(report.title, "bold")]
    for group in report.unused:
        yield from heading(group.title, *UNUSED_COLUMNS)
        for unused in group.rows:
            yield from row(*unused, style="bold" if unused is group.rows[-1] else "")
        for sentence in group.advice:
            yield from paragraph(sentence, "dim", 2)
    for title, files in report.groups.items():
        yield from heading(title, *report.columns)
        for file in files:
            yield from row(file.label, *file.figures, style="yellow" if file.is_warning else "")
    yield []
    for note in report.notes:
        yield from paragraph(note, "dim")


def step_lines(step: ReplayStepReport) -> Iterator[Line]:
    margin = " " * (4 * step.depth) + f"{step.number:>4}  "
    room = max(20, width() - len(margin) - COLUMN - _TOTAL_COLUMN - len(step.marks) - 1)
    title = clipped(step.title, room) if step.can_clip_title else step.title
    yield from row(title + step.marks, step.change, str(step.total).rjust(_TOTAL_COLUMN), margin=margin, faint=True)
    indent = " " * len(margin)
    for call in step.calls:
        yield [f"{indent}  ", clipped(call, max(20, width() - len(indent) - 2))]
    for change in step.rows:
        is_new_file = change.fate == "added" and change.kind == "instructions"
        style = "red" if change.fate == "dropped" else "green" if is_new_file else "dim"
        size = "" if change.fate == "dropped" else f" {change.size}"
        yield from row(change.label, size, " " * _TOTAL_COLUMN, margin=f"{indent}{_SIGNS[change.fate]} ", style=style)
    for sentence in step.missing_rules:
        yield from row(sentence, margin=f"{indent}! ", style="yellow")
    for sentence in step.differences:
        yield from row(sentence, margin=f"{indent}≠ ", style="magenta")
