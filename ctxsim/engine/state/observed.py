"""What a transcript says of one event, in place of what would be simulated."""

from typing import NamedTuple


class Observed(NamedTuple):
    """None leaves a part to the simulation."""

    brought_back: tuple[str, ...] | None = None
    """For a compaction: the paths that took its places, in order."""
    hook_texts: tuple[tuple[str, str], ...] | None = None
    """The name of each hook's event, and its text as it entered."""
    subagent: tuple["Observed", ...] = ()
    """For a subagent event: its start, then one for each of its events."""

    def in_subagent(self, step: int) -> "Observed":
        return self.subagent[step] if step < len(self.subagent) else UNOBSERVED


UNOBSERVED = Observed()
