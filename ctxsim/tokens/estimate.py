"""A token count from the counts of a few classes of characters."""


def estimate(text: str) -> int:
    ascii_characters = len(text.encode("ascii", "ignore"))
    return round(ascii_characters / 2.45 + (len(text) - ascii_characters)) or int(bool(text))
