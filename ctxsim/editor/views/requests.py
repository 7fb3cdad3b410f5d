"""One function for each of the extension's requests.

Those about the timeline import their modules when first asked. Scenarios need pydantic, and a view that only follows
the editor should not wait for it.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from ctxsim.api.editing import choices
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.overview import title
from ctxsim.api.editing.status import status
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.api.values import CtxsimError, paths
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folders import OpenFolder
from ctxsim.editor.server import Server, refusing
from ctxsim.editor.views import context, forms, icons, pages
from ctxsim.editor.views.tree import Json, as_json
from ctxsim.report.editor.choices import PickerChoice

PROTOCOL = 1
Answer = Callable[[Server, Json], object]


def register(server: Server) -> None:
    def offer(name: str, answer: Answer) -> None:
        @server.feature(f"ctxsim/{name}")
        def handle(params: Any) -> object:
            with refusing():
                return answer(server, forms.checked(params, _NEEDED.get(name, ())))

    for name, answer in _ANSWERS.items():
        offer(name, answer)


def _folder(server: Server, params: Json) -> OpenFolder:
    if "folder" not in params:
        return server.folders.of(None)
    if folder := server.folders.at(path_of(params["folder"])):
        return folder
    raise CtxsimError("That folder is no longer in the workspace.")


def _path(uri: str) -> str:
    if path := path_of(uri):
        return path
    raise CtxsimError(f"{uri} is not a file.")


def _viewpoint(project: EditedProject, params: Json) -> Viewpoint:
    if "timeline" not in params:
        return Viewpoint.after_read(project, path_of(params.get("file", "")))
    from ctxsim.api.editing.timelines import EditableTimeline

    return EditableTimeline(**params["timeline"]).play(project, until=params.get("step"))


def _context(server: Server, params: Json) -> Json:
    folder, params = _follow_editor(server, params)
    answer: Json = {"folder": folder.uri, **{key: params[key] for key in ("file", "step") if key in params}}
    try:
        viewpoint = _viewpoint(folder.project, params)
        figure = status(viewpoint)
        return answer | {
            "title": title(viewpoint, names_project=len(list(server.folders)) > 1),
            "rows": as_json(context.rows(viewpoint)),
            "status": {"text": figure.text, "tooltip": figure.tooltip, "warning": figure.warning},
        }
    except CtxsimError as error:
        # The answer still names the folder, so that the user can pick another launch for it.
        problem = folder.project.shortened(str(error))
        failed = {"text": "ctxsim", "tooltip": problem, "warning": True}
        return answer | {"title": "", "rows": [], "problem": problem, "status": failed}


def _follow_editor(server: Server, params: Json) -> tuple[OpenFolder, Json]:
    """While a rule is edited, the view stays with the file that it was about, to show what the edit does to that."""
    folders, opened = server.folders, path_of(params.get("opened", ""))
    if "folder" in params and folders.at(path_of(params["folder"])) is None:
        params = {"opened": params["opened"]} if opened else {}
    before = _folder(server, params)
    if opened is None:
        folder = None if "step" in params else folders.containing(path_of(params.get("file", "")))
        return folders.show(folder or before), params
    folder = folders.show(folders.containing(opened) or before)
    with suppress(CtxsimError):
        if folder.project.is_configuration(opened) or ".ctxsim." in paths.name(opened):
            return folder, params if folder is before else {}
    return folder, {"file": params["opened"]}


def _live(server: Server, params: Json) -> Json:
    from ctxsim.editor.views import live

    file = path_of(params.get("file", ""))
    return live.answer(server.folders.of(file).project, file)


def _preview(server: Server, params: Json) -> Json:
    return pages.preview(_viewpoint(_folder(server, params).project, params))


def _why(server: Server, params: Json) -> Json:
    return pages.why(_viewpoint(_folder(server, params).project, params), _path(params["about"]), params.get("line"))


def _events(server: Server, params: Json) -> list[Json]:
    return [
        {
            "name": event.name,
            "label": event.word,
            "description": event.summary,
            "icon": icons.of_event(event.name),
            "asks": event.asks,
            "canBeParallel": event.can_be_parallel,
        }
        for event in choices.events()
    ]


def _choices(server: Server, params: Json) -> list[Json]:
    if params["kind"] not in _CHOICES:
        raise JsonRpcInvalidParams(f"`kind` must be one of {', '.join(_CHOICES)}.")
    offered = _CHOICES[params["kind"]](_folder(server, params).project, params)
    return [
        {"label": label, "description": description} | ({} if value is None else {"value": value})
        for label, description, value in offered
    ]


def _choose(server: Server, params: Json) -> Json | None:
    """Return the folder's timeline, if it is given, without a setting of its own for the `kind` that was picked."""
    folder, released = _folder(server, params), None
    if "timeline" in params and params.get("kind") in _SCENARIO_KEYS:
        from ctxsim.api.editing.timelines import EditableTimeline

        timeline = EditableTimeline(**params["timeline"])
        released = asdict(timeline.released(folder.project, _SCENARIO_KEYS[params["kind"]]))
    folder.choose(params["launch"])
    server.setup_changed()
    return released


