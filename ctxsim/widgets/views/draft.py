"""What the edits of a draft would do."""

from ctxsim import paths
from ctxsim.analysis.diff.compare import compare
from ctxsim.analysis.diff.sides import Side
from ctxsim.analysis.map.survey import survey
from ctxsim.api.draft import Draft
from ctxsim.api.project import Project
from ctxsim.report.checks.finding import Finding
from ctxsim.report.html import charts, findings, markup
from ctxsim.report.html.markup import Markup, heading, joined, line, notes, page, picture, tag
from ctxsim.report.wording import counted
from ctxsim.widgets.views import diff
from ctxsim.widgets.views.view import COLOURS, LATER, method, some, stacked


class Baseline:
    """The project before any edit, worked out once."""

    def __init__(self, project: Project) -> None:
        self._project, self._side = project, _side(project)
        self._findings = _each(project)
        self.instruction_files = [path for path, _ in self._side.held if paths.is_absolute(path)]

    def start(self, draft: Draft) -> Markup:
        """The start alone, which is quick enough to follow each key."""
        bars = [
            _bar(label, stacked(context), project._inputs.config.budgets.start, context.at_least)
            for label, project in (("before", self._project), ("after", draft.project))
            for context in [project.start().context]
        ]
        title = heading("At the start", method(self._side.conversation.state.setup))
        return page(title, picture(charts.bars(bars, COLOURS), "Tokens at the start, before and after"))

    def result(self, draft: Draft) -> Markup:
        """All that takes a read of every file."""
        side, found = (_side(draft.project), _each(draft.project)) if draft.changes else (self._side, self._findings)
        bars = [
            _bar(label, {LATER: one.dearest_read}, project._inputs.config.budgets.read)
            for label, one, project in (("before", self._side, self._project), ("after", side, draft.project))
        ]
        shown = [one for key, one in found.items() if key not in self._findings or one.code.endswith("-budget")]
        gone = [one.code for key, one in self._findings.items() if key not in found]
        return page(
            heading("Added by the dearest read"),
            picture(charts.bars(bars, COLOURS), "Tokens that the dearest read adds, before and after"),
            diff.changes(compare(self._side, side), draft.names),
            findings.titled_list("Over budget, or newly found", shown, draft.names),
            notes([f"This clears {counted(len(gone), 'finding')}: {', '.join(dict.fromkeys(gone))}."] * bool(gone)),
            _patch(draft),
        )


def _side(project: Project) -> Side:
    return Side(project._inputs.conversation, survey(project._inputs.conversation))


def _each(project: Project) -> dict[object, Finding]:
    return {one.identity: one for finding in project.check() for one in finding.each()}


def _bar(label: str, parts: charts.Parts, budget: int | None, at_least: bool = False) -> charts.Bar:
    total = f"{'at least ' * at_least}{sum(parts.values()):,}" + (f" of {budget:,}" if budget is not None else "")
    return charts.Bar(label, parts, total, limit=budget)


def _patch(draft: Draft) -> Markup:
    patch, outside = draft.patch, draft.outside
    left_out = notes(
        [f"Outside the repository, and so not in the patch: {some(outside, draft.names, 5)}."] * bool(outside)
    )
    if not patch:
        return left_out
    address = markup.data_address("text/x-diff", patch)
    link = tag("a", "Download what-if.patch", href=address, download="what-if.patch", style=f"color:{charts.BLUE}")
    summary = tag(
        "summary", f"The patch of {counted(len(draft.changes) - len(outside), 'file')}", style="cursor:pointer"
    )
    return joined(tag("details", summary, markup.preformatted(patch)), line(link, ", for git apply"), left_out)
