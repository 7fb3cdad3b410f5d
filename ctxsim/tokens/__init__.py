"""Token counters. The vendor publishes no tokenizer, so every count is shown with the name of its counter.

The default, `estimate`, needs no library. The others import theirs when they are first asked for.
Claude models have two tokenizers, so `estimate` and `claude` each have two forms. The model chooses between them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from ctxsim.caches import text_cache
from ctxsim.errors import CtxsimError
from ctxsim.tokens.estimate import DEFAULT_TOKENIZER, estimate

CTOK_FAMILIES = {"4.6": "3.0", "4.7": "4.8"}
"""What ctok calls each tokenizer. Its 4.7 and 4.8 differ only in the frame of a message."""
CACHED_TEXTS = 4096
FEW_TEXTS, LONGEST_OF_FEW = 256, 40_000

_Count = Callable[[str], int]


@dataclass(frozen=True, eq=False, repr=False)
class Counter:
    """One way to count the tokens of a text."""

    name: str
    count: _Count
    tokenizer: str | None = None
    """The Claude tokenizer that it follows: "4.6" or "4.7". With None, it counts the same for every model."""
    has_small_cache: bool = False

    def for_tokenizer(self, tokenizer: str) -> "Counter":
        return self if self.tokenizer in (None, tokenizer) else counter(self.name, tokenizer, self.has_small_cache)

    def with_small_cache(self) -> "Counter":
        """A counter's cache keeps its texts in memory, and those of a long transcript would not fit."""
        return counter(self.name, self.tokenizer or DEFAULT_TOKENIZER, True)


@cache
def counter(name: str, tokenizer: str = DEFAULT_TOKENIZER, has_small_cache: bool = False) -> Counter:
    """Return the counter called `estimate`, `claude` or `tiktoken:ENCODING`."""
    cached = _small_cache if has_small_cache else text_cache(CACHED_TEXTS)
    if name == "estimate":
        return Counter(name, cached(partial(estimate, tokenizer=tokenizer)), tokenizer, has_small_cache)
    if name == "claude":
        return Counter(name, cached(_claude(CTOK_FAMILIES[tokenizer])), tokenizer, has_small_cache)
    if name.startswith("tiktoken:"):
        return Counter(name, cached(_tiktoken(name.removeprefix("tiktoken:"))), None, has_small_cache)
    raise CtxsimError(f"There is no counter named {name!r}: use estimate, claude or tiktoken:ENCODING.")


def _small_cache(count: _Count) -> _Count:
    cached = lru_cache(FEW_TEXTS)(count)
    return lambda text: cached(text) if len(text) <= LONGEST_OF_FEW else count(text)


def _claude(family: str) -> _Count:
    try:
        from ctok import token_count
    except ImportError as error:
        raise CtxsimError(
            'The claude counter needs ctok: run `pip install ".[exact]"` in a clone of ctxsim, on Python 3.12 or newer.'
        ) from error

    # ctok counts a whole message, with the frame around it.
    frame = token_count("", family)
    return lambda text: int(token_count(text, family) - frame)


def _tiktoken(name: str) -> _Count:
    import tiktoken

    known = tiktoken.list_encoding_names()
    if name not in known:
        raise CtxsimError(f"tiktoken has no encoding named {name!r}: use one of {', '.join(known)}.")
    try:
        encoding = tiktoken.get_encoding(name)
    except (OSError, ValueError) as error:  # a failed request, or a download with the wrong hash
        raise CtxsimError(
            f"tiktoken could not fetch the vocabulary of {name}: run once with a network connection, "
            "or point TIKTOKEN_CACHE_DIR at a copy of its cache."
        ) from error
    return lambda text: len(encoding.encode_ordinary(text))
