"""One folder of the workspace as a project, with what is kept between requests."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.file_index import FileIndex
from ctxsim.api import checking, config
from ctxsim.api.options import Options
from ctxsim.api.project import Project
from ctxsim.editor.addresses import uri_of
from ctxsim.engine.instructions import memory
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.text.patterns.pattern import Pattern

_NAMES = {name.lower() for name in (*INSTRUCTION_NAMES, "ctxsim.toml")}


class Folder:
    def __init__(self, uri: str, path: str, given: Options, launch_folder: str, unsaved: Mapping[str, str]) -> None:
        """`given` and `launch_folder` are the server's options. `unsaved` changes as the user types."""
        self.uri, self.path, self.unsaved = uri, path, unsaved
        self.given, self._given_folder = given, launch_folder
        self.chosen: Mapping[str, str] = {}
        self._editing: str | None = None
        """The file of the set-up that was last typed in. Its own text cannot take it out of the set-up."""
        self.refresh(relist=True)

    @property
    def options(self) -> Options:
        return self.given | ({"client": self.chosen["client"]} if "client" in self.chosen else {})

    @property
    def launch_folder(self) -> str:
        """From this folder."""
        return self.chosen.get("launchFolder", self._given_folder)

    @cached_property
    def saved(self) -> Project:
        """As on disk, and launched at the top."""
        return Project(self.path, **self.options)

    @cached_property
    def project(self) -> Project:
        return self.saved.with_files(self.unsaved).with_options(cwd=self.launch_folder)

    @cached_property
    def listing(self) -> FileIndex:
        """Kept while the user types, since no keystroke adds a file."""
        return FileIndex(self.project._inputs.fs, self.project.root)

    @property
    def disk(self) -> Disk | None:
        """None if nothing has been looked at since the last refresh."""
        base = self.saved._inputs.tree.base if "saved" in vars(self) else None
        return base if isinstance(base, Disk) else None

    def choose(self, launch: Mapping[str, str]) -> None:
        self.chosen = launch
        self.refresh(relist=True)

    def refresh(self, *, relist: bool) -> None:
        """Look at the disk anew. `relist` says that files may have come or gone."""
        self._forget("saved", "project", "_met")
        self._scenes: dict[str, CheckedLaunch | None] = {}
        if relist:
            self._relist()

    def edited(self, path: str) -> bool:
        """Take in a change of unsaved text, and say whether the set-up has changed with it."""
        try:
            matters = self._scenes.get(path) is not None or self._concerns(path)
            if not self.saved._inputs.fs.stat(path) and (path in self.unsaved) != (
                self.inward(path) in self.listing.files
            ):
                self._relist()
        except CtxsimError:
            matters = True
        self._forget("project")
        if matters:
            self._forget("_met")
            self._scenes, self._editing = {}, path
        return matters

    def scene(self, path: str) -> CheckedLaunch | None:
        """The set-up as the checks of one file see it. None for a file that is no part of it."""
        if path not in self._scenes:
            self._scenes[path] = self._scene(path) if self._concerns(path) else None
        return self._scenes[path]

    def matching(self, patterns: Sequence[Pattern], base: str) -> list[str]:
        key = (base, *(pattern.text for pattern in patterns))
        if key not in self._matches:
            self._matches[key] = list(self.listing.selected(patterns, base))
        return self._matches[key]

    def configures(self, path: str) -> bool:
        """Whether a file's name or place says that it is there to steer the client, and not to be worked on."""
        path, setup = self.inward(path), self.project._inputs.conversation.state.setup
        if paths.name(path).lower() in _NAMES or paths.is_within(path, memory.folder(setup)):
            return True
        if paths.is_within(path, setup.root):
            return "/.claude/" in path[len(setup.root) :].replace("/.claude/worktrees/", "/")
        return any(paths.is_within(path, folder) for folder in (setup.config_dir, setup.launch.managed_dir))

    def inward(self, path: str) -> str:
        """An editor's path as the engine has it. They differ if the folder was opened through a link."""
        return _moved(path, self.path, self.saved.folder)

    def link(self, path: str) -> str:
        """The URI under which the editor knows one of the engine's paths."""
        return uri_of(_moved(path, self.saved.folder, self.path))

    @cached_property
    def _met(self) -> set[str]:
        """The real path of each file that a check may have something to say about, or that an import misses."""
        scene = self._scene(self.project.root)
        imported = (made.path for made in scene.decisions if made.chain)
        named = (*scene.candidates, *imported, *self.listing.related, config.location(scene.fs, scene.root))
        return {scene.real(path) for path in named if path}

    def _concerns(self, path: str) -> bool:
        if path == self._editing or self.configures(path):
            return True
        project = self.project
        real = project._inputs.fs.real(path) or path
        memory_folders = (paths.join(project.root, folder) for folder in project._inputs.config.memory_folders)
        return real in self._met or any(paths.is_within(real, folder) for folder in memory_folders)

    def _scene(self, path: str) -> CheckedLaunch:
        return checking.checked_launch(self.project._inputs, only=path, today=date.today(), index=self.listing)

    def _relist(self) -> None:
        self._forget("listing")
        self._matches: dict[tuple[str, ...], list[str]] = {}
        self._editing = None

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)


def _moved(path: str, old: str, new: str) -> str:
    return paths.join(new, paths.relative(path, old)) if old != new and paths.is_within(path, old) else path
