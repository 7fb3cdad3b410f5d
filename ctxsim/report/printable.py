"""Text from a repository, made safe to print."""

import unicodedata


def printable(line: str) -> str:
    """Return `line` with every character that a terminal would obey written as an escape."""
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1] for char in line
    )
