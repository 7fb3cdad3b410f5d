"""The JSON of `trim`."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict  # pydantic cannot make a schema from that of Python 3.11

from ctxsim.paths.native import outer
from ctxsim.report.trim.proposal import TrimProposal


class ProposalJson(TypedDict):
    id: str
    """For `--diff` and `--apply`. It stays the same from run to run."""
    kind: str
    path: str
    """With `line`, the place that it is about."""
    line: int
    """From 1."""
    saves: int
    """The fall of the start with this patch alone. It is 0 only for an MCP server of unknown size."""
    effect: Literal["same", "scoped", "on_demand"]
    """The model holds the same guidance; the text loads with its files; a pointer or a skill leads to it."""
    message: str
    patch: str
    """For `git apply` at the top of the repository."""


class TrimJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""
    startup_tokens: int
    """Before any proposal is applied."""
    saves: int
    """The fall of the start with all the proposals that fit together. After `--apply`, with those that were applied."""
    proposals: list[ProposalJson]
    """The largest first."""
    applied: list[str]
    """The ids of those that `--apply` has written."""
    notes: list[str]


def proposals_json(proposals: Sequence[TrimProposal]) -> list[ProposalJson]:
    return [
        ProposalJson(
            id=each.id,
            kind=each.kind,
            path=outer(each.path),
            line=each.line,
            saves=each.saves,
            effect=each.effect,
            message=each.message,
            patch=each.patch,
        )
        for each in proposals
    ]
