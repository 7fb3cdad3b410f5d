"""All the text that can reach the model from one launch: at the start, with a read, by a call or through a pointer."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.loss import pointers
from ctxsim.analysis.map import survey as surveying
from ctxsim.analysis.map.survey import Survey
from ctxsim.engine.catalog import definitions
from ctxsim.engine.catalog.definitions import Definition
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.errors import NotFetched

Way = Literal["startup", "lazy", "call", "pointer", "elsewhere", "never", "unnamed"]
"""How a file's text reaches the model. That of a rule that matches nothing does `never`, and that of a document to
which no pointer leads is `unnamed`. A file is `elsewhere` if it takes a launch in another folder."""
WAYS: tuple[Way, ...] = ("startup", "lazy", "call", "pointer", "elsewhere")
"""Those that work, the surest first."""
_OTHER_TEXTS = ("output_style", "hook", "agent_prompt")


class HeldText(NamedTuple):
    """A file, by the surest way in which it reaches the model."""

    path: str
    way: Way
    text: str


class Reachable:
    """One state of a project. Each part is worked out once, when it is first needed."""

    def __init__(self, conversation: Conversation, survey: Survey | None = None) -> None:
        self.conversation, self.world = conversation, conversation.state.world
        self.survey = survey or surveying.survey(conversation)
        self.unknown: set[str] = set()
        """The documents that a pointer leads to, and whose text a partial clone lacks."""

    @cached_property
    def holders(self) -> Mapping[str, HeldText]:
        """By path: what loads, what can be called, and the repository's documents that these name, at any remove."""
        found: dict[str, HeldText] = {}
        for holder in (*self._loaded(), *self._called()):
            found.setdefault(holder.path, holder)
        fs, root = self.world.fs, self.world.setup.root
        seen = {fs.real(path) for path in found if paths.is_absolute(path)}
        pending, tried = list(found.values()), set[tuple[str, str]]()
        for holder in pending:
            folder = paths.parent(holder.path)
            for name in pointers.document_names(holder.text):
                if (folder, name) in tried:
                    continue
                tried.add((folder, name))
                path = next(filter(fs.is_file, pointers.places(self.world, name, holder.path)), None)
                real = path and fs.real(path)
                if real and real not in seen and paths.is_within(real, root):
                    seen.add(real)
                    if named := self.read(real, "pointer"):
                        found[real] = named
                        pending.append(named)
        return found

    def named(self, wanted: Iterable[str]) -> Iterator[HeldText]:
        """Yield those of `wanted` that a pointer leads to. Unlike `holders`, they may be of any kind, and anywhere."""
        fs = self.world.fs
        followed = ((fs.real(path), path) for path in wanted)
        left = {real: path for real, path in followed if real}
        endings = {paths.name(path) for pair in left.items() for path in pair}
        pending = list(self.holders.values()) if left else []
        for holder in pending:
            if len(endings) < 50 and not any(ending.split(" ")[-1] in holder.text for ending in endings):
                continue
            for name in pointers.names(holder.text):
                for place in pointers.places(self.world, name, holder.path) if paths.name(name) in endings else ():
                    if (path := left.pop(fs.real(place) or "", None)) and (found := self.read(path, "pointer")):
                        pending.append(found)
                        yield found

    def read(self, path: str, way: Way) -> HeldText | None:
        entry = self.world.fs.stat(path)
        if (
            not entry
            or entry.size > self.world.client.instruction_bytes
            or (way == "pointer" and self._is_denied(path))
        ):
            return None
        try:
            text = self.world.fs.text(path)
        except NotFetched:
            self.unknown.add(path)
            return None
        return None if text is None else HeldText(path, way, text)

    @cached_property
    def callable(self) -> Mapping[str, Definition]:
        """By name: the skills and agents that the model or the user can call."""
        catalog, world = self.conversation.state.process.catalog, self.world
        waiting = {skill.path: skill for skill in self.survey.skills}
        found = {agent.name: agent.definition for agent in catalog.agents if agent.definition}
        for skill in reversed(catalog.skills):
            lazy = waiting.pop(skill.path, None)
            if (lazy is None or lazy.reach) and not (
                skill.barred(world, typed=True) and skill.barred(world, typed=False)
            ):
                found[f"/{skill.name}"] = skill.definition
        for path, nested in waiting.items():
            if nested.reach and (definition := definitions.read(world, path, [])):
                name = f"/{paths.name(paths.parent(path))}"
                found[path if name in found else name] = definition
        return found

    @cached_property
    def sample(self) -> list[str]:
        """A few files whose reads together load all that any read loads."""
        reaches = (*(group.files for group in self.survey.groups), *(skill.reach for skill in self.survey.skills))
        return sorted({files[-1] for files in reaches if files})

    def _is_denied(self, path: str) -> bool:
        denials = self.world.denials
        return bool(denials.of_tool("Read", path) or denials.of_path(path, "Read"))

    def _loaded(self) -> Iterator[HeldText]:
        others: dict[str, list[str]] = {}
        for item in self.conversation.latest.context:
            if item.kind == "instructions":
                yield HeldText(item.path or "", "startup", item.text or "")
            elif item.kind in _OTHER_TEXTS and item.path and item.text and item.size_known:
                others.setdefault(item.path, []).append(item.text)
        yield from (HeldText(path, "startup", "\n\n".join(texts)) for path, texts in others.items())
        yield from (HeldText(path, "lazy", file.text) for path, file in self.survey.lazy_files.items() if file.groups)

    def _called(self) -> Iterator[HeldText]:
        for definition in self.callable.values():
            # The description takes the place of the frontmatter, so that the body keeps its lines.
            about = " ".join(f"{definition.text('description')} {definition.text('when_to_use')}".split())
            raw = self.world.fs.text(definition.path) if paths.is_absolute(definition.path) else None
            skipped = raw.count("\n") - definition.body.count("\n") if raw else 2
            yield HeldText(definition.path, "call", about + "\n" * skipped + definition.body)
