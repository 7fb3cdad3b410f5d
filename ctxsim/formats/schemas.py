"""The published JSON Schemas. `python -m ctxsim.formats.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from ctxsim.formats.answers import Matches, Why
from ctxsim.formats.cost_map import Map
from ctxsim.formats.diff import Diff
from ctxsim.formats.document import Document
from ctxsim.formats.findings import Findings
from ctxsim.formats.replay import Replay, Transcripts, Usage
from ctxsim.formats.run import Run
from ctxsim.formats.timeline import Timeline
from ctxsim.formats.verification import Verification
from ctxsim.scenarios.scenario import Scenario

MODELS: dict[str, type[BaseModel]] = {
    "check": Findings,
    "diff": Diff,
    "map": Map,
    "replay": Replay,
    "replay-all": Usage,
    "replay-list": Transcripts,
    "run": Run,
    "scenario": Scenario,
    "timeline": Timeline,
    "verification": Verification,
    "why": Why,
    "why-text": Matches,
}


def schema(model: type[BaseModel]) -> str:
    body = model.model_json_schema(mode="serialization" if issubclass(model, Document) else "validation")
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **body}, indent=1) + "\n"


if __name__ == "__main__":
    for name, model in MODELS.items():
        Path(sys.argv[1], f"{name}.json").write_text(schema(model), encoding="utf-8")
