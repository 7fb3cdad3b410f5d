"""Adding up weights over a long run of classes in a few passes, where `str.count` would take one for each weight.

Up to 15 classes get a hex digit each. Two neighbours then make one byte, and a table turns that into their weight.
"""

from binascii import unhexlify
from collections.abc import Mapping
from zlib import adler32

_DIGITS = "0123456789abcde"
_OTHER = b"f"
_CHUNK = 256
"""The low half of Adler-32 is the sum of the bytes, modulo 65,521. So many bytes cannot reach that."""


class PairWeights:
    def __init__(self, classes: str, weights: Mapping[str, int]) -> None:
        """It takes the weights of each of `classes`, and of each two of them in a row."""
        self.rest = {key: weight for key, weight in weights.items() if len(key) > 2 or not set(key) <= set(classes)}
        """The weights that `total` leaves out."""
        digits, table = bytearray(_OTHER * 256), [0] * 256
        for number, name in enumerate(classes):
            digits[ord(name)] = ord(_DIGITS[number])
            table[16 * number : 16 * number + 16] = [weights.get(name, 0)] * 16
        for key in weights.keys() - self.rest.keys():
            if len(key) == 2:
                table[16 * classes.index(key[0]) + classes.index(key[1])] += weights[key]
        self._digits = bytes(digits)
        self._high, self._low = bytes(weight >> 8 for weight in table), bytes(weight & 255 for weight in table)

    def total(self, classes: bytes) -> int:
        digits, size, odd = classes.translate(self._digits) + _OTHER, len(classes), len(classes) % 2
        pairs = unhexlify(digits[: size + odd]) + unhexlify(digits[1 : size + 1 - odd])
        return 256 * _sum(pairs.translate(self._high)) + _sum(pairs.translate(self._low))


def _sum(data: bytes) -> int:
    """This is several times faster than `sum(data)`."""
    return sum([adler32(data[start : start + _CHUNK], 0) & 0xFFFF for start in range(0, len(data), _CHUNK)])
