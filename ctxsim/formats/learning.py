"""The JSON of `replay --learn`."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict

from ctxsim.engine.config.setup import Setup
from ctxsim.paths.native import outer
from ctxsim.report.learning import Measurement


class MeasurementJson(TypedDict):
    kind: str
    """`hook`, `mcp_server`, `summary` or `overhead`. More may be added."""
    name: str
    """A hook's event, with the tool or the kind of start; a server's name; an overhead's version, model and mode."""
    tokens: int | None
    """Null if the transcript does not tell it."""
    file: str | None
    """Where it is stored."""
    remark: str
    command: str | None
    """Of a hook. It is never stored."""


class LearningJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that the project simulates."""
    model: str
    """The id of the model that the project simulates."""
    counter: str
    """What counted the tokens."""
    session: str
    measurements: list[MeasurementJson]
    changed: list[str]
    """The files that were written."""


def learning_json(found: Sequence[Measurement], changed: Sequence[str], session: str, setup: Setup) -> LearningJson:
    return LearningJson(
        schema=1,
        client=setup.client.version,
        model=setup.model.name,
        counter=setup.launch.counter.name,
        session=session,
        measurements=[
            MeasurementJson(
                kind=each.kind,
                name=each.name,
                tokens=each.tokens,
                file=each.file and outer(each.file),
                remark=each.remark,
                command=each.command,
            )
            for each in found
        ],
        changed=list(map(outer, changed)),
    )
