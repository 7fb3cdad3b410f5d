"""How far a running conversation is from its next compaction, for the Live view, `--follow` and the status line."""

from typing import NamedTuple

from ctxsim.report.wording import Size


class NextCompaction(NamedTuple):
    at: int | None
    """None if automatic compaction is turned off."""
    window: int
    on_refusal: bool
    """There is no threshold, so it comes when the API refuses a request."""

    def words(self, billed: int | None) -> tuple[str, str]:
        """Return a phrase and a sentence. `billed` is the size of the latest request."""
        if billed is not None and billed > self.window:
            why = f"That is more than the window of {self.window:,}, so the next compaction is unknown"
            return "unknown", f"{why}. The transcript does not tell the window: give it with --model or --window."
        if self.at is None:
            return "never: it is turned off", "Automatic compaction is turned off."
        at = f"at {self.at:,}, a full window" if self.on_refusal else f"at {self.at:,}"
        if billed is None:
            return at, f"The next compaction comes {at}."
        if billed >= self.at:
            return f"due now, {at}", f"A compaction is due: it comes {at}."
        left = Size(self.at - billed).phrase
        return f"in {left}, {at}", f"The next compaction comes in {left}, {at}."
