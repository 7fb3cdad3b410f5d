"""The terminal's layout of a timeline report, for `show` and `run`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxsim.cli.output import Line, paragraph
from ctxsim.cli.rows import Table
from ctxsim.report import budget, rows
from ctxsim.report.rows import Row
from ctxsim.report.timeline import StepReport, TimelineReport, skipped_line, waiting_line, with_subagents


class TimelineView(NamedTuple):
    report: TimelineReport
    everything: bool = False
    splits: bool = False
    """Whether each step divides the window."""
    is_subagent: bool = False

    def lines(self, cost: budget.CostReport | None = None) -> Iterator[Line]:
        report = self.report
        yield from paragraph(report.summary, "bold")
        yield from paragraph(str(report.heading), "dim")
        sizes = (row.size.tokens for step in with_subagents(report.steps) for row in self._rows(step))
        table = Table(max(sizes, default=0))
        for step in report.steps:
            yield []
            yield from self._step(step, table, "At the subagent's start" if self.is_subagent else "At the start")
        yield from self._waiting(table)
        if cost:
            yield from ([], [(cost.title, "bold")])
            for label, figure in cost.figures:
                yield from table.total(label, figure, "")
            for note in cost.notes:
                yield from paragraph(note, "dim", table.indent + 2)
        if report.notes:
            yield []
        for note in report.notes:
            yield from paragraph(note, "yellow" if note == report.heading.warning else "dim")

    def _step(self, step: StepReport, table: Table, start_title: str) -> Iterator[Line]:
        is_start = step.event is None
        yield from table.heading(start_title) if is_start else paragraph(step.title, "bold", table.indent)
        for inner in step.subagent:
            yield from self._step(inner, table._replace(indent=table.indent + 4), "At its start")
            yield []
        for row in self._rows(step):
            yield from table.row(row, is_start=is_start)
        for failure in step.failures:
            yield from table.bullet(str(failure), "yellow")
        if self.everything:
            for skipped in step.skipped:
                yield from table.bullet(str(skipped), "yellow" if skipped.is_surprise else "dim")
        elif line := skipped_line(step):
            yield from table.bullet(line, "yellow")
        yield from self._totals(step, table)

    def _rows(self, step: StepReport) -> Sequence[Row]:
        return rows.unfolded(step.rows) if self.everything else step.rows

    def _totals(self, step: StepReport, table: Table) -> Iterator[Line]:
        yield from table.total(step.total_label, str(step.total))
        if self.splits:
            for label, figure in budget.parts(step.context.budget):
                yield from table.total(f"  {label}", figure, "dim")
            yield from table.total(*budget.share(step.context.budget))
            if step is self.report.steps[-1]:
                yield from table.total(*budget.compaction(step.context.budget), "dim")
        elif step is self.report.steps[-1] and not self.is_subagent:
            yield from table.total(*budget.whole(step.context.budget), "dim")
        if step.overflow:
            yield from paragraph(step.overflow, "bold red", table.indent + 2)

    def _waiting(self, table: Table) -> Iterator[Line]:
        groups = {"path rule": self.report.waiting_rules, "skill": self.report.waiting_skills}
        if not self.everything and any(groups.values()):
            yield []
        for noun, waiting in groups.items():
            if waiting and self.everything:
                yield from ([], [(f"{noun.capitalize()}s that wait for a file", "bold")])
                for one in waiting:
                    yield from table.pair(one.label, one.patterns, str(one.size or ""))
            elif waiting:
                yield from paragraph(waiting_line(noun, waiting))
