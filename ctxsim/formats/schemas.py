"""The published JSON Schemas. `python -m ctxsim.formats.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel, ConfigDict, TypeAdapter, with_config

from ctxsim.formats.answers import MatchesJson, WhyJson
from ctxsim.formats.cost_map import MapJson
from ctxsim.formats.diff import DiffJson
from ctxsim.formats.findings import ExplanationJson, FindingsJson
from ctxsim.formats.learning import LearningJson
from ctxsim.formats.moving import SectionMoveJson, SectionsJson
from ctxsim.formats.replay import ReplayJson
from ctxsim.formats.team_setup import InitJson, TestRunJson
from ctxsim.formats.timeline_shapes import RunJson, TimelineJson
from ctxsim.formats.transcript_lists import TranscriptsJson, UsageJson
from ctxsim.formats.trim import TrimJson
from ctxsim.formats.verification import VerificationJson
from ctxsim.scenarios.scenario import Scenario

MODELS: dict[str, type] = {
    "check": FindingsJson,
    "check-explain": ExplanationJson,
    "diff": DiffJson,
    "init": InitJson,
    "map": MapJson,
    "move": SectionMoveJson,
    "replay": ReplayJson,
    "replay-all": UsageJson,
    "replay-learn": LearningJson,
    "replay-list": TranscriptsJson,
    "run": RunJson,
    "scenario": Scenario,
    "sections": SectionsJson,
    "test": TestRunJson,
    "timeline": TimelineJson,
    "trim": TrimJson,
    "verification": VerificationJson,
    "why": WhyJson,
    "why-text": MatchesJson,
}


def schema(model: type) -> str:
    if not issubclass(model, BaseModel):
        model = with_config(ConfigDict(use_attribute_docstrings=True))(model)
    body = TypeAdapter(model).json_schema(mode="validation" if model is Scenario else "serialization")
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **body}, indent=1) + "\n"


if __name__ == "__main__":
    for name, model in MODELS.items():
        Path(sys.argv[1], f"{name}.json").write_text(schema(model), encoding="utf-8")
