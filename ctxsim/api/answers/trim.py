"""The JSON of `ctxsim trim`."""

from collections.abc import Mapping
from typing import Any

from ctxsim.api.changing.trimming import Proposals, Trim
from ctxsim.api.project import Project
from ctxsim.formats.trim import TrimJson, proposals_json


def trim_json(project: Project, proposals: Proposals, applied: Trim | None) -> Mapping[str, Any]:
    return TrimJson(
        schema=1,
        client=project.client,
        model=project.model,
        counter=project.counter,
        startup_tokens=proposals.startup_tokens,
        saves=(applied or proposals.choose()).saves,
        proposals=proposals_json(proposals),
        applied=list(applied.ids) if applied else [],
        notes=proposals.notes,
    )
