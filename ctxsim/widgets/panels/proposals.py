"""The control with which the what-if editor offers the proposals of `trim`."""

from typing import Any

import ipywidgets

from ctxsim.api.changing.trimming import ALL, Proposals
from ctxsim.api.project import Project
from ctxsim.report.html.trim import detail
from ctxsim.report.trim.summary import ProposalRow
from ctxsim.widgets.panels.controls import control, row


class ProposalPicker:
    """`box.value` is the id that is chosen. The picker is hidden while there is nothing to propose."""

    def __init__(self) -> None:
        self.box, self._detail = control(ipywidgets.Dropdown, "Proposal"), ipywidgets.HTML()
        self._latest: tuple[Project, Proposals] | None = None
        self._rows: dict[str, ProposalRow] = {}
        self._whole = ipywidgets.VBox(layout={"display": "none"})

    def laid_out(self, button: Any) -> list[Any]:
        self._whole.children = [row(self.box, button), self._detail]
        return [self._whole]

    def of(self, project: Project) -> Proposals:
        if self._latest is None or self._latest[0] is not project:
            self._latest = project, project.trim()
        return self._latest[1]

    def offer(self, project: Project) -> None:
        proposals, chosen = self.of(project), self.box.value
        self._rows = {each.id: each for each in proposals.report().rows}
        options = [(f"{each.id}: {each.saves}, {each.effect}", each.id) for each in self._rows.values()]
        if len(options) > 1:
            options.append((f"all together: {proposals.choose().saves:,} tokens", ALL))
        self.box.options = options
        self.box.value = chosen if chosen in self._rows else next(iter(self._rows), None)
        self._whole.layout.display = None if options else "none"
        self.describe()

    def describe(self) -> None:
        chosen = self._rows.get(self.box.value)
        self._detail.value = detail(chosen) if chosen else ""
