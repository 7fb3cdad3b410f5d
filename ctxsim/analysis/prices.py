"""What a conversation's input costs, at the model's list prices or at prices that the user gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context, Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import AutoCompact, Prompt
from ctxsim.errors import CtxsimError

MOST_TURNS = 2_000
_MILLION = 1_000_000
_NO_CACHING = {
    "DISABLE_PROMPT_CACHING": "",
    "DISABLE_PROMPT_CACHING_HAIKU": "haiku",
    "DISABLE_PROMPT_CACHING_SONNET": "sonnet",
    "DISABLE_PROMPT_CACHING_OPUS": "opus",
    "DISABLE_PROMPT_CACHING_FABLE": "fable",
}
"""Each variable holds for the models that have this word in their name. It follows the vendor's docs."""
_OLDEST_PRICES = ("0.4.1", "2026-12-22")
"""The oldest genai-prices that pyproject.toml allows, and the day of its release. Its data carries no date itself."""


@dataclass(frozen=True)
class Cost:
    """What the input of some turns costs, in the currency of the prices."""

    turns: int
    tokens: int
    """The input of all turns together."""
    uncached: float
    cached: float | None
    """With the five-minute cache. None without its prices, or if caching is off."""
    at_least: bool
    """Whether something of unknown size is left out."""
    cached_1h: float | None = None
    """The same with the one-hour cache."""
    caching_off: str | None = None
    """The variable that turns prompt caching off."""
    model: str | None = None
    """The model whose list prices these are. This and the fields below are None at the user's own prices."""
    currency: str | None = None
    price_source: str | None = None
    price_date: str | None = None
    """The day on which the source was released, or "after" a day."""


class OwnPrices(NamedTuple):
    """What the user pays for a million tokens."""

    input: float | None = None
    cache_write: float | None = None
    cache_read: float | None = None
    cache_write_1h: float | None = None


class _RequestSize(NamedTuple):
    tokens: int
    reused: int
    """The part of `tokens` that the cache has."""


def cost(conversation: Conversation, turns: int | None, own: OwnPrices) -> Cost:
    """Return the cost of the first `turns` steps, each of which is one request.

    If there are fewer steps than turns, empty prompts are added. If `own` is empty, the list prices are used.
    """
    if turns is not None and not 1 <= turns <= MOST_TURNS:
        raise CtxsimError(f"The number of turns must be between 1 and {MOST_TURNS:,}, not {turns:,}.")
    _check(own)
    setup, requests = conversation.state.setup, _requests(conversation, turns)
    reused = (0, *map(_shared, requests, requests[1:]))
    sizes = [_RequestSize(request.budget.total, shared) for request, shared in zip(requests, reused, strict=True)]
    at_least = any(request.budget.at_least for request in requests)
    unpriced = Cost(len(sizes), sum(turn.tokens for turn in sizes), 0, None, at_least)
    priced = _at_list_prices(unpriced, sizes, setup) if own.input is None else _at(unpriced, sum(reused), own)
    if variable := _caching_off(setup):
        return replace(priced, cached=None, cached_1h=None, caching_off=variable)
    return priced


def source() -> tuple[str, str]:
    """Return where the list prices come from, and their date."""
    from genai_prices import __version__

    oldest, day = _OLDEST_PRICES
    return f"genai-prices {__version__}", day if __version__ == oldest else f"after {day}"


def _check(own: OwnPrices) -> None:
    if own.input is None and own != OwnPrices():
        raise CtxsimError("Your own prices need that of `input`; give none at all for the model's list prices.")
    if (own.cache_write is None and own.cache_write_1h is None) != (own.cache_read is None):
        raise CtxsimError("Prompt caching needs two prices: one to write to the cache, and one to read from it.")
    if not all(0 <= price < float("inf") for price in own if price is not None):
        raise CtxsimError("A price must be a number, 0 or more.")


def _at(unpriced: Cost, reused: int, own: OwnPrices) -> Cost:
    def cached(write: float | None) -> float | None:
        if write is None or own.cache_read is None:
            return None
        return ((unpriced.tokens - reused) * write + reused * own.cache_read) / _MILLION

    uncached = unpriced.tokens * (own.input or 0) / _MILLION
    return replace(unpriced, uncached=uncached, cached=cached(own.cache_write), cached_1h=cached(own.cache_write_1h))


def _at_list_prices(unpriced: Cost, turns: Sequence[_RequestSize], setup: Setup) -> Cost:
    """Price each request alone, because some models charge more for the whole of a long one."""
    from genai_prices import Usage, calc_price

    (price_source, price_date), model = source(), setup.model
    for name in filter(None, (model.name, model.known_as)):
        try:
            listed = calc_price(Usage(), name, provider_id="anthropic")
        except LookupError:
            continue
        break
    else:
        raise CtxsimError(
            f"{price_source} has no price for the model {model.name}: give your own, as in --prices input=3."
        )
    prices = listed.model_price

    def total(*, is_cached: bool = True, is_for_an_hour: bool = False) -> float:
        # Each count is a part of the one before it: the input, what is written, and what is written for an hour.
        usages = (
            Usage(
                input_tokens=tokens,
                cache_write_tokens=tokens - reused if is_cached else 0,
                cache_write_1h_tokens=tokens - reused if is_for_an_hour else 0,
                cache_read_tokens=reused if is_cached else 0,
            )
            for tokens, reused in turns
        )
        return float(sum(prices.calc_price(usage)["input_price"] for usage in usages))

    return replace(
        unpriced,
        uncached=total(is_cached=False),
        cached=None if prices.cache_write_mtok is None else total(),
        cached_1h=None if prices.cache_write_1h_mtok is None else total(is_for_an_hour=True),
        model=listed.model.id,
        currency="USD",
        price_source=price_source,
        price_date=price_date,
    )


def _caching_off(setup: Setup) -> str | None:
    model = setup.model.name.lower()
    return next((name for name, word in _NO_CACHING.items() if word in model and setup.switch(name)), None)


def _requests(conversation: Conversation, turns: int | None) -> list[Context]:
    """Return the context of each turn."""
    taken = sum(map(_is_turn, conversation.history))
    for _ in range(taken, turns or 0):
        conversation = conversation.after(Prompt(""))
    return [step.context for step in conversation.history if _is_turn(step)][:turns]


def _is_turn(step: Step) -> bool:
    """An automatic compaction is not a turn, though it makes later ones smaller."""
    return not isinstance(step.event, AutoCompact)


def _shared(earlier: Context, later: Context) -> int:
    """Return the tokens with which both requests begin. The cache has these."""
    same_start = takewhile(
        lambda pair: pair[0] is pair[1] or pair[0].text == pair[1].text is not None, zip(earlier, later, strict=False)
    )
    fixed = min(context.overhead - sum(item.wrapping for item in context) for context in (earlier, later))
    return fixed + sum(item.tokens + item.wrapping for _, item in same_start)
