"""A transcript's lines, read one at a time."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from ctxsim.errors import CtxsimError

Record = dict[str, Any]
SkipCounts = Counter[str]
"""How many of each thing were skipped, by a label such as `attachment:date`."""

LONGEST_LINE = 10 * 2**20
"""Bytes. Only embedded media make a longer line, and parsing it would take several times its size in memory."""
END = 1024
"""Bytes at each end of what was read. They tell a log that grew from one that was written again."""
_BUFFER = 2**18
UNREADABLE, OVERSIZE, NO_SUBAGENT_LOG = "line:unreadable", "line:oversize", "subagent:no_log"
OTHER_TOOL = "tool:"
"""The start of the label for calls of a tool that is not simulated."""
LOGS_LAZY_FILES, LOGS_EVERYTHING = (2, 1, 240), (2, 1, 358)
"""The oldest versions seen to log the main conversation's lazy files, and startup files and those of subagents too."""
AGENTS_MD_HOOKS = ("tool.call", "prompt.mention")
HEADED_BY_PATH = re.compile(r"[^/\n]*? ((?:/|[A-Za-z]:\\)[^\n]*):\n\n(.*)", re.DOTALL)
"""A nested AGENTS.md is logged as the output of one of those hooks, in this form."""


def read(
    path: str, skipped: SkipCounts, *, holding: bytes = b"", progress: Callable[[int, int], None] | None = None
) -> Iterator[Record]:
    """Yield the records of the lines that have `holding` in them."""
    try:
        with open(path, "rb", buffering=_BUFFER) as file:
            size = os.fstat(file.fileno()).st_size
            while line := file.readline(LONGEST_LINE):
                if len(line) == LONGEST_LINE and not line.endswith(b"\n"):
                    skipped[OVERSIZE] += 1
                    while line and not line.endswith(b"\n"):
                        line = file.readline(LONGEST_LINE)
                elif holding in line and not line.isspace():
                    if (record := parsed(line)) is None:
                        skipped[UNREADABLE] += 1
                    else:
                        yield record
                if progress:
                    progress(min(file.tell(), size), size)
    except OSError as error:
        raise CtxsimError(f"{path} cannot be read: {str(error.strerror).lower()}.") from None


def ends(file: BinaryIO, offset: int) -> tuple[bytes, bytes]:
    """Return the first and the last bytes before `offset`, and leave the file there."""
    size = min(END, offset)
    file.seek(0)
    first = file.read(size)
    file.seek(offset - size)
    return first, file.read(size)


def text(record: object, key: str) -> str:
    """Return a field that should be a string. Anything else counts as empty."""
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, str) else ""


def listed(record: object, key: str) -> list[Any]:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, list) else []


def words(holder: object, key: str = "content") -> str:
    """Return a field that is a string or a list of blocks, without any images."""
    return text(holder, key) or "\n".join(filter(None, (text(block, "text") for block in listed(holder, key))))


def preserved_ids(about: object) -> list[str]:
    """Return the ids of the records that a `compactMetadata` lists as left in place."""
    named = listed(about.get("preservedMessages") if isinstance(about, dict) else None, "uuids")
    return [uuid for uuid in named if isinstance(uuid, str)]


def is_whole(line: bytes) -> bool:
    """A last line with no newline is whole if it is a record."""
    return line.rstrip().endswith(b"}") and parsed(line) is not None


def parsed(line: bytes) -> Record | None:
    try:
        record = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
