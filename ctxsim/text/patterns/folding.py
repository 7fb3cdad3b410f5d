"""The form in which patterns and names are compared."""

NEVER = "\0"
"""No name holds NUL, so in a pattern it stands for "cannot match"."""


def fold(text: str) -> str:
    """Return `text` as it is compared: in one letter case, and in UTF-16 units, so that an emoji takes two `?`."""
    return text.upper() if text.isascii() else "".join(map(fold_character, as_units(text)))


def as_units(text: str) -> str:
    return "".join(
        char if char < "\U00010000" else chr(0xD7C0 + (ord(char) >> 10)) + chr(0xDC00 + ord(char) % 1024)
        for char in text
    )


def fold_character(char: str) -> str:
    """JavaScript's rule: `ß` does not become two letters, and `ſ` does not become an ASCII one."""
    upper = char.upper()
    return upper if len(upper) == 1 and upper.isascii() == char.isascii() else char
