"""The JSON of `why`. These are plain dicts, so that printing one does not wait for pydantic's import."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Literal, cast

from typing_extensions import TypedDict  # pydantic cannot make a schema from that of Python 3.11

from ctxsim.analysis.why.last_changes import CommitState, LastChange
from ctxsim.engine.config.setup import Setup
from ctxsim.formats.timeline import place_json
from ctxsim.formats.timeline_shapes import PlaceJson
from ctxsim.paths.native import outer
from ctxsim.report.why.answer import Why
from ctxsim.report.why.matches import Match


class _HeaderJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""


class _AnswerJson(TypedDict):
    path: str
    line: int | None
    loaded: bool
    """Whether Claude Code has put the file in context, or with `line`, whether that line reaches the model."""
    reason: str
    """One of the words in the manual. More may be added."""
    message: str
    chain: list[PlaceJson]
    """The files and lines behind it, outermost first."""
    certain: bool
    """False where equal modification times decide it."""
    loads_after: list[str]
    """Events that would load it, as they are typed. Empty if it is loaded, or if none would."""


class WhyJson(_HeaderJson, _AnswerJson):
    pass


class CommitJson(TypedDict):
    id: str
    author: str
    date: str
    subject: str
    or_earlier: bool
    """The history of a shallow clone ends at this commit."""


class MatchJson(_AnswerJson):
    text: str
    history: CommitState
    commit: CommitJson | None
    """The one that last changed the line."""


class MatchesJson(_HeaderJson):
    phrase: str
    matches: list[MatchJson]
    """Those in context come first, in their order."""
    near: list[MatchJson]
    """If nothing matches, the lines that have the same words, with other marks among them."""


def why_json(why: Why, setup: Setup) -> WhyJson:
    return {**_header(setup), **_answer(why)}


def matches_json(
    phrase: str, found: Iterable[tuple[Match, LastChange]], setup: Setup, near: Iterable[Match] = ()
) -> MatchesJson:
    matches = [_match(match, change) for match, change in found]
    return {**_header(setup), "phrase": phrase, "matches": matches, "near": [_match(one, LastChange()) for one in near]}


def _header(setup: Setup) -> _HeaderJson:
    return {
        "schema": 1,
        "client": setup.client.version,
        "model": setup.model.name,
        "counter": setup.launch.counter.name,
    }


def _answer(why: Why) -> _AnswerJson:
    return {
        "path": outer(why.path),
        "line": why.line,
        "loaded": why.loaded,
        "reason": why.reason,
        "message": why.message,
        "chain": [*map(place_json, why.chain)],
        "certain": why.certain,
        "loads_after": [str(event.with_paths(outer)) for event in why.loads_after],
    }


def _match(match: Match, change: LastChange) -> MatchJson:
    commit = cast(CommitJson, asdict(change.commit)) if change.commit else None
    return {**_answer(match.why), "text": match.text, "history": change.state, "commit": commit}
