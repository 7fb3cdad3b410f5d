"""What `replay --learn` measured and stored."""

from collections.abc import Iterator

from ctxsim.cli import figures
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.learning import LearningReport


def lines(report: LearningReport) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold")
    for title, rows in report.sections.items():
        yield from figures.heading(title, "tokens")
        for row in rows:
            yield from figures.row(row.label, row.size)
            if row.remark:
                yield from paragraph(row.remark, "dim", 4)
