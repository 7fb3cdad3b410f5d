"""Between LSP's URIs and positions, and the engine's paths and offsets."""

import re
from bisect import bisect_right
from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ctxsim.api.editing.unsaved import BOM
from ctxsim.api.values import native, paths


def path_of(uri: str) -> str | None:
    """Return None for what is not a file, such as an untitled buffer."""
    found = to_fs_path(uri)
    return paths.join(native.inner(found)) if found and "\0" not in found else None


@lru_cache(maxsize=4096)
def uri_of(path: str) -> str:
    return Path(native.outer(path)).as_uri()


class Positions:
    """The positions in one text. Unlike the engine, an editor also ends a line at CR, and hides a byte order mark."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text, self._codec = text, codec
        line_ends = re.finditer(r"\r\n?|\n", text)
        self._starts = [int(text.startswith(BOM)), *(end.end() for end in line_ends), len(text)]

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def text_before(self, position: types.Position) -> str:
        """Return the editor's line up to `position`."""
        if position.line >= len(self._starts) - 1:
            return ""
        line = self._text[self._starts[position.line] : self._starts[position.line + 1]].rstrip("\r\n")
        within = types.Position(0, min(position.character, self._codec.client_num_units(line)))
        return line[: self._codec.position_from_client_units([line], within).character]

    def range_before(self, position: types.Position, typed: str) -> types.Range:
        """Return the range of `typed`, which stands just before `position`."""
        start = types.Position(position.line, position.character - self._codec.client_num_units(typed))
        return types.Range(start, position)

    def _position(self, offset: int) -> types.Position:
        line = max(bisect_right(self._starts, offset, hi=len(self._starts) - 1) - 1, 0)
        return types.Position(line, self._codec.client_num_units(self._text[self._starts[line] : offset]))
