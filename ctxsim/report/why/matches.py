"""The lines that hold a phrase."""

from dataclasses import dataclass

from ctxsim.analysis.why.answer import Why


@dataclass(frozen=True)
class Match:
    """One instruction line that holds a phrase."""

    text: str
    """The line. If the phrase runs over several lines, they are joined."""
    why: Why
    """Why the line reaches the model, or why not."""

    @property
    def path(self) -> str:
        return self.why.path

    @property
    def line(self) -> int | None:
        """None if the model has the text and no file does, as with a hook's output."""
        return self.why.line

    @property
    def loaded(self) -> bool:
        """Whether the line reaches the model."""
        return self.why.loaded
