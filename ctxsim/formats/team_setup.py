"""The JSON of `init` and `test`."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict

from ctxsim.formats.timeline import expectation_json
from ctxsim.formats.timeline_shapes import ExpectationJson
from ctxsim.report.expectations import Expectation


class TeamDocumentJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated, unless a scenario names its own."""
    model: str
    counter: str


class InitJson(TeamDocumentJson):
    written: list[str]
    kept: list[str]
    """The configuration and the scenarios that were there already."""
    startup_tokens: int
    read_tokens: int
    """What the most expensive read adds."""
    budgets: dict[str, int]
    """Those of the new ctxsim.toml."""
    pre_commit: str
    workflow: str


class TestedScenarioJson(TypedDict):
    path: str
    passed: bool
    """False also for a scenario that expects nothing."""
    expectations: list[ExpectationJson]


class TestRunJson(TeamDocumentJson):
    scenarios: list[TestedScenarioJson]


def scenario_json(path: str, expectations: Sequence[Expectation]) -> TestedScenarioJson:
    passed = bool(expectations) and all(one.passed for one in expectations)
    return {"path": path, "passed": passed, "expectations": list(map(expectation_json, expectations))}
