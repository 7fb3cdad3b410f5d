"""The exceptions that ctxsim raises on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class CtxsimError(Exception):
    """Wrong use or unreadable input. The message is one sentence that names the cause."""


class ErrorAtLine(CtxsimError):
    """A refusal of the file that the message names, for an editor to mark."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class NotFetched(CtxsimError):
    """A clone lacks a file of some revision. Where an answer can do without it, it does."""


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put `path` before a refusal from code that sees only the file's text."""
    try:
        yield
    except CtxsimError as error:
        raise CtxsimError(f"{path}: {error}") from None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a sentence that refuses `word`: the nearest right one, or else all of them."""
    from difflib import get_close_matches

    known = list(choices)
    nearest = get_close_matches(word.lower(), known, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"use one of {', '.join(known)}."
