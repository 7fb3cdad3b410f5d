"""What the pickers offer."""

from collections.abc import Callable, Iterator, Mapping

from ctxsim import paths
from ctxsim.analysis.checks.file_index import FileIndex, has_instruction_name
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folder import Folder
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.rows import Json
from ctxsim.engine.instructions.places import owner
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.tables.clients import CLIENTS


def _choice(label: str, value: str | None, *remarks: object) -> Json:
    choice = {"label": label, "description": " · ".join(str(remark) for remark in remarks if remark)}
    return choice if value is None else choice | {"value": value}


def _clients(folder: Folder, asked: Json) -> Iterator[Json]:
    chosen = folder.chosen.get("client")
    yield _choice("Default", None, folder.given.get("client") or "the newest recorded", chosen is None and "current")
    yield from (_choice(one.version, one.version, one.version == chosen and "current") for one in reversed(CLIENTS))


def _launch_folders(folder: Folder, asked: Json) -> Iterator[Json]:
    """They come from the top of the workspace folder, since the chosen one may be gone."""
    top = folder.saved
    listing = FileIndex(top._inputs.fs, top.root)
    named = [paths.join(top.root, name) for name in top._inputs.config.launch_folders or ()]
    others = {*(owner(path) for path in listing.related if has_instruction_name(path)), *listing.with_manifest}
    file = path_of(asked.get("file", ""))
    near = [paths.parent(folder.inward(file))] if file else []
    for path in dict.fromkeys((top.folder, top.root, *named, *near, *sorted(others))):
        value = paths.relative(path, top.folder) or "."
        label = paths.name(folder.path) if value == "." else value
        marks = (value == "." and "workspace folder", path in named and "in launch_folders")
        if paths.is_within(path, top.root) and top._inputs.fs.is_folder(path):
            yield _choice(label, value, *marks, value == folder.launch_folder and "current")


def _skills(folder: Folder, asked: Json) -> Iterator[Json]:
    state = Moment.of(folder, asked).inquiry.conversation.state
    skills = {
        skill.name: skill for skill in reversed((*skill_triggers.available(state), *skill_triggers.waiting(state)))
    }
    return (_choice(name, name, skill.description) for name, skill in sorted(skills.items()))


def _subagents(folder: Folder, asked: Json) -> Iterator[Json]:
    agents = Moment.of(folder, asked).inquiry.conversation.state.process.catalog.agents
    return (_choice(agent.name, agent.name, agent.description if agent.path else "built in") for agent in agents)


OFFERS: Mapping[str, Callable[[Folder, Json], Iterator[Json]]] = {
    "client": _clients,
    "launchFolder": _launch_folders,
    "skill": _skills,
    "subagent": _subagents,
}
