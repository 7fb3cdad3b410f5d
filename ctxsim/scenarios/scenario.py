"""A scenario: events, and if wanted the files and the launch that they are played on."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter

from ctxsim.errors import CtxsimError
from ctxsim.scenarios import syntax
from ctxsim.scenarios.contents import Given
from ctxsim.scenarios.event_entries import Entry
from ctxsim.scenarios.expect import Expect
from ctxsim.scenarios.strict import Strict, validated

VERSION = 1


def _is_known(version: int) -> int:
    if version != VERSION:
        raise ValueError(f"this ctxsim reads format {VERSION}, not {version}: upgrade it")
    return version


class Scenario(Strict):
    version: Annotated[int, AfterValidator(_is_known)] = Field(default=VERSION, alias="schema")
    about: str = ""
    files: dict[str, Given] | None = None
    """With files, the scenario runs in memory. Without them, it runs on the project."""
    cwd: str = "."
    """The launch folder."""
    cwd_from: Literal["repository", "file"] | None = None
    """Where `cwd` counts from: the top of the repository that holds this file, or this file's folder."""
    client: str | None = None
    model: str | None = None
    platform: Literal["linux", "macos", "windows"] | None = None
    mode: Literal["terminal", "print"] | None = None
    env: dict[str, str] = Field(default_factory=dict)
    args: list[str] = Field(default_factory=list)
    events: list[Entry] = Field(default_factory=list)
    expect: Expect | None = None
    """What must hold after the last event. An `expect` entry among the events looks at that moment instead."""
    any_order: bool = False
    """For a recorded case whose order is a race: its files are stored and compared sorted by path."""
    recorded: Any = None
    """What a real client did. The simulation never looks at it."""


_SCENARIO = TypeAdapter(Scenario)
_EVENTS: TypeAdapter[list[Entry]] = TypeAdapter(list[Entry])


def read(data: bytes, source: str) -> Scenario:
    """A scenario, or a bare list of events, from JSON or YAML."""
    return of(syntax.load(data, source), source)


def of(given: Any, source: str) -> Scenario:
    if given is None:
        raise CtxsimError(f"{source} is empty; a scenario or a list of events is needed.")
    if isinstance(given, list):
        return Scenario.model_construct(events=validated(_EVENTS, given, source))
    return validated(_SCENARIO, given, source)
