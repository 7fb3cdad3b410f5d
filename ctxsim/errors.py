"""The one exception that ctxsim raises on purpose."""

from collections.abc import Iterable


class CtxsimError(Exception):
    """Wrong use or unreadable input. The message is one sentence that names the cause."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a sentence that refuses `word`: the nearest right one, or else all of them."""
    from difflib import get_close_matches

    known = list(choices)
    nearest = get_close_matches(word.lower(), known, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"use one of {', '.join(known)}."
