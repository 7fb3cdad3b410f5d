"""The pytest plugin: the `ctxsim` fixture (`simulation`, `snapshots`), and scenario files as tests (`scenario_files`).

The claims are checked by `api.expecting` and `api.scenarios`; the plugin only turns a failed one into a failed test.
Every suite on the machine loads this module, so it imports the rest only when that is used.
"""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ctxsim.api.project import Project
    from ctxsim.pytest_plugin.simulation import Simulation

_IS_TOO_OLD = int(pytest.__version__.partition(".")[0]) < 7
_SCENARIOS = ["*.ctxsim.yaml", "*.ctxsim.yml", "*.ctxsim.json"]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ctxsim", "what Claude Code loads into context")
    group.addoption("--ctxsim-update", action="store_true", help="write the snapshots instead of comparing with them")
    group.addoption("--ctxsim-client", metavar="VERSION", help="the version of Claude Code to simulate")
    parser.addini("ctxsim_client", "the version of Claude Code to simulate (default: the newest recorded)")
    parser.addini("ctxsim_folder", "where Claude Code is launched, from the rootdir", default=".")
    parser.addini("ctxsim_scenarios", "name patterns of the scenario files to collect", "args", _SCENARIOS)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not any(fnmatch(file_path.name, pattern) for pattern in parent.config.getini("ctxsim_scenarios")):
        return None
    from ctxsim.pytest_plugin.scenario_files import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


if _IS_TOO_OLD:
    del pytest_collect_file  # That pytest has no `file_path`, and would stop every suite over this hook.


@pytest.fixture(scope="session")
def ctxsim_project(pytestconfig: pytest.Config) -> Project:
    """The repository as every clone has it. Override this fixture to test another Project."""
    if _IS_TOO_OLD:
        pytest.fail(f"ctxsim's fixtures need pytest 7 or newer, and this is {pytest.__version__}.", pytrace=False)
    from ctxsim.api.expecting import ISOLATED
    from ctxsim.api.project import Project
    from ctxsim.pytest_plugin import defaults

    return Project(defaults.folder(pytestconfig), **ISOLATED | defaults.client(pytestconfig))


@pytest.fixture
def ctxsim(ctxsim_project: Project, request: pytest.FixtureRequest) -> Simulation:
    """A Claude Code conversation at its start, with `apply` to play events and `assert_...` methods."""
    from ctxsim.api.expecting import ContextUnderTest
    from ctxsim.pytest_plugin import defaults
    from ctxsim.pytest_plugin.simulation import Simulation
    from ctxsim.pytest_plugin.snapshots import Snapshots

    defaults.name_launch_folder(request.node, "setup", ctxsim_project.folder)
    return Simulation(ctxsim_project, ContextUnderTest(ctxsim_project.start()), Snapshots(request))
