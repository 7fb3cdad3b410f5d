"""A token count from classes of characters. It reads UTF-8 bytes, so no Unicode table can change it."""

from functools import cache

from ctxsim.tokens.pairs import PairWeights

_CLASSES = {
    "b": b"bfgjkqvwxyz",  # the rarer letters, which more often split a word
    "a": range(ord("a"), ord("z") + 1),
    "A": range(ord("A"), ord("Z") + 1),
    "0": b"0123456789",
    " ": b" ",
    "t": b"\t",
    "n": b"\n\r",
    "-": b"-=*#",  # these come in long runs, which are cheap
    ".": range(0x80),
    # From here on, the first byte of a character.
    "L": range(0xC2, 0xCA),  # accented Latin
    "C": b"\xd0\xd1",  # Cyrillic
    "X": b"\xd2\xd3",  # extended Cyrillic
    "G": range(0xCA, 0xE0),  # Greek, Armenian, Hebrew, Arabic
    "I": b"\xe0",  # Indic scripts, Thai
    "V": b"\xe1",  # Vietnamese, Georgian, Ethiopic, Khmer
    "S": b"\xe2",  # dashes, arrows, box drawing, symbols
    "J": b"\xe3",  # kana, CJK punctuation
    "H": range(0xE4, 0xEA),  # Han
    "K": range(0xEA, 0xEE),  # Hangul
    "F": b"\xee\xef",  # full-width forms
    "E": range(0x100),  # emoji, and all else past U+FFFF
}
"""A byte belongs to the first class that holds it."""
_FIRST_CLASS = {byte: ord(name) for name, members in reversed(_CLASSES.items()) for byte in members}
_CLASS_OF_BYTE = bytes(map(_FIRST_CLASS.__getitem__, range(0x100)))
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_COMMON_CLASSES = "baA0 tn-.LCSJHK"

# fmt: off
_FROM_4_7 = {
    "a": 25, "b": 53, "A": 101, "0": 36, " ": 6, "t": 88, "n": 32, "-": 25, ".": 37,
    "L": 247, "C": 35, "X": 100, "G": 78, "I": 89, "V": 100, "S": 31, "J": 83, "H": 106, "K": 143, "F": 154, "E": 300,
    " 0": 227, "a0": 115, "b0": 307, "A0": 209, "-0": 206, ".0": 102, " .": 111, "a.": 99, "b.": 109,
    "-.": 100, "- ": 116, "-a": 169, "n ": 35, "an": 130, "Aa": 26, " H": 165, "S ": 228, "C.": 269,
    "і": 80, "ъ": 47,
}
_UP_TO_4_6 = {
    "a": 17, "b": 40, "A": 61, "0": 31, " ": 7, "t": 39, "n": 70, "-": 1, ".": 18,
    "L": 222, "C": 35, "X": 100, "G": 77, "I": 89, "V": 100, "S": 90, "J": 81, "H": 102, "K": 141, "F": 229, "E": 300,
    " 0": 98, "a0": 200, "b0": 257, "A0": 458, "-0": 277, ".0": 106, " .": 108, "a.": 94, "b.": 107,
    "-.": 195, "- ": 57, "-a": 145, "n ": 49, "an": 107, " H": 189, "S ": 57, "C.": 285,
    "a 0": 8, "b 0": 422, ". 0": 162, "0t": 145, "nt": 105,
    "і": 81, "ъ": 60,
}
# fmt: on
DEFAULT_TOKENIZER = "4.7"
WEIGHTS = {"4.6": _UP_TO_4_6, "4.7": _FROM_4_7}
"""For each tokenizer, the hundredths of a token that a class, or a short run of classes, costs.

benchmarks/fit_estimate.py prints them. The two Cyrillic letters stand for themselves. They mark Ukrainian and
Bulgarian, which cost more than Russian.
"""


def features(text: str, tokenizer: str = DEFAULT_TOKENIZER) -> dict[str, int]:
    """Count how often each class and run that has a weight occurs."""
    classes = _classes(text).decode()
    return {key: _count(key, classes if key.isascii() else text) for key in WEIGHTS[tokenizer]}


def _classes(text: str) -> bytes:
    return text.encode(errors="replace").translate(_CLASS_OF_BYTE, _CONTINUATION_BYTES)


@cache
def _pair_weights(tokenizer: str) -> PairWeights:
    return PairWeights(_COMMON_CLASSES, WEIGHTS[tokenizer])


def _count(key: str, text: str) -> int:
    """Most classes are absent from a text, and to look for one character is much faster than to count."""
    return text.count(key) if key[0] in text and key[-1] in text else 0


def estimate(text: str, tokenizer: str = DEFAULT_TOKENIZER) -> int:
    """Return the sum of the `features`, each times its weight."""
    pairs, classes = _pair_weights(tokenizer), _classes(text)
    hundredths, names = pairs.total(classes), classes.decode()
    for key, weight in pairs.rest.items():
        hundredths += weight * _count(key, names if key.isascii() else text)
    return max((hundredths + 50) // 100, 1) if text else 0
