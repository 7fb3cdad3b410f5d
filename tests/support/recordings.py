"""Recorded cases, and a simulation in the form that they have."""

import hashlib
import json
import re
from pathlib import Path

from ctxsim.api import scenarios
from ctxsim.formats import scenario as scenario_format

CASES = Path(__file__).parent.parent / "cases"
LONG_TEXT = 1500
MARK = re.compile(r"MARK_[A-Z0-9_]*[A-Z0-9]")


def load(name):
    return json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))


def names(group="*"):
    return sorted(f"{path.parent.name}/{path.stem}" for path in CASES.glob(f"{group}/*.json"))


def project_of(case, **options):
    scenario = scenario_format.of(case, "case")
    return scenarios.project_of(scenario, ".", {"mode": scenario.mode or "print"} | options)


def play(case, **options):
    return scenarios.play(scenario_format.of(case, "case"), project_of(case, **options))


def as_recorded(step):
    others = [item for item in step.context if item.kind != "instructions"]
    found = {
        "files": [_file(item) for item in step.context.instructions],
        "attached": [item.path for item in others if item.kind == "attachment"],
        "marks": sorted({mark for item in others for mark in MARK.findall(item.text or "")}),
    }
    found = {key: value for key, value in found.items() if value or key == "files"}
    return found if step.subagent is None else found | {"subagent": [as_recorded(inner) for inner in step.subagent]}


def _file(item):
    found = {"path": item.path} | ({} if item.lazy else {"scope": item.scope}) | ({"cut": True} if item.cut else {})
    text = item.text.strip()
    if len(text) <= LONG_TEXT:
        return found | {"text": text}
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return found | {"chars": len(text), "sha256": digest, "ends": text[-40:]}
