"""One side of a comparison: what a launch loads at the start, and after a read."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ctxsim.analysis.loss.reachable import Reachable
from ctxsim.analysis.map.survey import Survey
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.items import Item, public_name

When = Literal["startup", "lazy"]
FileKey = tuple[str, When]
"""A file can load both at the start and later, so its path is not enough to identify it."""


class ItemKey(NamedTuple):
    """Identifies something in context that is not an instruction file."""

    when: When
    kind: str
    name: str | None
    path: str


class LoadedText(NamedTuple):
    text: str
    tokens: int
    size_known: bool = True


class DiffSide:
    """A conversation at its start, with the survey of its reads."""

    def __init__(self, conversation: Conversation, survey: Survey) -> None:
        self.conversation, self.survey = conversation, survey
        self.reachable = Reachable(conversation, survey)

    @cached_property
    def instructions(self) -> Mapping[FileKey, LoadedText]:
        """The startup files come first, in their order, and then the lazy files by path."""
        texts: dict[FileKey, LoadedText] = {}
        for item in self.conversation.latest.context.instructions:
            texts[item.path or "", "startup"] = LoadedText(item.text or "", item.tokens)
        for path, file in self.survey.lazy_files.items():
            texts[path, "lazy"] = LoadedText(file.text, file.tokens)
        return texts

    @cached_property
    def others(self) -> Mapping[ItemKey, LoadedText]:
        """The rest of the start, and what a read adds: hook output, and the entries of the skills that it triggers."""
        parts: dict[ItemKey, list[Item]] = {}
        loaded: dict[When, Iterable[Item]] = {
            "startup": (item for item in self.conversation.latest.context if item.kind != "instructions"),
            "lazy": (*(skill.entry for skill in self.survey.skills if skill.entry), *self._hooks_at_reads),
        }
        for when, items in loaded.items():
            for item in items:
                parts.setdefault(ItemKey(when, item.kind, public_name(item), item.path or ""), []).append(item)
        return {
            key: LoadedText(
                "\n\n".join(item.text or item.name or "" for item in items),
                sum(item.tokens for item in items),
                all(item.size_known for item in items),
            )
            for key, items in parts.items()
        }

    @property
    def startup_tokens(self) -> int:
        return self.conversation.latest.context.tokens

    @property
    def startup_at_least(self) -> bool:
        return not all(item.size_known for item in self.conversation.latest.context)

    @property
    def other_tokens(self) -> int:
        return self.startup_tokens - sum(item.tokens for item in self.conversation.latest.context.instructions)

    @property
    def most_expensive_read(self) -> int:
        return self.survey.reads[0].tokens if self.survey.reads else 0

    @cached_property
    def _hooks_at_reads(self) -> Iterable[Item]:
        return dict.fromkeys(item for group in self.survey.reads for item in group.extras if item.kind == "hook")

    def files_that_add(self, key: ItemKey) -> Sequence[str]:
        """Return the files whose read adds a skill's entry or a hook's output."""
        if key.kind != "hook":
            return self.files_that_trigger(key.path)
        hooks = {item for item in self._hooks_at_reads if (public_name(item), item.path) == (key.name, key.path)}
        return [file for group in self.survey.reads if not hooks.isdisjoint(group.extras) for file in group.files]

    def files_that_trigger(self, skill_path: str) -> Sequence[str]:
        return next((skill.reach for skill in self.survey.skills if skill.path == skill_path), ())

    def reach(self, keys: Sequence[tuple[str, str]]) -> int:
        """Return the number of files for which at least one of `keys` is in context."""
        if any(when == "startup" for _, when in keys):
            return len(self.survey.files)
        files = (self.survey.lazy_files[path] for path, when in keys if when == "lazy")
        groups = {id(group): group for file in files for group in file.groups}
        return sum(len(group.files) for group in groups.values())
