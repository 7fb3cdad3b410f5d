"""The table of `show --sections`."""

from collections.abc import Iterator

from ctxsim.cli import figures
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.moving.sections import HOW_TO_MOVE, SectionsReport


def lines(report: SectionsReport) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold")
    yield from paragraph(str(report.heading), "dim")
    if report.heading.warning:
        yield from paragraph(report.heading.warning, "yellow")
    rows = [row for file in report.files for row in file.rows]
    has_imports, digits = any(row.imported_tokens for row in rows), len(str(max((row.line for row in rows), default=0)))
    if report.files:
        yield from figures.heading("File, line and heading", "tokens", *["imported"] * has_imports, "share")
    for file in report.files:
        yield from figures.row(file.name, file.tokens, *[""] * has_imports, "", style="bold", margin="")
        for row in file.rows:
            margin, imported = f"  {row.line:>{digits}}  {'  ' * row.depth}", [row.imported_tokens or ""] * has_imports
            yield from figures.row(row.title, row.tokens, *imported, row.share, margin=margin)
    if rows:
        yield []
        yield from paragraph(HOW_TO_MOVE, "dim")
