"""One side of a comparison: the instruction files that a launch holds, at the start or after a read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ctxsim.analysis.survey import Survey
from ctxsim.engine.conversation import Conversation

When = Literal["startup", "lazy"]
Key = tuple[str, When]
"""A file can load both at the start and later, so a path alone does not name it."""


@dataclass(frozen=True)
class Held:
    text: str
    tokens: int


@dataclass(frozen=True, eq=False)
class Side:
    conversation: Conversation
    survey: Survey

    @cached_property
    def held(self) -> Mapping[Key, Held]:
        """Those of the start in their order, then the lazy ones by path."""
        start = self.conversation.latest.context.instructions
        held: dict[Key, Held] = {(item.path or "", "startup"): Held(item.text or "", item.tokens) for item in start}
        return held | {(path, "lazy"): Held(file.text, file.tokens) for path, file in self.survey.lazy_files.items()}

    @property
    def startup_tokens(self) -> int:
        return self.conversation.latest.context.tokens

    @property
    def other_tokens(self) -> int:
        return self.startup_tokens - sum(item.tokens for item in self.conversation.latest.context.instructions)

    @property
    def dearest_read(self) -> int:
        return self.survey.groups[0].tokens if self.survey.groups else 0

    def reach(self, keys: Sequence[Key]) -> int:
        """For how many files at least one of these is in context."""
        if any(when == "startup" for _, when in keys):
            return len(self.survey.files)
        groups = {id(group): group for path, _ in keys for group in self.survey.lazy_files[path].groups}
        return sum(len(group.files) for group in groups.values())
