"""Small parts of messages."""

from collections.abc import Sequence

_LONGEST_QUOTE = 80


def quoted(text: str) -> str:
    """The user's own text, of any length."""
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[: _LONGEST_QUOTE - 1]}…`"


def listed(names: Sequence[str], most: int = 3) -> str:
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
