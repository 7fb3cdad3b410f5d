"""One pattern of a rule. Decisions hold these, so it is kept apart from the matcher, which most runs do not import."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pattern:
    """A pattern, and where it is written."""

    text: str
    """What is matched: braces are expanded and a final `/**` is gone."""
    written: str
    """The comma-separated part that it came from, as the user wrote it."""
    line: int
