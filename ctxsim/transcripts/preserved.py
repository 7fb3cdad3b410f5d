"""Which records a compaction leaves in place. Its own record names them by their ids."""

from collections import deque
from collections.abc import Iterable

from ctxsim.transcripts.logged import LoggedAttachment, LoggedFile
from ctxsim.transcripts.records import preserved_ids, text

MOST_EVENTS = 100
"""How far back a compaction is followed, in events and in files."""
_MOST_RECORDS = 10 * MOST_EVENTS


class RecentRecords:
    def __init__(self) -> None:
        self._uuids: deque[str] = deque(maxlen=_MOST_RECORDS)
        self._files: deque[tuple[str, LoggedFile | LoggedAttachment]] = deque(maxlen=MOST_EVENTS)

    @property
    def latest(self) -> str:
        return self._uuids[-1]

    def add(self, uuid: str) -> None:
        self._uuids.append(uuid)

    def add_files(self, files: Iterable[LoggedFile | LoggedAttachment]) -> None:
        """Note the files of the latest record."""
        self._files += ((self.latest, file) for file in files)

    def preserved_by(self, about: object) -> dict[str, list[LoggedFile | LoggedAttachment]]:
        """Return the ids that a `compactMetadata` names, in order, each with the files of its record."""
        kept: dict[str, list[LoggedFile | LoggedAttachment]] = {uuid: [] for uuid in self._named(about)}
        for uuid, file in self._files:
            kept.get(uuid, []).append(file)
        return kept

    def _named(self, about: object) -> list[str]:
        if not isinstance(about, dict):
            return []
        if named := preserved_ids(about):
            return named
        head, tail = (text(about.get("preservedSegment"), end) for end in ("headUuid", "tailUuid"))
        if head not in self._uuids:
            return [head] if head else []
        uuids = list(self._uuids)
        return uuids[uuids.index(head) : uuids.index(tail) + 1 if tail in uuids else None]
