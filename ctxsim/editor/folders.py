"""The folders of the workspace, and which of them a file belongs to."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.unsaved import UnsavedFiles
from ctxsim.api.launch.options import Options
from ctxsim.api.values import paths
from ctxsim.editor.addresses import path_of, uri_of


class OpenFolder(NamedTuple):
    uri: str
    project: EditedProject

    def choose(self, launch: Mapping[str, str]) -> None:
        """Use a `Launch` of the extension's protocol."""
        client, model, folder = map(launch.get, ("client", "model", "launchFolder"))
        self.project.choose(client=client, model=model, launch_folder=folder)


class Folders:
    def __init__(self, options: Options, launch_folder: str | None, fallback: str) -> None:
        """`launch_folder` applies to the folder that holds it. `fallback` serves an editor that names no folder."""
        self.unsaved = UnsavedFiles()
        self._options, self._launch_folder = options, launch_folder
        self._fallback = self._open(uri_of(fallback), fallback)
        self._by_path: dict[str, OpenFolder] = {}
        self._last_shown: OpenFolder | None = None

    def __iter__(self) -> Iterator[OpenFolder]:
        return iter(list(self._by_path.values()) or [self._fallback])

    def keep(self, uris: list[str]) -> None:
        """Make these the folders of the workspace."""
        located = {path_of(uri): uri for uri in uris}
        self._by_path = {
            path: self._by_path.get(path) or self._open(uri, path) for path, uri in located.items() if path
        }

    def at(self, path: str | None) -> OpenFolder | None:
        return next((folder for folder in self if folder.project.path == path), None)

    def containing(self, path: str | None) -> OpenFolder | None:
        found = (folder for folder in self if path and paths.is_within(path, folder.project.path))
        return max(found, key=lambda folder: len(folder.project.path), default=None)

    def of(self, path: str | None) -> OpenFolder:
        """A file outside them all, such as the user's own CLAUDE.md, is seen from the one that was last shown."""
        last_shown = next((folder for folder in self if folder is self._last_shown), None)
        return self.containing(path) or last_shown or next(iter(self))

    def show(self, folder: OpenFolder) -> OpenFolder:
        self._last_shown = folder
        return folder

    def _open(self, uri: str, path: str) -> OpenFolder:
        launch_folder = self._launch_folder
        inside = paths.relative(launch_folder, path) if launch_folder and paths.is_within(launch_folder, path) else ""
        return OpenFolder(uri, EditedProject(path, self._options, inside or ".", self.unsaved.texts))
