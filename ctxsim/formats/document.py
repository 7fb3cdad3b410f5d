"""What every JSON document starts with."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Model(BaseModel):
    """A part of a JSON document. Later releases may add fields to it, and never take one away."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, defer_build=True, json_schema_serialization_defaults_required=True
    )


class DocumentJson(Model):
    version: Literal[1] = Field(default=1, serialization_alias="schema")
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""
