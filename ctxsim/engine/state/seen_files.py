"""Claude Code's record of the files that a conversation has met. Most of the lifecycle follows from it."""

from enum import Enum, auto
from typing import NamedTuple

from ctxsim.engine.items import Item
from ctxsim.engine.state.ledger import Ledger
from ctxsim.fs.interface import Entry


class SeenAs(Enum):
    LAZY = auto()
    """Loaded by a trigger."""
    STARTUP = auto()
    """In context since the start."""
    READ = auto()
    """Read by the model, mentioned by the user, or attached after a compaction."""
    WRITTEN = auto()
    """Written, edited or viewed in the shell by the model."""
    EXCERPTED = auto()
    """Viewed in the shell by a range of lines. No change to it is reported (shell-range-is-not-watched)."""
    CHANGED = auto()
    """Changed on disk while it was watched."""
    NAMED = auto()
    """Only named after a compaction."""


class Portion(Enum):
    """How much of a file's text Claude Code takes the model to have (mention-after-partial-sight)."""

    WHOLE = auto()
    PART = auto()
    NONE = auto()
    """It was only searched, named, or edited unseen."""


class FileRecord(NamedTuple):
    how: SeenAs
    time: int
    """The file's modification time when the entry was made."""
    raw: str
    partial: bool = False
    """The model has not seen the text as it is on disk."""
    item: Item | None = None
    """What it was loaded as, if it is an instruction file."""
    portion: Portion = Portion.WHOLE
    lines: slice | None = None
    """Those that a mention asked for, if it gave a range."""

    @property
    def is_watched(self) -> bool:
        return self.how in (SeenAs.LAZY, SeenAs.STARTUP, SeenAs.WRITTEN)  # not CHANGED: change-is-reported-once

    @property
    def blocks_loading(self) -> bool:
        return self.how is not SeenAs.NAMED

    def is_current(self, entry: Entry) -> bool:
        return self.time == entry.time and not self.partial and self.portion is Portion.WHOLE


SeenFiles = Ledger[FileRecord]
