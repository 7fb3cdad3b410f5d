"""The JSON of `map`. These are plain dicts, so that printing one does not wait for pydantic's import."""

from typing import Literal

from typing_extensions import TypedDict

from ctxsim.analysis.map.cost_map import MapFacts
from ctxsim.analysis.map.survey import Group
from ctxsim.paths.native import outer


class GroupJson(TypedDict):
    """The files whose read loads the same set of instruction files."""

    loads: list[str]
    tokens: int
    """The sum over `loads`, without the start and without the text of the file that is read."""
    files: list[str]


class ReadJson(GroupJson):
    """The files of a group whose read also adds the same hook output, and triggers the same skills."""

    hook_tokens: int
    skill_tokens: int
    """The size of those skills' entries in the listing."""
    total: int
    """The whole cost of the read: `tokens`, `hook_tokens` and `skill_tokens`."""


class LazyFileJson(TypedDict):
    path: str
    tokens: int
    patterns: list[str]
    """As written. Empty unless it is a path rule."""
    reach: int
    """How many files load it."""


class LazySkillJson(TypedDict):
    """A skill that a read can trigger. A group's tokens do not include its entry in the listing."""

    path: str
    tokens: int
    """The size of its entry, or 0 if no read lists it."""
    reach: int


class MapJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""
    folder: str
    """The launch folder."""
    startup: list[str]
    """The instruction files that load at the start."""
    startup_tokens: int
    """The size of all that the start holds, as in `show`."""
    startup_tokens_by_kind: dict[str, int]
    startup_at_least: bool
    """Whether something of unknown size is left out."""
    groups: list[GroupJson]
    """The most expensive comes first. Each file is in exactly one group, so `loads` may be empty."""
    reads: list[ReadJson]
    """The reads that cost more than their group's `tokens`, most expensive first."""
    lazy_files: list[LazyFileJson]
    skills: list[LazySkillJson]


def _read_json(read: Group) -> ReadJson:
    return ReadJson(
        loads=list(map(outer, read.loads)),
        tokens=sum(item.tokens for item in read.items),
        files=list(map(outer, read.files)),
        hook_tokens=sum(item.tokens for item in read.extras if item.kind == "hook"),
        skill_tokens=sum(item.tokens for item in read.extras if item.kind == "skill_listing"),
        total=read.tokens,
    )


def map_json(facts: MapFacts) -> MapJson:
    setup, startup = facts.setup, facts.startup
    return MapJson(
        schema=1,
        client=setup.client.version,
        model=setup.model.name,
        counter=setup.launch.counter.name,
        folder=outer(setup.cwd),
        startup=[outer(item.path) for item in startup if item.path and item.kind == "instructions"],
        startup_tokens=sum(item.tokens for item in startup),
        startup_tokens_by_kind={
            kind: sum(item.tokens for item in items) for kind, items in facts.startup_by_kind.items()
        },
        startup_at_least=not all(item.size_known for item in startup),
        groups=[
            GroupJson(loads=list(map(outer, group.loads)), tokens=group.tokens, files=list(map(outer, group.files)))
            for group in facts.survey.groups
        ],
        reads=[_read_json(read) for read in facts.survey.reads if read.extras],
        lazy_files=[
            LazyFileJson(path=outer(file.path), tokens=file.tokens, patterns=file.written_patterns, reach=file.count)
            for file in facts.lazy_files
        ],
        skills=[
            LazySkillJson(path=outer(skill.path), tokens=skill.tokens, reach=len(skill.reach))
            for skill in facts.survey.skills
        ],
    )
