"""The account of one conversation: its ledger, summed up and priced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ctxsim.transcripts.billing import money
from ctxsim.transcripts.billing.entries import LedgerEntry, TokenCause
from ctxsim.transcripts.billing.ledger import Request, RequestLedger
from ctxsim.transcripts.billing.subagents import SubagentRequests

_MOST_LARGEST = 20


@dataclass(frozen=True, repr=False)
class Account:
    """What the API billed for a real conversation, and what the log shows as its causes.

    `first`, `billed`, `growth` and `unexplained` are about the requests since the last compaction. They are 0 if
    the log has no request with a size.
    """

    requests: Sequence[Request]
    """Those of the main conversation."""
    first: int
    """The input tokens of the first request."""
    billed: int
    """Those of the last request."""
    growth: Mapping[str, int]
    """The tokens that entered between the two, by their cause. Each is counted from the log."""
    largest: Sequence[LedgerEntry]
    """The largest things with a name in the last request."""
    cost: float
    """The input and output of all requests, with those of subagents, in US dollars at today's list prices."""
    subagent_cost: float
    subagent_requests: int
    unpriced_models: Sequence[str]
    """They have no list price, so `cost` leaves them out."""
    without_usage: int
    """The replies whose record has no size. Nothing of their requests is counted."""

    @property
    def unexplained(self) -> int:
        """`billed - first - sum(growth)`. Below 0 if more was counted than billed."""
        return self.billed - self.first - sum(self.growth.values())

    def records(self) -> list[dict[str, Any]]:
        """Return a row for each request, ready for `pandas.DataFrame`."""
        return [
            {
                "request": request.number,
                "time": request.time,
                "model": request.model,
                "billed": request.billed,
                **{str(cause): tokens for cause, tokens in request.split.items()},
                "unexplained": request.unexplained,
                "output": request.output,
                "compacted": request.compacted,
                "cache_miss": request.cache_miss and str(request.cache_miss),
            }
            for request in self.requests
        ]

    def __repr__(self) -> str:
        return f"<Account of {len(self.requests):,} requests: {self.billed:,} tokens billed for the last>"


def of(ledger: RequestLedger, subagents: SubagentRequests) -> Account:
    requests = tuple(ledger.requests)
    first = next((request for request in reversed(requests) if request.compacted or request.number == 1), None)
    growth = {str(cause): requests[-1].split[cause] - first.split[cause] if first else 0 for cause in TokenCause}
    # A fork's log repeats the reply that started it.
    delegated = [sent for reply, sent in subagents.by_reply.items() if hash(reply) not in ledger.replies]
    own, of_subagents = money.bill((request.model, request.usage) for request in requests), money.bill(delegated)
    named = (LedgerEntry(*key, tokens) for key, tokens in ledger.held.most_common() if key[2] and tokens > 0)
    return Account(
        requests,
        first.billed if first else 0,
        requests[-1].billed if first else 0,
        growth,
        tuple(named)[:_MOST_LARGEST],
        own.dollars + of_subagents.dollars,
        of_subagents.dollars,
        len(delegated),
        tuple(sorted(own.unpriced | of_subagents.unpriced)),
        ledger.without_usage,
    )
