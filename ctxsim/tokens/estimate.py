"""A token count from classes of characters. It reads UTF-8 bytes, so no Unicode table can change it."""

import re

_CLASSES = {
    "b": "[bfgjkqvwxyz]",  # the rarer letters, which more often split a word
    "a": "[a-z]",
    "A": "[A-Z]",
    "0": "[0-9]",
    " ": " ",
    "t": "\t",
    "n": "[\n\r]",
    "-": "[-=*#]",  # these come in long runs, which are cheap
    ".": "[\0-\x7f]",
    # From here on, the first byte of a character.
    "L": "[\xc2-\xc9]",  # accented Latin
    "C": "[\xd0\xd1]",  # Cyrillic
    "X": "[\xd2\xd3]",  # extended Cyrillic
    "G": "[\xca-\xdf]",  # Greek, Armenian, Hebrew, Arabic
    "I": "\xe0",  # Indic scripts, Thai
    "V": "\xe1",  # Vietnamese, Georgian, Ethiopic, Khmer
    "S": "\xe2",  # dashes, arrows, box drawing, symbols
    "J": "\xe3",  # kana, CJK punctuation
    "H": "[\xe4-\xe9]",  # Han
    "K": "[\xea-\xed]",  # Hangul
    "F": "[\xee\xef]",  # full-width forms
    "E": ".",  # emoji, and all else past U+FFFF
}
_CLASS_OF_BYTE = bytes(
    ord(next(name for name, members in _CLASSES.items() if re.match(members, chr(byte)))) for byte in range(256)
)
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))

# fmt: off
WEIGHTS = {
    "a": 25, "b": 53, "A": 101, "0": 36, " ": 6, "t": 88, "n": 32, "-": 25, ".": 37,
    "L": 247, "C": 35, "X": 100, "G": 78, "I": 89, "V": 100, "S": 31, "J": 83, "H": 106, "K": 143, "F": 154, "E": 300,
    " 0": 227, "a0": 115, "b0": 307, "A0": 209, "-0": 206, ".0": 102, " .": 111, "a.": 99, "b.": 109,
    "-.": 100, "- ": 116, "-a": 169, "n ": 35, "an": 130, "Aa": 26, " H": 165, "S ": 228, "C.": 269,
    "і": 80, "ъ": 47,
}
# fmt: on
"""Hundredths of a token for each class and each pair of classes, as printed by benchmarks/fit_estimate.py.

The two Cyrillic letters stand for themselves. They mark Ukrainian and Bulgarian, which cost more than Russian.
"""


def features(text: str) -> dict[str, int]:
    """How often each key of `WEIGHTS` occurs."""
    classes = text.encode(errors="replace").translate(_CLASS_OF_BYTE, _CONTINUATION_BYTES).decode()
    return {key: (classes if key.isascii() else text).count(key) for key in WEIGHTS}


def estimate(text: str) -> int:
    hundredths = sum(WEIGHTS[key] * count for key, count in features(text).items())
    return max((hundredths + 50) // 100, 1) if text else 0
