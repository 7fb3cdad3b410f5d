"""What the pickers offer."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.file_index import FileIndex, has_instruction_name
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.engine import events as event_types
from ctxsim.engine.events import EventType, FileEvent, Parallel, Skill, Subagent, ToolCall
from ctxsim.engine.instructions.places import owner
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.engine.tables.models import MODELS
from ctxsim.errors import CtxsimError
from ctxsim.report.editor import choices as words
from ctxsim.report.editor.choices import PickerChoice

Asks = Literal["nothing", "path", "text", "skill", "subagent", "calls"]
Settings = Mapping[str, Any]
"""The keys of the scenario that is shown, if any."""


class EventChoice(NamedTuple):
    name: str
    word: str
    summary: str
    asks: Asks
    """What the user must give next. For a skill or a subagent, there is a list to choose from."""
    can_be_parallel: bool


def events() -> list[EventChoice]:
    """Return each event that can be typed as one word."""
    return [
        EventChoice(name, declared.word, declared.summary, _asks(declared), _can_be_parallel(declared))
        for name, declared in event_types.WORDS.items()
    ]


def versions(project: EditedProject, scenario: Settings) -> Iterator[PickerChoice]:
    chosen = scenario.get("client") or project.chosen_client
    yield words.default_version(project.given.get("client"), is_current=chosen is None)
    yield from (words.named(client.version, is_current=client.version == chosen) for client in reversed(CLIENTS))


def models(project: EditedProject, scenario: Settings) -> Iterator[PickerChoice]:
    chosen = scenario.get("model") or project.chosen_model
    yield words.default_model(project.given.get("model"), is_current=chosen is None)
    yield from (words.named(name, is_current=name == chosen) for name in MODELS)


def launch_folders(project: EditedProject, scenario: Settings, open_file: str | None) -> Iterator[PickerChoice]:
    """They are found from the top of the workspace folder, since the chosen one may be gone."""
    if scenario.get("files") is not None:
        raise CtxsimError("This scenario has files of its own, so only its `cwd` sets the launch folder.")
    top = project.saved._inputs
    current = paths.join(top.folder, scenario.get("cwd", project.launch_folder))
    index = FileIndex(top.fs, top.root)
    configured = [paths.join(top.root, name) for name in top.config.launch_folders or ()]
    near = [paths.parent(project.engine_path(open_file))] if open_file else []
    others = {*(owner(path) for path in index.related if has_instruction_name(path)), *index.with_manifest}
    for path in dict.fromkeys((top.folder, top.root, *configured, *near, *sorted(others))):
        if paths.is_within(path, top.root) and top.fs.is_folder(path):
            folder = paths.relative(path, top.folder) or "."
            is_configured, is_current = path in configured, path == current
            yield words.launch_folder(
                folder, paths.name(project.path), is_configured=is_configured, is_current=is_current
            )


def skills(viewpoint: Viewpoint) -> Iterator[PickerChoice]:
    state = viewpoint.conversation.state
    known = (*skill_triggers.available(state), *skill_triggers.waiting(state))
    descriptions = {skill.name: skill.description for skill in reversed(known)}
    return (words.skill(name, descriptions[name]) for name in sorted(descriptions))


def subagents(viewpoint: Viewpoint) -> Iterator[PickerChoice]:
    agents = viewpoint.conversation.state.process.catalog.agents
    return (words.agent(agent.name, agent.description, is_built_in=not agent.path) for agent in agents)


def _can_be_parallel(declared: EventType) -> bool:
    return issubclass(declared.cls, ToolCall) and declared.cls is not Parallel


def _asks(declared: EventType) -> Asks:
    if declared.cls is Parallel:
        return "calls"
    if issubclass(declared.cls, FileEvent):
        return "path"
    if issubclass(declared.cls, Skill):
        return "skill"
    if issubclass(declared.cls, Subagent):
        return "subagent"
    return "text" if declared.placeholder else "nothing"
