"""A project: some files, and a way of launching the client among them."""

import os
from typing import TYPE_CHECKING, Self, Unpack

from ctxsim import paths
from ctxsim.api.drawing import require_widgets
from ctxsim.api.inputs import Inputs
from ctxsim.api.options import Options, StrPath
from ctxsim.api.session import Session
from ctxsim.api.tree import Files, Tree, contents
from ctxsim.engine.tables import clients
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
        self._inputs = Inputs(Tree(Disk()), native.absolute(path), defaults | options)

    @classmethod
    def from_files(cls, files: Files, *, cwd: str = ".", **options: Unpack[Options]) -> Self:
        """A project in memory, at /home/dev/proj. Each file is newer than the one before it."""
        defaults: Options = {"home": MEMORY_HOME, "managed_dir": native.MANAGED_DIRS["linux"], "env": {}}
        options = defaults | options
        home = native.absolute(options["home"])
        memory = Memory({MEMORY_PROJECT: Folder(), **contents(files, MEMORY_PROJECT, home)})
        return cls._of(Inputs(Tree(memory), paths.locate(native.inner(cwd), MEMORY_PROJECT, home), options))

    @property
    def folder(self) -> str:
        """The real path of the launch folder."""
        return self._inputs.folder

    @property
    def root(self) -> str:
        """The top of the repository. Without git, it is the launch folder."""
        return self._inputs.root

    @property
    def client(self) -> str:
        """The recorded version that is simulated."""
        return self._inputs.given.client.version

    @property
    def counter(self) -> str:
        return self._inputs.given.counter.name

    def start(self) -> Session:
        return Session(self._inputs.conversation)

    def map(self, *within: StrPath, rule: StrPath | None = None, progress: "Progress | None" = None) -> "CostMap":
        """What a read of each file loads: of those at or below `within`, and of those that load `rule`, if given."""
        from ctxsim.api.mapping import cost_map

        return cost_map(self._inputs, within, rule, progress)

    def diff(self, other: "Project", *, progress: "Progress | None" = None) -> "Diff":
        """What changes in context from this project to `other`, another version of the same repository."""
        from ctxsim.api.comparing import diff

        return diff(self._inputs, other._inputs, progress)

    def check(self, *, since: str | None = None) -> "Findings":
        """The mistakes in the set-up, and the budgets that it breaks. With `since`, only those new since a revision."""
        from ctxsim.api.findings import findings

        return findings(self._inputs, since)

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
        """The project as a git revision has it. What is outside the repository is still read from the disk."""
        return self._of(self._inputs.at(revision))

    def with_files(self, files: Files) -> Self:
        """The project with these files changed, or deleted where the value is None. The disk stays as it is."""
        return self._of(self._inputs.with_files(files))

    def with_options(self, *, cwd: StrPath = ".", **options: Unpack[Options]) -> Self:
        """The same files, launched in another way or in another folder."""
        return self._of(self._inputs.with_options(options, cwd))

    def refresh(self) -> Self:
        """Look at the disk again. Sessions that have been started keep what they saw."""
        self._inputs = self._inputs.refreshed()
        return self

    def __repr__(self) -> str:
        return f"<Project {self.folder}, Claude Code {self.client}>"

    @classmethod
    def _of(cls, inputs: Inputs) -> Self:
        project = cls.__new__(cls)
        project._inputs = inputs
        return project
