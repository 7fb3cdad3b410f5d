"""Finding the latest reply, the latest compactions and the files that loaded, without parsing the other lines.

A quote inside a JSON string is escaped, so a quoted word such as `"attachment"` matches no prompt or file text.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ctxsim.transcripts import records
from ctxsim.transcripts.billing import usage
from ctxsim.transcripts.glance.blocks import lines_holding
from ctxsim.transcripts.records import Record, listed, text

_COMPACTIONS = 3
"""The last dropped what came since the one before it, and that one may have kept files from before itself."""
_FILE_WORDS = tuple(
    f'"{word}"'.encode() for word in ("nested_memory", "instructions", "file", *records.AGENTS_MD_HOOKS)
)


class Sighting(NamedTuple):
    kind: Literal["compaction", "startup", "lazy", "attached"]
    uuid: str
    paths: list[str]
    kept: Sequence[str] = ()
    """The ids of the records that a compaction left in place."""


class LogSearch:
    """It takes blocks of a log, the last one first, and stops when no earlier line can matter."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.sightings: list[Sighting] = []
        """The latest first."""
        self.reply: Record | None = None
        """The latest since the last compaction."""
        self.billed: int | None = None
        """The input of the latest request since the last compaction that says what was billed."""
        self.compactions = 0
        for block in blocks:
            self._take(block)
            if self.compactions >= _COMPACTIONS:
                break

    def _take(self, block: bytes) -> None:
        compactions = list(_compactions(block))
        if not self.compactions and self.billed is None:
            self._take_replies(block[compactions[0][0] :] if compactions else block)
        self.compactions += len(compactions)
        self.sightings += (sighting for _, sighting in sorted([*compactions, *_files(block)], reverse=True))

    def _take_replies(self, block: bytes) -> None:
        self.reply = self.reply or next(_replies(block, b'"assistant"'), None)
        billed = next(filter(None, map(usage.of_reply, _replies(block, b'"usage"'))), None)
        self.billed = billed.input if billed else None


def _main_record(line: bytes) -> Record:
    """Return an empty record for a line that is broken, or is not of the main conversation."""
    record = records.parsed(line)
    return record if record and text(record, "uuid") and not record.get("isSidechain") else {}


def _replies(block: bytes, word: bytes) -> Iterator[Record]:
    return filter(usage.is_reply, (_main_record(line) for _, line in lines_holding(block, word)))


def _compactions(block: bytes) -> Iterator[tuple[int, Sighting]]:
    for at, line in lines_holding(block, b'"compact_boundary"'):
        record = _main_record(line)
        if text(record, "type") == "system" and text(record, "subtype") == "compact_boundary":
            yield at, Sighting("compaction", record["uuid"], [], records.preserved_ids(record.get("compactMetadata")))


def _files(block: bytes) -> Iterator[tuple[int, Sighting]]:
    for at, line in lines_holding(block, b'"attachment"'):
        if any(map(line.__contains__, _FILE_WORDS)) and (sighting := _sighting(_main_record(line))):
            yield at, sighting


def _sighting(record: Record) -> Sighting | None:
    match record.get("attachment") if text(record, "type") == "attachment" else None:
        case {"type": "instructions"} as given:
            paths = _strings(text(file, "path") for file in listed(given, "files"))
            return Sighting("startup", record["uuid"], paths)
        case {"type": "nested_memory", "path": path}:
            return Sighting("lazy", record["uuid"], _strings([path]))
        case {"type": "hook_additional_context", "hookName": name} as given if name in records.AGENTS_MD_HOOKS:
            headed = map(records.HEADED_BY_PATH.fullmatch, _strings(listed(given, "content")))
            return Sighting("lazy", record["uuid"], [found[1] for found in headed if found])
        case {"type": "file", "filename": path}:
            return Sighting("attached", record["uuid"], _strings([path]))
    return None


def _strings(values: Iterable[object]) -> list[str]:
    return [value for value in values if isinstance(value, str) and value]
