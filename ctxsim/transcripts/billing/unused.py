"""The skills, agents and MCP servers that conversations listed and never called."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from ctxsim.transcripts.billing import money
from ctxsim.transcripts.billing.ledger import Request, RequestLedger

_Key = tuple[str, str]
"""A kind and a name."""


class Unused(NamedTuple):
    kind: str
    """`skill`, `agent` or `mcp_server`."""
    name: str
    tokens: int
    """In one request, at its largest."""
    sessions: int
    """Those that listed it."""
    cost: float
    """In US dollars, over all requests of the main conversations that held it."""


@dataclass
class ListingUse:
    """It is given one conversation at a time."""

    _tokens: Counter[_Key] = field(default_factory=Counter)
    _sessions: Counter[_Key] = field(default_factory=Counter)
    _costs: dict[_Key, float] = field(default_factory=dict)
    _called: set[_Key] = field(default_factory=set)

    def add(self, ledger: RequestLedger, called_in_subagents: Iterable[_Key]) -> None:
        self._called.update(ledger.called, called_in_subagents)
        requests, sizes = ledger.requests, Counter[tuple[str, str, int | None]]()
        new, kept = _prices_of_a_token(requests)
        for listing in ledger.listings:
            _, kind, name, tokens = listing.entry
            start, end = listing.start, len(requests) if listing.end is None else listing.end
            if start < end:
                # A server has many entries. A skill that is listed again takes no more room in a new conversation.
                earlier = sizes[kind, name, end]
                sizes[kind, name, end] = earlier + tokens if kind == "mcp_server" else max(earlier, tokens)
                cost = tokens * (new[start] + kept[end] - kept[start + 1])
                self._costs[kind, name] = self._costs.get((kind, name), 0) + cost
        for (kind, name, _), tokens in sizes.items():
            self._tokens[kind, name] = max(self._tokens[kind, name], tokens)
        self._sessions.update({(kind, name) for kind, name, _ in sizes})

    @property
    def listed(self) -> Counter[str]:
        """How many of each kind were listed."""
        return Counter(kind for kind, _ in self._tokens)

    @property
    def unused(self) -> list[Unused]:
        """The largest come first."""
        # A plugin's skill may be called without the plugin's name.
        return [
            Unused(kind, name, tokens, self._sessions[kind, name], self._costs[kind, name])
            for (kind, name), tokens in sorted(self._tokens.items(), key=lambda pair: (-pair[1], pair[0]))
            if not self._called & {(kind, name), (kind, name.rpartition(":")[2])}
        ]


def _prices_of_a_token(requests: Sequence[Request]) -> tuple[list[float], list[float]]:
    """Return what a new token costs in each request, and the running sum of what an older token costs."""
    new, old = [], []
    for request in requests:
        rates, usage = money.rates(request.model, request.billed), request.usage
        new.append(rates.of_new_token(usage) if rates else 0)
        old.append(rates.cache_read if rates and usage.cache_read and not request.cache_miss else new[-1])
    return new, list(accumulate(old, initial=0.0))
