"""The records that were added to a log since the last look."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from ctxsim.transcripts import records
from ctxsim.transcripts.records import END, LONGEST_LINE, Record, SkipCounts


class LogRewrittenError(Exception):
    """What was read is no longer the start of the file."""

    def __init__(self, *, is_shorter: bool) -> None:
        self.is_shorter = is_shorter


class Tail:
    def __init__(self, path: str, skipped: SkipCounts) -> None:
        self._path, self._skipped = path, skipped
        self.offset = self.size = 0
        self.has_half_line = False
        """The log ends in a line that has not grown since the last look."""
        self._first = self._last = b""
        self._version: tuple[int, int, int] | None = None
        """The file's number, size and time, when its end was last reached."""
        self._is_in_long_line = False

    @property
    def is_behind(self) -> bool:
        return self._version is None

    def new_records(self) -> Iterator[Record]:
        """Yield the records of whole lines. The caller may stop after any, and gets the rest next time.

        Raises OSError and LogRewrittenError.
        """
        if _version_of(os.stat(self._path)) == self._version:
            self.has_half_line = self.offset < self.size or self._is_in_long_line
            return
        with open(self._path, "rb") as file:
            status = os.fstat(file.fileno())
            self.size, self._version, self.has_half_line = status.st_size, None, False
            self._check_start(file)
            for line in self._whole_lines(file):
                if (record := records.parsed(line)) is not None:
                    yield record
                elif not line.isspace():
                    self._skipped[records.UNREADABLE] += 1
            self._version = _version_of(status)

    def _check_start(self, file: BinaryIO) -> None:
        first, last = records.ends(file, self.offset)
        if (first, last) != (self._first, self._last):
            raise LogRewrittenError(is_shorter=self.size < self.offset and self._first.startswith(first))

    def _whole_lines(self, file: BinaryIO) -> Iterator[bytes]:
        while line := file.readline(LONGEST_LINE):
            has_ended, was_in_long_line = line.endswith(b"\n"), self._is_in_long_line
            if not has_ended and len(line) < LONGEST_LINE:
                if was_in_long_line or not records.is_whole(line):
                    return
                has_ended = True
            self.offset += len(line)
            self._first += line[: END - len(self._first)]
            self._last = (self._last + line[-END:])[-END:]
            self._is_in_long_line = not has_ended
            if was_in_long_line:
                continue
            if has_ended:
                yield line
            else:
                self._skipped[records.OVERSIZE] += 1


def _version_of(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns
