"""What an editor offers and asks when a section is moved."""

from typing import Literal, NamedTuple

from ctxsim.analysis.moving.destinations import DestinationKind
from ctxsim.report.moving.sections import title

QUESTION = "Where should the section go? For a new rule, use `ctxsim move`."
_EFFECTS: dict[DestinationKind, str] = {
    "skill": "loads when it is called",
    "rule": "loads with the files that its patterns match",
    "nested": "loads with any read in its folder",
}


class DestinationChoice(NamedTuple):
    label: str
    description: str
    value: str
    """The destination's path."""
    asks: Literal["paths", "description"] | None
    """What a new file needs."""
    suggestion: str
    """An answer to that. It is empty where none can be guessed."""


def choice(kind: DestinationKind, name: str, heading: str, *, exists: bool) -> DestinationChoice:
    if exists or kind == "nested":
        return DestinationChoice(name, _EFFECTS[kind], name, None, "")
    if kind == "skill":
        return DestinationChoice(f"A new skill: {name}", _EFFECTS[kind], name, "description", heading)
    return DestinationChoice(f"A new rule: {name}", _EFFECTS[kind], name, "paths", "")


def action(heading: str) -> str:
    return f'Move "{title(heading)}" to a rule, a nested CLAUDE.md or a skill…'
