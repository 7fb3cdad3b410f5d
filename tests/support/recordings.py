"""Recorded cases, and a simulation in the form that they have."""

import json
from pathlib import Path

from ctxsim.api import scenarios
from ctxsim.live.recorded_steps import all_as_recorded
from ctxsim.scenarios import scenario as scenario_format

CASES = Path(__file__).parent.parent / "cases"


def load(name):
    return json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))


def names(group="*"):
    return sorted(f"{path.parent.name}/{path.stem}" for path in CASES.glob(f"{group}/*.json"))


def project_of(case, **options):
    scenario = scenario_format.of(case, "case")
    return scenarios.project_of(scenario, ".", {"mode": scenario.mode or "print"} | options)


def play(case, **options):
    return scenarios.play(scenario_format.of(case, "case"), project_of(case, **options))


def simulated(case, **options):
    return all_as_recorded(play(case, **options).steps, any_order=case.get("any_order", False))
