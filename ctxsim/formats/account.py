"""The JSON of what the API billed for a real conversation."""

from ctxsim.formats.document import Model
from ctxsim.transcripts.billing.account import Account
from ctxsim.transcripts.billing.cache import CacheMiss
from ctxsim.transcripts.billing.entries import TokenCause
from ctxsim.transcripts.billing.ledger import Request


class RequestJson(Model):
    number: int
    time: str | None
    model: str
    billed: int
    """Its input tokens, as the API reported them."""
    output: int
    split: dict[TokenCause, int]
    unexplained: int
    compacted: bool
    """It is the first after a compaction."""
    cache_miss: CacheMiss | None


class LargeEntryJson(Model):
    cause: TokenCause
    kind: str
    name: str
    tokens: int


class AccountJson(Model):
    first: int
    """The input tokens of the first request, or of the first after the last compaction."""
    billed: int
    """Those of the last request."""
    growth: dict[str, int]
    """What entered between the two, by cause, counted from the transcript."""
    unexplained: int
    """`billed - first - sum(growth)`."""
    cost: float
    """In US dollars at list prices, with subagents."""
    subagent_cost: float
    unpriced_models: list[str]
    without_usage: int
    largest: list[LargeEntryJson]
    requests: list[RequestJson]


def account_json(account: Account) -> AccountJson:
    """A long log has many requests, so the caller writes those one at a time."""
    return AccountJson(
        first=account.first,
        billed=account.billed,
        growth=dict(account.growth),
        unexplained=account.unexplained,
        cost=round(account.cost, 6),
        subagent_cost=round(account.subagent_cost, 6),
        unpriced_models=list(account.unpriced_models),
        without_usage=account.without_usage,
        largest=[LargeEntryJson(**entry._asdict()) for entry in account.largest],
        requests=[],
    )


def request_json(request: Request) -> RequestJson:
    return RequestJson(**{name: getattr(request, name) for name in RequestJson.model_fields})
