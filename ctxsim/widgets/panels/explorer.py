"""The explorer: what is in context after a read of one file."""

from functools import lru_cache

import ipywidgets

from ctxsim.api import exploring
from ctxsim.api.event_types import events
from ctxsim.api.launch.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.report.html.markup import faint, heading, line, notes, page, preformatted
from ctxsim.report.html.timeline import problems
from ctxsim.widgets.panels.controls import ModelPicker, client_picker, control, row
from ctxsim.widgets.panels.panel import Panel
from ctxsim.widgets.panels.picker import Picker


class Explorer(Panel):
    """Shows what is in context after a read of one file.

    You can read and set `file`, `client`, `model` and `launch_folder`. Paths start at the project's launch folder.
    """

    def __init__(self, project: Project, file: StrPath | None) -> None:
        super().__init__()
        self._project = project
        self._launched = lru_cache(16)(self._launch)
        label, files = exploring.path_labels(project), exploring.files(project)
        self._files = self._picker(Picker("Read", files, label, "Search files"), lambda path: self._set(file=path))
        folders = Picker("Launch in", exploring.folders(project), label, "Search folders", rows=3)
        self._folders = self._picker(folders, lambda path: self._set(folder=path))
        self._clients = client_picker(project)
        self._models = ModelPicker(project)
        self._items, self._text = control(ipywidgets.Dropdown, "Text of"), ipywidgets.HTML()
        self._follow(self._clients, lambda client: self._set(client=client))
        self._follow(self._models.box, lambda name: self._set(model=name or None))
        self._follow(self._items, lambda _: self._show_text())
        self._box.children = [
            row(self._files.box),
            row(self._folders.box),
            row(self._clients, self._models.box, self._button("Read nothing", lambda: self._set(file=None))),
            self._problem,
            self._result,
            row(self._items),
            self._text,
        ]
        self._state: dict[str, str | None] = {"client": project.client, "model": None, "folder": project.folder}
        self.file = file

    @property
    def file(self) -> str | None:
        """The file that is read, or None for the start alone."""
        return self._state["file"]

    @file.setter
    def file(self, path: StrPath | None) -> None:
        self._set(file=None if path is None else exploring.locate(self._project, path))

    @property
    def client(self) -> str:
        return self.project.client

    @client.setter
    def client(self, version: str) -> None:
        self._set(client=version)

    @property
    def model(self) -> str:
        """The id of the model. Set it to an alias or an id, or to None for the project's own."""
        return self.project.model

    @model.setter
    def model(self, name: str | None) -> None:
        self._set(model=name)

    @property
    def launch_folder(self) -> str:
        return self.project.folder

    @launch_folder.setter
    def launch_folder(self, path: StrPath) -> None:
        self._set(folder=exploring.locate(self._project, path))

    @property
    def project(self) -> Project:
        """The project, with the chosen version of Claude Code, model and launch folder."""
        return self._launched(self._state["client"], self._state["model"], self._state["folder"])

    @property
    def session(self) -> Session:
        return self._session

    def __repr__(self) -> str:
        return f"<Explorer: {self._session.context.tokens:,} tokens>"

    def _launch(self, client: str, model: str | None, folder: str) -> Project:
        project = exploring.with_model(self._project, model)
        if (client, folder) == (project.client, project.folder):
            return project
        return project.with_options(client=client, cwd=folder)

    def _set(self, **chosen: str | None) -> None:
        state = self._state | chosen
        start = self._launched(state["client"], state["model"], state["folder"]).start()
        self._session = start.apply(events.Read(state["file"])) if state["file"] else start
        self._state = state
        self._changed()

    def _show(self) -> None:
        answer, label = exploring.explore(self._session), exploring.path_labels(self.project)
        self._files.mark(self.file)
        self._folders.mark(self.launch_folder)
        self._clients.value = self.client
        self._models.mark(self._state["model"])
        self._result.value = page(
            heading(f"After a read of {label(self.file)}" if self.file else "At the start"),
            notes(problems(answer.last_step)),
            answer.context_html,
        )
        self._texts = answer.texts
        self._items.index = None
        self._items.options = [(item.label, index) for index, item in enumerate(answer.texts)]
        if answer.texts:
            instruction_files = (index for index, item in enumerate(answer.texts) if item.is_instruction_file)
            self._items.value = max(instruction_files, default=0)
        self._show_text()

    def _show_text(self) -> None:
        index = self._items.value
        text = "" if index is None else self._texts[index].text
        self._text.value = page(line(faint("Its text is not known.")) if text is None else text and preformatted(text))
