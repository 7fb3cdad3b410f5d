"""The explorer: what is in context after a read of one file."""

from collections.abc import Sequence
from functools import lru_cache

import ipywidgets

from ctxsim import paths
from ctxsim.analysis.why.answer import printable
from ctxsim.api.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.engine.events import Read
from ctxsim.report.html.markup import faint, heading, line, notes, page, preformatted
from ctxsim.widgets.panels.controls import control, row
from ctxsim.widgets.panels.panel import Panel
from ctxsim.widgets.panels.picker import Picker
from ctxsim.widgets.views import context, timeline


class Explorer(Panel):
    """`file`, `client` and `launch_folder` can be read and set. Paths start at the project's own launch folder."""

    def __init__(self, project: Project, file: StrPath | None) -> None:
        super().__init__()
        self._project, self._locate = project, project.start()._locate
        self._launched = lru_cache(16)(self._launch)
        names, files = project._inputs.names, project._inputs.fs.files(project.root)
        self._files = self._picker(Picker("Read", files, names, "Search files"), lambda path: self._set(file=path))
        folders = Picker("Launch in", _folders(files, project.root), names, "Search folders", rows=3)
        self._folders = self._picker(folders, lambda path: self._set(folder=path))
        self._clients = control(ipywidgets.Dropdown, "Client", "220px", options=project.CLIENTS)
        self._items, self._text = control(ipywidgets.Dropdown, "Text of"), ipywidgets.HTML()
        self._follow(self._clients, lambda client: self._set(client=client))
        self._follow(self._items, lambda _: self._show_text())
        self._box.children = [
            row(self._files.box),
            row(self._folders.box),
            row(self._clients, self._button("Read nothing", lambda: self._set(file=None))),
            self._problem,
            self._result,
            row(self._items),
            self._text,
        ]
        self._state: dict[str, str | None] = {"client": project.client, "folder": project.folder}
        self.file = file

    @property
    def file(self) -> str | None:
        """The file that is read, or None for the start alone."""
        return self._state["file"]

    @file.setter
    def file(self, path: StrPath | None) -> None:
        self._set(file=None if path is None else self._locate(path))

    @property
    def client(self) -> str:
        return self.project.client

    @client.setter
    def client(self, version: str) -> None:
        self._set(client=version)

    @property
    def launch_folder(self) -> str:
        return self.project.folder

    @launch_folder.setter
    def launch_folder(self, path: StrPath) -> None:
        self._set(folder=self._locate(path))

    @property
    def project(self) -> Project:
        """Launched as chosen."""
        return self._launched(self._state["client"], self._state["folder"])

    @property
    def session(self) -> Session:
        return self._session

    def __repr__(self) -> str:
        return f"<Explorer: {self._session.context.tokens:,} tokens>"

    def _launch(self, client: str, folder: str) -> Project:
        if (client, folder) == (self._project.client, self._project.folder):
            return self._project
        return self._project.with_options(client=client, cwd=folder)

    def _set(self, **chosen: str | None) -> None:
        state = self._state | chosen
        start = self._launched(state["client"], state["folder"]).start()
        self._session = start.apply(Read(state["file"])) if state["file"] else start
        self._state = state
        self._changed()

    def _show(self) -> None:
        step, names = self._session.steps[-1], self.project._inputs.names
        self._files.mark(self.file)
        self._folders.mark(self.launch_folder)
        self._clients.value = self.client
        self._result.value = page(
            heading(f"After a read of {names(self.file)}" if self.file else "At the start"),
            notes(timeline.failures(step, names)),
            context.view(self._session.context).html,
        )
        items = self._shown = list(context.folded(step.context))
        self._items.index = None
        self._items.options = [(printable(context.name(item, names)), place) for place, item in enumerate(items)]
        loaded = [place for place, item in enumerate(items) if item.kind == "instructions"]
        self._items.value = loaded[-1] if loaded else 0 if items else None
        self._show_text()

    def _show_text(self) -> None:
        place = self._items.value
        text = "" if place is None else self._shown[place].text
        self._text.value = page(line(faint("Its text is not known.")) if text is None else text and preformatted(text))


def _folders(files: Sequence[str], root: str) -> list[str]:
    """The shallowest first."""
    found = {root}
    for folder in map(paths.parent, files):
        while folder not in found:
            found.add(folder)
            folder = paths.parent(folder)
    return sorted(found, key=lambda folder: (folder.count("/"), folder))
