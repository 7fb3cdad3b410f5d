"""One side of a comparison: the instruction files that a launch holds, at the start or after a read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.map.survey import Survey
from ctxsim.engine.catalog import definitions
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.items import Item, public_name

When = Literal["startup", "lazy"]
Key = tuple[str, When]
"""A file can load both at the start and later, so a path alone does not name it."""


class OtherKey(NamedTuple):
    """Names what is in context and is no instruction file."""

    when: When
    kind: str
    name: str | None
    path: str


@dataclass(frozen=True)
class Held:
    text: str
    tokens: int
    size_known: bool = True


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

    @cached_property
    def others(self) -> Mapping[OtherKey, Held]:
        """The rest of the start, and the entries of the skills that a read wakes."""
        parts: dict[OtherKey, list[Item]] = {}
        start = (item for item in self.conversation.latest.context if item.kind != "instructions")
        woken = (skill.entry for skill in self.survey.skills if skill.entry)
        moments: dict[When, Iterable[Item]] = {"startup": start, "lazy": woken}
        for when, items in moments.items():
            for item in items:
                parts.setdefault(OtherKey(when, item.kind, public_name(item), item.path or ""), []).append(item)
        return {
            key: Held(
                "\n\n".join(item.text or item.name or "" for item in items),
                sum(item.tokens for item in items),
                all(item.size_known for item in items),
            )
            for key, items in parts.items()
        }

    @cached_property
    def on_demand(self) -> Mapping[str, str]:
        """The bodies of skills and agents, which wait to be called."""
        world, catalog = self.conversation.state.world, self.conversation.state.process.catalog
        files = (one.path for some in (catalog.skills, self.survey.skills, catalog.agents) for one in some)
        found = (definitions.read(world, path, []) for path in files if path and paths.is_absolute(path))
        return {definition.path: definition.body for definition in found if definition}

    def waking(self, skill: str) -> Sequence[str]:
        return next((one.reach for one in self.survey.skills if one.path == skill), ())

    @property
    def startup_tokens(self) -> int:
        return self.conversation.latest.context.tokens

    @property
    def other_tokens(self) -> int:
        return self.startup_tokens - sum(item.tokens for item in self.conversation.latest.context.instructions)

    @property
    def dearest_read(self) -> int:
        return self.survey.groups[0].tokens if self.survey.groups else 0

    def reach(self, keys: Sequence[tuple[str, str]]) -> int:
        """For how many files at least one of these is in context."""
        if any(when == "startup" for _, when in keys):
            return len(self.survey.files)
        files = (self.survey.lazy_files[path] for path, when in keys if when == "lazy")
        groups = {id(group): group for file in files for group in file.groups}
        return sum(len(group.files) for group in groups.values())
