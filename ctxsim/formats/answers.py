"""The JSON of `why`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from ctxsim.analysis.why import Why as Answered
from ctxsim.analysis.why.history import LastChange, State
from ctxsim.analysis.why.phrases import Hit
from ctxsim.engine.config.launch import Launch
from ctxsim.formats.document import Document, Model
from ctxsim.formats.timeline import PlaceJson, place_json
from ctxsim.paths.native import outer


class _Answer(Model):
    path: str
    line: int | None
    loaded: bool
    """Whether the client has put the file in context, or with `line`, whether that line reaches the model."""
    reason: str
    """One of the words in the manual. More may be added."""
    message: str
    chain: list[PlaceJson]
    """The files and lines behind it, outermost first."""
    certain: bool
    """False where equal modification times decide it."""
    loads_after: list[str]
    """Events that would load it, as they are typed. Empty if it is loaded, or if none would."""


def _fields(why: Answered) -> dict[str, Any]:
    return {name: getattr(why, name) for name in _Answer.model_fields} | {
        "path": outer(why.path),
        "chain": [*map(place_json, why.chain)],
        "loads_after": [str(event.with_paths(outer)) for event in why.loads_after],
    }


class Why(_Answer, Document):
    @classmethod
    def of(cls, why: Answered, launch: Launch) -> "Why":
        return cls(client=launch.client.version, counter=launch.counter.name, **_fields(why))


class Commit(Model):
    id: str
    author: str
    date: str
    subject: str
    or_earlier: bool
    """The history of a shallow clone ends at this commit."""


class Match(_Answer):
    text: str
    history: State
    commit: Commit | None
    """The one that last changed the line."""


class Matches(Document):
    phrase: str
    matches: list[Match]
    """Those in context come first, in their order."""

    @classmethod
    def of(cls, phrase: str, found: Iterable[tuple[Hit, LastChange]], launch: Launch) -> "Matches":
        matches = [
            Match(
                text=hit.text,
                history=change.state,
                commit=Commit(**asdict(change.commit)) if change.commit else None,
                **_fields(hit.why),
            )
            for hit, change in found
        ]
        return cls(client=launch.client.version, counter=launch.counter.name, phrase=phrase, matches=matches)
