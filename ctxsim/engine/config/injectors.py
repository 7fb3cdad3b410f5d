"""Models of memory systems, for what-if experiments."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ctxsim.errors import CtxsimError, suggestion

MOMENTS = ("start", "resume", "clear", "compact", "prompt", "read")
_MOST_CHARACTERS = 4_000_000
_WRITTEN = r"([a-z+]+):([0-9]{1,9})x([0-9]{1,9})"


@dataclass(frozen=True)
class Injector:
    """A model of a memory system: at each moment in `on`, it adds `notes` notes of `size` characters."""

    name: str
    on: Collection[str]
    notes: int
    size: int
    through_hook: bool = True
    """Whether the cap on a hook's output applies."""
    min_file_size: int = 0
    """In bytes: the read of a smaller file adds nothing."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "on", (self.on,) if isinstance(self.on, str) else tuple(self.on))
        for moment in self.on:
            if moment not in MOMENTS:
                raise CtxsimError(f"An injector cannot run on {moment!r}; {suggestion(moment, MOMENTS)}")
        if self.notes < 1 or self.size < 1 or self.notes * self.size > _MOST_CHARACTERS:
            raise CtxsimError(f"An injector's notes must come to between 1 and {_MOST_CHARACTERS:,} characters.")


_AFRESH = ("start", "clear", "compact")
PRESETS: Mapping[str, tuple[Injector, ...]] = {
    "claude-mem": (
        Injector("claude-mem", _AFRESH, notes=60, size=120),
        Injector("claude-mem", ("read",), notes=15, size=100, min_file_size=1_500),
    ),
    "memsearch": (Injector("memsearch", (*_AFRESH, "resume"), notes=80, size=110),),
    "mcp-memory": (
        Injector("mcp-memory", _AFRESH, notes=1, size=2_000, through_hook=False),
        Injector("mcp-memory", _AFRESH, notes=20, size=200, through_hook=False),
    ),
    "indexed-folder": (Injector("indexed-folder", _AFRESH, notes=50, size=120, through_hook=False),),
}
"""docs/tokens.md says which figures come from each system's source, and which are assumed."""


def injectors(given: str | Injector) -> tuple[Injector, ...]:
    """From a preset's name, or from `MOMENT+MOMENT:NOTESxSIZE`."""
    if isinstance(given, Injector):
        return (given,)
    if written := re.fullmatch(_WRITTEN, given):
        return (Injector(given, written[1].split("+"), int(written[2]), int(written[3])),)
    if given not in PRESETS:
        raise CtxsimError(f"{given!r} is neither a preset nor like start+prompt:5x200; {suggestion(given, PRESETS)}")
    return PRESETS[given]
