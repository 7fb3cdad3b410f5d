"""Reading a log backwards, in blocks of whole lines."""

from collections.abc import Iterator
from typing import BinaryIO

from ctxsim.transcripts.records import LONGEST_LINE, is_whole

_BLOCK, _STEP = 2**18, 2**14


def line_start(file: BinaryIO, lowest: int, at: int) -> int:
    """Return the offset after the last newline before `at`, or `lowest` if there is none above that."""
    while at > lowest:
        begin = max(lowest, at - _STEP)
        if (found := read(file, begin, at).rfind(b"\n")) >= 0:
            return begin + found + 1
        at = begin
    return lowest


def end_of_whole_lines(file: BinaryIO, lowest: int, size: int) -> int:
    start = line_start(file, lowest, size)
    return size if 0 < size - start <= LONGEST_LINE and is_whole(read(file, start, size)) else start


def backwards(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """Yield the lines between two starts of lines, the last block first. A line that is too long is left out."""
    while end > start:
        inside = max(start, end - _BLOCK)
        begin = line_start(file, start, inside)
        yield read(file, inside, end).partition(b"\n")[2] if inside - begin > LONGEST_LINE else read(file, begin, end)
        end = begin


def lines_holding(block: bytes, word: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each line that has `word` in it, and where it starts, the last one first."""
    end = len(block)
    while (found := block.rfind(word, 0, end)) >= 0:
        end = block.rfind(b"\n", 0, found) + 1
        stop = block.find(b"\n", found)
        yield end, block[end : stop if stop >= 0 else None]


def read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)
