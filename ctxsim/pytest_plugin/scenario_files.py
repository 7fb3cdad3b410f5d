"""Scenario files as tests."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from ctxsim.api import expecting, scenarios
from ctxsim.api.options import Options
from ctxsim.errors import CtxsimError
from ctxsim.pytest_plugin import defaults
from ctxsim.pytest_plugin.simulation import told


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.name.partition(".")[0] or self.path.name)


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        try:
            failures = self._failures()
        except CtxsimError as error:
            failures = [str(error)]
        if failures:
            pytest.fail("\n\n".join(failures), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.path.name}"

    def _failures(self) -> list[str]:
        scenario = scenarios.load(self.path)
        # A scenario with files of its own has no machine around it to keep out.
        options: Options = defaults.ISOLATED if scenario.files is None else {}
        options = options | defaults.client(self.config, scenario.client)
        _, checked = expecting.play(scenario, scenarios.project_of(scenario, defaults.folder(self.config), options))
        if not checked:
            return [f"{self.path.name} has no `expect` entry, so it tests nothing."]
        return [told(one.outcome, f" {one.moment}") for one in checked if not one.outcome.passed]
