"""Token counters. The vendor publishes no tokenizer, so every count is shown with the name of its counter.

The default, `estimate`, needs no library. The others import theirs when they are first asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from ctxsim.errors import CtxsimError
from ctxsim.tokens.estimate import estimate

CLAUDE_FAMILY = "4.8"
CACHED_TEXTS = 4096


@dataclass(frozen=True)
class Counter:
    name: str
    count: Callable[[str], int]


@cache
def counter(name: str) -> Counter:
    """Return the counter called `estimate`, `claude` or `tiktoken:ENCODING`."""
    return Counter(name, lru_cache(CACHED_TEXTS)(_load(name)))


def _load(name: str) -> Callable[[str], int]:
    if name == "estimate":
        return estimate
    if name == "claude":
        return _claude()
    if name.startswith("tiktoken:"):
        return _tiktoken(name.removeprefix("tiktoken:"))
    raise CtxsimError(f"There is no counter named {name!r}: use estimate, claude or tiktoken:ENCODING.")


def _claude() -> Callable[[str], int]:
    try:
        from ctok import token_count
    except ImportError as error:
        raise CtxsimError(
            'The claude counter needs ctok: run `pip install ".[exact]"` in a clone of ctxsim, on Python 3.12 or newer.'
        ) from error

    # ctok counts a whole message, with the frame around it.
    frame = token_count("", CLAUDE_FAMILY)
    return lambda text: int(token_count(text, CLAUDE_FAMILY) - frame)


def _tiktoken(name: str) -> Callable[[str], int]:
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
