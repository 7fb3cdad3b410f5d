"""Claude Code's record of the files that a conversation has met. Most of the lifecycle follows from it."""

from enum import Enum, auto
from typing import NamedTuple

from ctxsim.engine.details import Lines
from ctxsim.engine.items import Item
from ctxsim.engine.state.ledger import Ledger
from ctxsim.fs.interface import Entry

WHOLE_FILE = (1, None)
_SMALL_BYTES = 4096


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
    """Those that were given, if they are not all."""
    asked: tuple[int, int | None] = WHOLE_FILE
    """The first line and the number of lines that a read asked for."""
    differs_from_copy: bool = False
    """A trigger found its text in context, though its white space, comments or frontmatter have changed since."""
    is_blind: bool = False
    """The model has edited it without having seen it as it was then."""

    @property
    def is_watched(self) -> bool:
        return self.how in (SeenAs.LAZY, SeenAs.STARTUP, SeenAs.WRITTEN)  # not CHANGED: change-is-reported-once

    @property
    def blocks_loading(self) -> bool:
        return self.how is not SeenAs.NAMED

    @property
    def is_large(self) -> bool:
        return len(self.raw.encode(errors="replace")) > _SMALL_BYTES

    @property
    def lacks_text(self) -> bool:
        """Claude Code can then tell whether the file has changed, but not how (change-to-large-written-file)."""
        return self.how is SeenAs.WRITTEN and self.is_large

    @property
    def lines_given(self) -> Lines | None:
        """None if they are all of the file, or not known."""
        total = self.raw.removesuffix("\n").count("\n") + 1
        start, stop, _ = (self.lines or slice(None)).indices(total)
        return None if (start, stop) == (0, total) else Lines(start + 1, stop)

    def answers_read(self, entry: Entry, asked: tuple[int, int | None]) -> bool:
        """Return whether the model has had the very lines that it asks for, as they are on disk now."""
        is_same = asked == self.asked and self.time == entry.time and not self.partial
        has_text = self.how in (SeenAs.READ, SeenAs.LAZY, SeenAs.STARTUP, SeenAs.CHANGED)
        return is_same and has_text and (asked != WHOLE_FILE or self.portion is Portion.WHOLE)

    def is_current(self, entry: Entry) -> bool:
        """Return whether a mention adds nothing. Of large files, only instructions count (mention-of-large-file)."""
        is_whole = not self.partial and self.portion is Portion.WHOLE
        counts = not self.is_large or self.how in (SeenAs.LAZY, SeenAs.STARTUP, SeenAs.CHANGED)
        return self.time == entry.time and is_whole and counts


SeenFiles = Ledger[FileRecord]
