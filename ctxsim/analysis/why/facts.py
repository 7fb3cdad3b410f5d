"""What is known about one file, one line, or one place where a phrase stands."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from ctxsim.analysis.why.causes import FileCause
from ctxsim.analysis.why.notes import CutShort, FileNote
from ctxsim.engine.decisions import Place
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import Kind
from ctxsim.text.markdown.document import Removal


class FileFacts(NamedTuple):
    path: str
    reason: str
    """A `Reason`, or one of the words that only `why` has. It appears in JSON."""
    cause: FileCause
    chain: tuple[Place, ...] = ()
    notes: tuple[FileNote, ...] = ()
    loaded: bool = False
    certain: bool = True
    loads_after: tuple[Event, ...] = ()

    def with_notes(self, *notes: FileNote) -> "FileFacts":
        return self._replace(notes=(*self.notes, *notes))


class SimpleLoss(Enum):
    """The ways of losing a line that have no details."""

    TEXT_UNKNOWN = auto()
    CHANGED = auto()
    BLANK = auto()
    NOT_IN_LISTING = auto()
    ONLY_NAME_LISTED = auto()
    DESCRIPTION_CUT = auto()


class PastIndexLimit(NamedTuple):
    by: Literal["lines", "size"]
    last_kept: int


class OutsideHeldPart(NamedTuple):
    kind: Kind


class LineLoss(NamedTuple):
    """Why a line, or a part of it, does not reach the model."""

    reason: str
    cause: SimpleLoss | Removal | PastIndexLimit | CutShort | OutsideHeldPart
    is_partial: bool = False


class LineFacts(NamedTuple):
    file: FileFacts
    line: int
    loaded: bool
    reason: str
    loss: LineLoss | None = None
    carried_by: Kind | None = None
    """The kind of item that has the line, if that is not the loaded file: a read, say, or a listing."""

    @property
    def loads_after(self) -> tuple[Event, ...]:
        """No event helps a line that its file loses on loading."""
        return () if self.loss and not self.loss.is_partial else self.file.loads_after


class PhraseHit(NamedTuple):
    text: str
    file: FileFacts
    line: LineFacts | None
    """Of the line on which the phrase starts. None if the text is in context but not in the file."""

    @property
    def loaded(self) -> bool:
        return self.line.loaded if self.line else self.file.loaded
