"""The folders of the workspace, and which of them a file belongs to."""

from collections.abc import Iterator

from ctxsim import paths
from ctxsim.api.options import Options
from ctxsim.editor.addresses import path_of, uri_of
from ctxsim.editor.buffers import Buffers
from ctxsim.editor.folder import Folder


class Folders:
    def __init__(self, options: Options, launch_folder: str | None, fallback: str) -> None:
        """`launch_folder` counts in the folder that holds it. `fallback` serves an editor that names no folder."""
        self.buffers = Buffers()
        self._options, self._launch_folder = options, launch_folder
        self._fallback = self._made(uri_of(fallback), fallback)
        self._named: dict[str, Folder] = {}
        self._latest: Folder | None = None

    def __iter__(self) -> Iterator[Folder]:
        return iter(list(self._named.values()) or [self._fallback])

    def keep(self, uris: list[str]) -> None:
        located = {path: uri for uri in uris if (path := path_of(uri))}
        self._named = {path: self._named.get(path) or self._made(uri, path) for path, uri in located.items()}

    def owner(self, path: str | None) -> Folder | None:
        holding = (folder for folder in self if path and paths.is_within(path, folder.path))
        return max(holding, key=lambda folder: len(folder.path), default=None)

    def of(self, path: str | None) -> Folder:
        """A file outside them all, such as the user's own CLAUDE.md, is seen from the one that was last shown."""
        return self.owner(path) or next((folder for folder in self if folder is self._latest), next(iter(self)))

    def shown(self, folder: Folder) -> Folder:
        self._latest = folder
        return folder

    def _made(self, uri: str, path: str) -> Folder:
        named = self._launch_folder
        inside = paths.relative(named, path) if named and paths.is_within(named, path) else ""
        return Folder(uri, path, self._options, inside or ".", self.buffers.unsaved)
