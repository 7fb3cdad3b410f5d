"""What a conversation's input costs, at prices that the user gives."""

from dataclasses import dataclass
from itertools import takewhile

from ctxsim.engine.context import Context
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import AutoCompact, Prompt
from ctxsim.errors import CtxsimError

MOST_TURNS = 2_000
_MILLION = 1_000_000


@dataclass(frozen=True)
class Cost:
    """What the input of some turns costs, in the currency of the prices."""

    turns: int
    tokens: int
    """The input of all turns together."""
    uncached: float
    cached: float | None
    """None without both cache prices."""
    at_least: bool
    """Whether something of unknown size is left out."""


def cost(
    conversation: Conversation,
    turns: int | None = None,
    *,
    input: float,
    cache_write: float | None = None,
    cache_read: float | None = None,
) -> Cost:
    """Return the cost of the first `turns` steps, each of which is one request. Prices are per million tokens.

    If there are fewer steps than turns, empty prompts are added.
    """
    if turns is not None and not 1 <= turns <= MOST_TURNS:
        raise CtxsimError(f"The number of turns must be between 1 and {MOST_TURNS:,}, not {turns:,}.")
    if (cache_write is None) != (cache_read is None):
        raise CtxsimError("Prompt caching needs two prices: one to write to the cache, and one to read from it.")
    if not all(0 <= price < float("inf") for price in (input, cache_write or 0, cache_read or 0)):
        raise CtxsimError("A price must be a number, 0 or more.")
    requests = _requests(conversation, turns)
    tokens = sum(request.budget.total for request in requests)
    reused = sum(map(_shared, requests, requests[1:]))
    cached = (
        None if cache_write is None or cache_read is None else (tokens - reused) * cache_write + reused * cache_read
    )
    at_least = any(request.budget.at_least for request in requests)
    return Cost(
        len(requests), tokens, tokens * input / _MILLION, None if cached is None else cached / _MILLION, at_least
    )


def _requests(conversation: Conversation, turns: int | None) -> list[Context]:
    """Return the context of each turn. An automatic compaction is not a turn, though it makes later ones smaller."""
    taken = sum(not isinstance(step.event, AutoCompact) for step in conversation.history)
    for _ in range(taken, turns or 0):
        conversation = conversation.after(Prompt(""))
    return [step.context for step in conversation.history if not isinstance(step.event, AutoCompact)][:turns]


def _shared(earlier: Context, later: Context) -> int:
    """Return the tokens with which both requests begin. The cache has these."""
    same_start = takewhile(
        lambda pair: pair[0] is pair[1] or pair[0].text == pair[1].text is not None, zip(earlier, later, strict=False)
    )
    fixed = min(context.overhead - sum(item.wrapping for item in context) for context in (earlier, later))
    return fixed + sum(item.tokens + item.wrapping for _, item in same_start)
