"""A project that is open in an editor, with the results that are kept between requests."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.file_index import FileIndex
from ctxsim.api import checking
from ctxsim.api.launch import config
from ctxsim.api.launch.options import Options
from ctxsim.api.project import Project
from ctxsim.engine.instructions import memory
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.paths import native
from ctxsim.text.patterns.pattern import Pattern

_SETUP_NAMES = {name.lower() for name in (*INSTRUCTION_NAMES, "ctxsim.toml")}


class EditedProject:
    def __init__(self, path: str, given: Options, launch_folder: str, unsaved: Mapping[str, str]) -> None:
        """`given` and `launch_folder` are the server's options. `unsaved` changes as the user types."""
        self.path, self.unsaved = path, unsaved
        self.given, self._given_folder = given, launch_folder
        self._last_edited: str | None = None
        """The file of the set-up that was last typed in. Its own text cannot take it out of the set-up."""
        self._listed: FileIndex | None = None
        self.choose()

    def choose(self, *, client: str | None = None, model: str | None = None, launch_folder: str | None = None) -> None:
        """Use what the user has picked. None stands for the server's own option."""
        self.chosen_client, self.chosen_model = client, model
        self.launch_folder = launch_folder or self._given_folder
        self.refresh(relist=True)

    @property
    def options(self) -> Options:
        options = self.given.copy()
        if self.chosen_client:
            options["client"] = self.chosen_client
        if self.chosen_model:
            options["model"] = self.chosen_model
        return options

    @cached_property
    def saved(self) -> Project:
        """The project as it is on disk, launched at the top of the workspace folder."""
        return Project(self.path, **self.options)

    @cached_property
    def current(self) -> Project:
        """The project with the unsaved text, launched in the chosen folder."""
        return self.saved.with_files(self.unsaved).with_options(cwd=self.launch_folder)

    @cached_property
    def index(self) -> FileIndex:
        """The repository's files. They are kept while the user types, since no keystroke adds a file."""
        fs = self.current._inputs.fs
        self._listed = self._listed.over(fs) if self._listed else FileIndex(fs, self.current.root)
        return self._listed

    @property
    def disk(self) -> Disk | None:
        """The disk as it was seen. None if nothing has been looked at since the last refresh."""
        base = self.saved._inputs.tree.base if "saved" in vars(self) else None
        return base if isinstance(base, Disk) else None

    def refresh(self, *, relist: bool) -> None:
        """Look at the disk again. `relist` says that files may have been added or removed."""
        self._forget("saved", "current", "_checked_paths", "index")
        self._launches: dict[str, CheckedLaunch | None] = {}
        self._matches: dict[tuple[str, ...], list[str]] = {}
        if relist:
            self._relist()

    def take_edit(self, path: str) -> bool:
        """Take in a change of unsaved text, and return whether the set-up has changed with it."""
        try:
            changes_setup = self._launches.get(path) is not None or self._is_in_setup(path)
            is_on_disk = self.saved._inputs.fs.stat(path)
            if not is_on_disk and (path in self.unsaved) != (self.engine_path(path) in self.index.files):
                self._relist()
        except CtxsimError:
            changes_setup = True
        self._forget("current")
        if changes_setup:
            self._forget("_checked_paths")
            self._launches, self._last_edited = {}, path
        return changes_setup

    def checked_launch(self, path: str) -> CheckedLaunch | None:
        """Return the set-up as the checks of one file see it, or None for a file that is no part of it."""
        if path not in self._launches:
            self._launches[path] = self._new_launch(path) if self._is_in_setup(path) else None
        return self._launches[path]

    def matching(self, patterns: Sequence[Pattern], base: str) -> list[str]:
        key = (base, *(pattern.text for pattern in patterns))
        if key not in self._matches:
            self._matches[key] = list(self.index.selected(patterns, base))
        return self._matches[key]

    def is_configuration(self, path: str) -> bool:
        """Return whether a file's name or place says that it configures Claude Code, and is not worked on by it."""
        path, setup = self.engine_path(path), self.current._inputs.conversation.state.setup
        if paths.name(path).lower() in _SETUP_NAMES or paths.is_within(path, memory.folder(setup)):
            return True
        if paths.is_within(path, setup.root):
            return "/.claude/" in path[len(setup.root) :].replace("/.claude/worktrees/", "/")
        return any(paths.is_within(path, folder) for folder in (setup.config_dir, setup.launch.managed_dir))

    def shortened(self, text: str) -> str:
        """Return a text whose paths count from the workspace folder. It works when the project cannot be read."""
        return text.replace(native.outer(paths.child(self.path, "")), "") if self.path != paths.ROOT else text

    def engine_path(self, path: str) -> str:
        """Return an editor's path as the engine has it. They differ if the folder was opened through a link."""
        return _moved(path, self.path, self.saved.folder)

    def editor_path(self, path: str) -> str:
        """Return one of the engine's paths as the editor has it."""
        return _moved(path, self.saved.folder, self.path)

    @cached_property
    def _checked_paths(self) -> set[str]:
        """The real path of each file that a check may have something to say about, or that an import misses."""
        checked = self._new_launch(self.current.root)
        imported = (decision.path for decision in checked.decisions if decision.chain)
        named = (*checked.candidates, *imported, *self.index.related, config.location(checked.fs, checked.root))
        return {checked.real(path) for path in named if path}

    def _is_in_setup(self, path: str) -> bool:
        if path == self._last_edited or self.is_configuration(path):
            return True
        inputs = self.current._inputs
        real = inputs.fs.real(path) or path
        memory_folders = (paths.join(inputs.root, folder) for folder in inputs.config.memory_folders)
        return real in self._checked_paths or any(paths.is_within(real, folder) for folder in memory_folders)

    def _new_launch(self, path: str) -> CheckedLaunch:
        return checking.checked_launch(self.current._inputs, only=path, today=date.today(), index=self.index)

    def _relist(self) -> None:
        self._forget("index")
        self._matches.clear()
        self._listed = None
        self._last_edited = None

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)


def _moved(path: str, old: str, new: str) -> str:
    return paths.join(new, paths.relative(path, old)) if old != new and paths.is_within(path, old) else path
