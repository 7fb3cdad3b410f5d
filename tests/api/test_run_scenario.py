"""Scenarios through the Python API."""

import pytest

from ctxsim import CtxsimError
from ctxsim.api import scenarios
from ctxsim.api.launch.options import Options
from tests.support.trees import lay_out

FILES = {"CLAUDE.md": "Root.\n", "src/CLAUDE.md": "Nested.\n", "src/a.py": ""}
EVENTS = """\
- expect: {loaded: src/CLAUDE.md}
- read: src/a.py
- expect: {loaded: src/CLAUDE.md}
- subagent: Explore
  events: ["read:src/a.py", {expect: {exactly: src/CLAUDE.md}}]
"""


def test_each_expectation_has_its_step_and_moment(tmp_path):
    lay_out(tmp_path, FILES | {"s.yaml": EVENTS})
    result = scenarios.run_scenario(tmp_path / "s.yaml", tmp_path, project_only=True)
    assert [(found.step, found.moment, found.passed) for found in result.expectations] == [
        (0, "at the start", False),
        (1, "after step 1 (read:src/a.py)", True),
        (2, "in step 2 (subagent:Explore), after step 1 (read:src/a.py)", True),
    ]
    failed, passed, _ = result.expectations
    assert (result.passed, len(result.session.steps)) == (False, 3)
    assert (failed.claim, passed.explanation) == ("src/CLAUDE.md is loaded", "")
    assert "it waits for a read in src/" in failed.explanation


@pytest.mark.parametrize(("options", "passed"), [({}, False), ({"client": "2.1.358"}, True)])
def test_an_option_beats_the_scenarios_own(tmp_path, options, passed):
    lay_out(tmp_path, {"s.yaml": "client: 2.1.240\nfiles: {AGENTS.md: Hi.}\nexpect: {loaded: AGENTS.md}\n"})
    assert scenarios.run_scenario(tmp_path / "s.yaml", **options).passed is passed


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(CtxsimError, match="cannot be read: no such file"):
        scenarios.run_scenario(tmp_path / "s.yaml")


def test_the_docstring_names_every_option():
    assert [name for name in Options.__annotations__ if f"`{name}`" not in scenarios.run_scenario.__doc__] == []
