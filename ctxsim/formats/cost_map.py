"""The JSON of `map`."""

from ctxsim.analysis.map.cost_map import CostMap
from ctxsim.formats.document import Document, Model
from ctxsim.paths.native import outer


class Group(Model):
    """The files whose read loads the same set of instruction files."""

    loads: list[str]
    tokens: int
    """The sum over `loads`, without the start and without the text of the file that is read."""
    files: list[str]


class LazyFile(Model):
    path: str
    tokens: int
    patterns: list[str]
    """As written. Empty unless it is a path rule."""
    reach: int
    """How many files load it."""


class LazySkill(Model):
    """A skill that a read wakes. Its entry in the listing is in no group's tokens."""

    path: str
    tokens: int
    """Of its entry. 0 if no read lists it."""
    reach: int


class Map(Document):
    folder: str
    """The launch folder."""
    startup: list[str]
    """The instruction files that load at the start."""
    startup_tokens: int
    """Of all that the start holds, as in `show`."""
    startup_tokens_by_kind: dict[str, int]
    startup_at_least: bool
    """Whether something of unknown size is left out."""
    groups: list[Group]
    """The dearest first. Each file is in exactly one, so `loads` may be empty."""
    lazy_files: list[LazyFile]
    skills: list[LazySkill]

    @classmethod
    def of(cls, found: CostMap) -> "Map":
        return cls(
            client=found.client,
            counter=found.counter,
            folder=outer(found.folder),
            startup=[outer(item.path) for item in found.startup if item.path and item.kind == "instructions"],
            startup_tokens=found.startup_tokens,
            startup_tokens_by_kind={
                kind: sum(item.tokens for item in items) for kind, items in found.startup_by_kind.items()
            },
            startup_at_least=not all(item.size_known for item in found.startup),
            groups=[
                Group(loads=list(map(outer, group.loads)), tokens=group.tokens, files=list(map(outer, group.files)))
                for group in found.groups
            ],
            lazy_files=[
                LazyFile(path=outer(file.path), tokens=file.tokens, patterns=file.written_patterns, reach=file.count)
                for file in found.lazy_files
            ],
            skills=[LazySkill(path=outer(one.path), tokens=one.tokens, reach=len(one.reach)) for one in found.skills],
        )