def _timeline(server: Server, params: Json) -> list[Json]:
    from ctxsim.api.editing.timelines import EditableTimeline
    from ctxsim.editor.views import timeline

    return as_json(timeline.rows(_folder(server, params).project, EditableTimeline(**params["timeline"])))


def _save_scenario(server: Server, params: Json) -> Json:
    from ctxsim.api.editing.saving import as_scenario_file
    from ctxsim.api.editing.timelines import EditableTimeline

    project = _folder(server, params).project
    target = _path(params["to"]) if "to" in params else paths.child(project.path, "timeline.ctxsim.yaml")
    saved = as_scenario_file(project, EditableTimeline(**params["timeline"]), target)
    return {"text": saved.text, "remark": saved.warning}


def _open_scenario(server: Server, params: Json) -> Json:
    from ctxsim.api.editing.timelines import EditableTimeline

    path, folders = _path(params["file"]), server.folders
    timeline = EditableTimeline.load(path)
    # Of nested folders, the deepest may hold the file and yet lie outside the launch folder.
    folder = folders.containing(timeline.launch_folder) or folders.of(path)
    return asdict(timeline) | {"folder": folder.uri}


def _shown_settings(params: Json) -> Json:
    """The settings of a scenario that is shown. They win over the pickers, until a picker is used."""
    settings: Json = params.get("timeline", {}).get("settings", {})
    return settings


_SCENARIO_KEYS = {"client": "client", "model": "model", "launchFolder": "cwd"}
_NEEDED = {
    "why": ["about"],
    "choices": ["kind"],
    "choose": ["launch"],
    "timeline": ["timeline"],
    "saveScenario": ["timeline"],
    "openScenario": ["file"],
}
_CHOICES: Mapping[str, Callable[[EditedProject, Json], Iterable[PickerChoice]]] = {
    "client": lambda project, params: choices.versions(project, _shown_settings(params)),
    "model": lambda project, params: choices.models(project, _shown_settings(params)),
    "launchFolder": lambda project, params: choices.launch_folders(
        project, _shown_settings(params), path_of(params.get("file", ""))
    ),
    "skill": lambda project, params: choices.skills(_viewpoint(project, params)),
    "subagent": lambda project, params: choices.subagents(_viewpoint(project, params)),
}
_ANSWERS: Mapping[str, Answer] = {
    "context": _context,
    "live": _live,
    "preview": _preview,
    "why": _why,
    "events": _events,
    "choices": _choices,
    "choose": _choose,
    "timeline": _timeline,
    "saveScenario": _save_scenario,
    "openScenario": _open_scenario,
}
