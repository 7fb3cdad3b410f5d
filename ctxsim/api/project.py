"""A project: some files, and a way of launching the client among them."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Self, Unpack

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.api import config
from ctxsim.api.drawing import require_widgets
from ctxsim.api.options import Options, StrPath, configured, launch
from ctxsim.api.session import Session
from ctxsim.api.tree import Files, Tree, contents
from ctxsim.engine.config import repository
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.tables import clients
from ctxsim.errors import CtxsimError
from ctxsim.fs.confined import Confined
from ctxsim.fs.disk import Disk
from ctxsim.fs.interface import Folder
from ctxsim.fs.memory import Memory
from ctxsim.paths import native

if TYPE_CHECKING:
    from ctxsim.analysis.map.survey import Progress
    from ctxsim.api.findings import Findings
    from ctxsim.api.results import CostMap, Diff
    from ctxsim.engine.events import Event
    from ctxsim.widgets.panels.explorer import Explorer
    from ctxsim.widgets.panels.timeline import Timeline
    from ctxsim.widgets.panels.what_if import WhatIf

MEMORY_HOME = "/home/dev"
MEMORY_PROJECT = "/home/dev/proj"


class Project:
    """What Claude Code finds when it is launched in the folder `path`. Nothing is ever written."""

    CLIENTS = tuple(row.version for row in clients.CLIENTS)
    """The recorded versions of Claude Code, oldest first."""

    def __init__(self, path: StrPath = ".", **options: Unpack[Options]) -> None:
        defaults: Options = {"home": "~", "managed_dir": native.managed_dir(), "env": dict(os.environ)}
        self._open(Tree(Disk()), native.absolute(path), defaults | options)

    @classmethod
    def from_files(cls, files: Files, *, cwd: str = ".", **options: Unpack[Options]) -> Self:
        """A project in memory, at /home/dev/proj. Each file is newer than the one before it."""
        defaults: Options = {"home": MEMORY_HOME, "managed_dir": native.MANAGED_DIRS["linux"], "env": {}}
        options = defaults | options
        home = native.absolute(options["home"])
        memory = Memory({MEMORY_PROJECT: Folder(), **contents(files, MEMORY_PROJECT, home)})
        return cls._of(Tree(memory), paths.locate(native.inner(cwd), MEMORY_PROJECT, home), options)

    @property
    def folder(self) -> str:
        """The real path of the launch folder."""
        return self._folder

    @property
    def root(self) -> str:
        """The top of the repository. Without git, it is the launch folder."""
        return self._root

    @property
    def client(self) -> str:
        """The recorded version that is simulated."""
        return self._given.client.version

    @property
    def counter(self) -> str:
        return self._given.counter.name

    def start(self) -> Session:
        return Session(self._conversation)

    def map(self, *within: StrPath, rule: StrPath | None = None, progress: "Progress | None" = None) -> "CostMap":
        """What a read of each file loads: of those at or below `within`, and of those that load `rule`, if given."""
        from ctxsim.analysis.map.cost_map import cost_map
        from ctxsim.api.results import CostMap

        locate = self.start()._locate
        chosen = list(map(locate, within)), None if rule is None else locate(rule)
        return CostMap._from(cost_map(self._conversation, *chosen, progress))

    def diff(self, other: "Project", *, progress: "Progress | None" = None) -> "Diff":
        """What changes in context from this project to `other`, another version of the same repository."""
        from ctxsim.api.comparing import diff
        from ctxsim.api.results import Diff

        return Diff._from(diff(self, other, progress))

    def check(self, *, since: str | None = None) -> "Findings":
        """The mistakes in the set-up, and the budgets that it breaks. With `since`, only those new since a revision."""
        from ctxsim.api.findings import Findings

        return Findings(self, since)

    def explorer(self, file: StrPath | None = None) -> "Explorer":
        """A widget: what is in context after a read of any file, on any client and in any launch folder."""
        require_widgets()
        from ctxsim.widgets.panels.explorer import Explorer

        return Explorer(self, file)

    def timeline(self, *events: "Event | str") -> "Timeline":
        """A widget: build a sequence of events, and scrub through it."""
        require_widgets()
        from ctxsim.widgets.panels.timeline import Timeline

        return Timeline(self, events)

    def what_if(self, file: StrPath | None = None) -> "WhatIf":
        """A widget: edit instruction files and budgets in memory, see before and after, and take a patch."""
        require_widgets()
        from ctxsim.widgets.panels.what_if import WhatIf

        return WhatIf(self, file)

    def at(self, revision: str) -> Self:
        """The project as a git revision has it. What lies outside the repository is still read from the disk."""
        return self._of(self._tree.at(self._root, revision), self._given.folder, self._options)

    def with_files(self, files: Files) -> Self:
        """The project with these files changed, or deleted where the value is None. The disk stays as it is."""
        tree = self._tree.edited(contents(files, self._folder, self._given.home))
        return self._of(tree, self._given.folder, self._options)

    def with_options(self, *, cwd: StrPath = ".", **options: Unpack[Options]) -> Self:
        """The same files, launched in another way or in another folder."""
        folder = paths.locate(native.inner(cwd), self._given.folder, self._given.home)
        return self._of(self._tree, folder, self._options | options)

    def refresh(self) -> Self:
        """Look at the disk anew. Sessions that have been started keep what they saw."""
        self._open(self._tree.refreshed(), self._given.folder, self._options)
        for worked_out in ("_config", "_launch", "_conversation"):
            vars(self).pop(worked_out, None)
        return self

    def __repr__(self) -> str:
        return f"<Project {self._folder}, Claude Code {self.client}>"

    @classmethod
    def _of(cls, tree: Tree, folder: str, options: Options) -> Self:
        project = cls.__new__(cls)
        project._open(tree, folder, options)
        return project

    def _open(self, tree: Tree, folder: str, options: Options) -> None:
        real = tree.fs.real(folder)
        if real is None or not tree.fs.is_folder(real):
            raise CtxsimError(f"The launch folder {native.outer(folder)} does not exist or is not a folder.")
        found = repository.find(tree.fs, real)
        confined = options.get("project_only", False)
        self._tree, self._options = tree, options
        self._folder, self._root = real, found.root if found else real
        self._fs = Confined(tree.fs, self._root) if confined else tree.fs
        self._given = launch(real if confined else folder, options)

    @property
    def _names(self) -> PathNames:
        return PathNames(self._folder, self._root, self._given.home)

    @cached_property
    def _config(self) -> config.Config:
        return config.read(self._fs, self._root)

    @cached_property
    def _launch(self) -> Launch:
        return configured(self._given, self._options, self._config)

    @cached_property
    def _conversation(self) -> Conversation:
        return Conversation.start(self._launch, self._fs)
