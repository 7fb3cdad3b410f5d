"""Scenario files as tests."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from ctxsim.api import scenarios
from ctxsim.api.expecting import ISOLATED
from ctxsim.api.launch.options import Options
from ctxsim.api.values import CtxsimError
from ctxsim.pytest_plugin import defaults
from ctxsim.report.expectations import failure_messages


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
        options: Options = ISOLATED if scenario.files is None else {}
        options = options | defaults.client(self.config, scenario.client)
        folder = scenarios.default_folder(scenario, self.path, defaults.folder(self.config))
        project = scenarios.project_of(scenario, folder, options)
        if scenario.files is None and scenario.cwd_from is None:
            defaults.name_launch_folder(self, "call", project.folder)
        result = scenarios.run(scenario, project)
        return failure_messages(self.path.name, result.expectations)
