"""The JSON of `show --sections` and of `move`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from typing_extensions import TypedDict  # pydantic cannot make a schema from that of Python 3.11

from ctxsim.analysis.moving.sections import Section
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.paths.native import outer

if TYPE_CHECKING:
    from ctxsim.analysis.moving.move import MoveFacts


class SimulatedJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""


class SectionJson(TypedDict):
    path: str
    line: int
    """Of the heading, from 1."""
    last_line: int
    level: int
    """From 1 to 6. It is 0 for the text above a file's first heading."""
    heading: str
    tokens: int
    """Of what the model gets of it, with its subsections."""
    imported_tokens: int
    """Of the files that its imports load."""


class SectionsJson(SimulatedJson):
    tokens: int
    """Of the whole context."""
    sections: list[SectionJson]
    """In the order in which the model gets them."""


class ReadChangeJson(TypedDict):
    tokens: int
    """What a read adds more than before. It is negative if it adds less."""
    files: list[str]


class SectionMoveJson(SimulatedJson):
    path: str
    line: int
    heading: str
    destination: str
    kind: Literal["rule", "nested", "skill"]
    startup_tokens: int
    """Before the move."""
    saves: int
    """The fall of the start. It is negative if the start grows."""
    reads: list[ReadChangeJson]
    """The largest change first."""
    on_call: int | None
    """The tokens that a call of the skill loads."""
    warnings: list[str]
    patch: str
    """For `git apply`. It is empty for files outside the repository."""


def sections_json(conversation: Conversation, sections: Sequence[Section]) -> SectionsJson:
    rows = [
        SectionJson(
            path=outer(each.path),
            line=each.line,
            last_line=each.last_line,
            level=each.level,
            heading=each.heading,
            tokens=each.tokens,
            imported_tokens=each.imported_tokens,
        )
        for each in sections
    ]
    return SectionsJson(**_simulated(conversation), tokens=conversation.latest.context.tokens, sections=rows)


def move_json(facts: "MoveFacts", warnings: Sequence[str]) -> SectionMoveJson:
    by_change: dict[int, list[str]] = {}
    for path, tokens in facts.read_changes.items():
        by_change.setdefault(tokens, []).append(outer(path))
    return SectionMoveJson(
        **_simulated(facts.edit.before.conversation),
        path=outer(facts.source),
        line=facts.headline.line,
        heading=facts.headline.title,
        destination=outer(facts.destination.path),
        kind=facts.destination.kind,
        startup_tokens=facts.edit.before.startup_tokens,
        saves=facts.edit.saves,
        reads=[ReadChangeJson(tokens=tokens, files=files) for tokens, files in sorted(by_change.items(), reverse=True)],
        on_call=facts.on_call,
        warnings=list(warnings),
        patch=facts.edit.patch,
    )


def _simulated(conversation: Conversation) -> SimulatedJson:
    state = conversation.state
    return SimulatedJson(
        schema=1, client=state.client.version, model=state.model.name, counter=state.setup.counter.name
    )
