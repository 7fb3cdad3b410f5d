"""What a log's requests cost at Anthropic's list prices."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ctxsim.transcripts.billing.usage import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

_MILLION = 1_000_000
_PRICES = ("input_mtok", "cache_read_mtok", "cache_write_mtok", "cache_write_1h_mtok", "output_mtok")


class Rates(NamedTuple):
    """US dollars for one token."""

    uncached: float
    cache_read: float
    cache_write: float
    cache_write_1h: float
    output: float

    def of_writes(self, usage: Usage) -> float:
        short = usage.cache_write - usage.cache_write_1h
        return short * self.cache_write + usage.cache_write_1h * self.cache_write_1h

    def of_input(self, usage: Usage) -> float:
        return usage.uncached * self.uncached + usage.cache_read * self.cache_read + self.of_writes(usage)

    def of_new_token(self, usage: Usage) -> float:
        """Return what this request paid for a token that the cache did not have."""
        return self.of_writes(usage) / usage.cache_write if usage.cache_write else self.uncached


class Bill(NamedTuple):
    dollars: float
    unpriced: frozenset[str]
    """The models that have no list price. Their requests are left out."""


def bill(requests: Iterable[tuple[str, Usage]]) -> Bill:
    """Each request is given as its model and its usage."""
    dollars, unpriced = 0.0, set()
    for model, usage in requests:
        if found := rates(model, usage.input):
            dollars += found.of_input(usage) + usage.output * found.output
        else:
            unpriced.add(model)
    return Bill(dollars, frozenset(unpriced))


def rates(model: str, input_tokens: int) -> Rates | None:
    """Some models charge more for the whole of a long request.

    genai-prices can price a request itself, but takes too long for the thousands that one log has.
    """
    return next((found for start, found in _tiers(model) if input_tokens > start), None)


@cache
def _tiers(model: str) -> list[tuple[int, Rates]]:
    """Return the rates for requests of more than each size, the largest size first."""
    from genai_prices import Usage as ListedUsage
    from genai_prices import calc_price

    try:
        listed = calc_price(ListedUsage(), model, provider_id="anthropic").model_price
    except LookupError:
        return []
    starts = {tier.start for key in _PRICES for tier in getattr(getattr(listed, key), "tiers", ())}
    return [(start, _rates_above(listed, start)) for start in sorted({0, *starts}, reverse=True)]


def _rates_above(listed: "ModelPrice", start: int) -> Rates:
    def rate(key: str) -> float:
        price: Any = getattr(listed, key) or listed.input_mtok or 0
        passed = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= start]
        return float(passed[-1] if passed else getattr(price, "base", price)) / _MILLION

    return Rates(*map(rate, _PRICES))
