"""The published JSON Schemas. `python -m ctxsim.formats.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from ctxsim.formats.document import Document
from ctxsim.formats.scenario import Scenario
from ctxsim.formats.timeline import Timeline

MODELS: dict[str, type[BaseModel]] = {
    "scenario": Scenario,
    "timeline": Timeline,
}


def schema(model: type[BaseModel]) -> str:
    body = model.model_json_schema(mode="serialization" if issubclass(model, Document) else "validation")
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **body}, indent=1) + "\n"


if __name__ == "__main__":
    for name, model in MODELS.items():
        Path(sys.argv[1], f"{name}.json").write_text(schema(model), encoding="utf-8")
