"""Between LSP's URIs and positions, and the engine's paths, lines and columns."""

import re
from bisect import bisect_right
from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ctxsim import paths
from ctxsim.paths import native

BOM = "\ufeff"


def path_of(uri: str) -> str | None:
    """None for what is not a file, such as an untitled buffer."""
    found = to_fs_path(uri)
    return paths.join(native.inner(found)) if found and "\0" not in found else None


@lru_cache(maxsize=4096)
def uri_of(path: str) -> str:
    return Path(native.outer(path)).as_uri()


class Text:
    """The engine ends a line at LF and counts a byte order mark. An editor ends one at CR too, and hides the mark."""

    def __init__(self, raw: str, codec: PositionCodec) -> None:
        self.raw, self._codec = raw, codec
        self._lines = [0, *(end.end() for end in re.finditer("\n", raw)), len(raw) + 1]
        self._rows = [int(raw.startswith(BOM)), *(end.end() for end in re.finditer(r"\r\n?|\n", raw)), len(raw)]

    def offset(self, line: int, column: int = 0) -> int:
        return min(self._lines[min(line, len(self._lines) - 1) - 1] + column, len(self.raw))

    def line_end(self, line: int) -> int:
        start = self.offset(line)
        return start + len(self.raw[start : self._lines[min(line, len(self._lines) - 1)]].rstrip("\r\n"))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def columns(self, line: int, first: int, last: int) -> types.Range:
        return self.range(self.offset(line, first), self.offset(line, last))

    def before(self, position: types.Position) -> str:
        """The editor's line up to `position`."""
        if position.line >= len(self._rows) - 1:
            return ""
        row = self.raw[self._rows[position.line] : self._rows[position.line + 1]].rstrip("\r\n")
        within = types.Position(0, min(position.character, self._codec.client_num_units(row)))
        return row[: self._codec.position_from_client_units([row], within).character]

    def ending_at(self, position: types.Position, typed: str) -> types.Range:
        """The range of `typed`, which stands just before `position`."""
        start = types.Position(position.line, position.character - self._codec.client_num_units(typed))
        return types.Range(start, position)

    def _position(self, offset: int) -> types.Position:
        row = max(bisect_right(self._rows, offset, hi=len(self._rows) - 1) - 1, 0)
        return types.Position(row, self._codec.client_num_units(self.raw[self._rows[row] : offset]))
