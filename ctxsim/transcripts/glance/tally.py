"""What is known of a log up to an offset. It holds numbers, ids and paths, and never a conversation's text."""

import os
import stat
from binascii import crc32
from typing import Any, BinaryIO

from ctxsim.transcripts.billing import usage
from ctxsim.transcripts.glance import blocks
from ctxsim.transcripts.glance.search import LogSearch, Sighting
from ctxsim.transcripts.records import ends, text

_MOST_SEEN, _LONGEST_NAME = 1000, 200


class Tally:
    """Its attributes are plain JSON. `Tally(vars(tally))` is the same tally."""

    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        self._forget()
        vars(self).update(stored or {})

    def _forget(self) -> None:
        self.offset = self.checksum = 0
        self.inode = self.size = self.modified = 0
        self.billed: int | None = None
        """The input of the latest request that gives it, since the last compaction."""
        self.has_reply = self.lacks_usage = self.has_compacted = False
        """`has_reply` is about the time since the last compaction, and `lacks_usage` about the latest reply."""
        self.model = self.version = ""
        self.startup: list[str] | None = None
        """The startup files as last logged. None if they never were."""
        self.awaits_startup = True
        """They have not been logged since the start or the last compaction."""
        self.inferred: list[str] | None = None
        """The startup files from the simulation, where the caller needed them. A compaction resets them."""
        self.lazy: dict[str, str] = {}
        """Each lazy file in context, with the id of its record."""
        self.gone: list[str] = []
        """What the last compaction dropped, and has not come back."""
        self.seen: list[int] = []

    @property
    def has_half_line(self) -> bool:
        return self.offset < self.size

    def catch_up(self, path: str) -> bool:
        """Read the whole lines that are new. Return True if the log was replaced or cut short, and so read afresh."""
        if not stat.S_ISREG(os.stat(path).st_mode):  # Opening a pipe would wait for ever.
            raise OSError(f"{path} is not a file")
        with open(path, "rb", buffering=0) as file:
            now = os.fstat(file.fileno())
            is_rewritten = now.st_size == self.size and now.st_mtime_ns != self.modified
            is_replaced = self.offset > 0 and (now.st_ino != self.inode or self._checksum(file) != self.checksum)
            if is_replaced or is_rewritten:
                self._forget()
            end = blocks.end_of_whole_lines(file, self.offset, now.st_size)
            self._take(LogSearch(blocks.backwards(file, self.offset, end)))
            self.offset, self.inode, self.size, self.modified = end, now.st_ino, now.st_size, now.st_mtime_ns
            self.checksum = self._checksum(file)
        return is_replaced

    def _checksum(self, file: BinaryIO) -> int:
        return crc32(b"".join(ends(file, self.offset)))

    def _take(self, search: LogSearch) -> None:
        seen = dict.fromkeys(self.seen)  # Claude Code sometimes logs a record again.
        for sighting in reversed(search.sightings):
            if (number := crc32(ascii(sighting.uuid).encode())) not in seen:
                seen[number] = None
                self._take_sighting(sighting)
        self.seen = list(seen)[-_MOST_SEEN:]
        if reply := search.reply:
            self.billed = search.billed or self.billed
            self.has_reply, self.lacks_usage = True, usage.of_reply(reply) is None
            self.model = text(reply.get("message"), "model")[:_LONGEST_NAME] or self.model
            self.version = text(reply, "version")[:_LONGEST_NAME] or self.version

    def _take_sighting(self, sighting: Sighting) -> None:
        if sighting.kind == "compaction":
            self.gone = [path for path, uuid in self.lazy.items() if uuid not in sighting.kept]
            self.lazy = {path: uuid for path, uuid in self.lazy.items() if uuid in sighting.kept}
            self.billed = self.inferred = None
            self.has_reply = self.lacks_usage = False
            self.has_compacted = self.awaits_startup = True
        elif sighting.kind == "lazy":
            self.lazy |= dict.fromkeys(sighting.paths, sighting.uuid)
        elif sighting.kind == "startup":
            earlier = self.startup or []
            if self.awaits_startup:
                self.gone += earlier
                earlier = []
            # A resume logs only what has changed. The text of a file that was removed stays in context.
            self.startup = list(dict.fromkeys([*earlier, *sighting.paths]))
            self.awaits_startup = False
        self.gone = [path for path in self.gone if path not in sighting.paths]
