"""A project: some files, and a way of launching Claude Code among them."""

import os
from typing import TYPE_CHECKING, Self, Unpack

from ctxsim.api.drawing import require_widgets
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import Options, StrPath, launch
from ctxsim.api.launch.tree import Files, Tree, contents
from ctxsim.api.session import Session
from ctxsim.api.version import CLIENT_VERSIONS
from ctxsim.engine.tables.models import MODELS
from ctxsim.engine.tables.platforms import LINUX
from ctxsim.fs.disk import Disk
from ctxsim.fs.interface import Folder
from ctxsim.paths import native

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ctxsim.analysis.map.survey import Progress
    from ctxsim.api.changing.moving import SectionMove
    from ctxsim.api.changing.trimming import Proposals
    from ctxsim.api.findings import Findings, Fixes
    from ctxsim.api.learning.measurements import Measurements
    from ctxsim.api.replaying import Replay
    from ctxsim.api.results import CostMap, Diff
    from ctxsim.api.verifying import Verification
    from ctxsim.engine.events import Event
    from ctxsim.transcripts.store import Transcript
    from ctxsim.widgets.panels.explorer import Explorer
    from ctxsim.widgets.panels.timeline import Timeline
    from ctxsim.widgets.panels.what_if import WhatIf

MEMORY_HOME = "/home/dev"
MEMORY_PROJECT = "/home/dev/proj"


class Project:
    """What Claude Code finds when it is launched in the folder `path`. A project never writes a file.

    Its options are those of the command line:

    client           a version of Claude Code (default: the newest recorded one)
    model            an alias such as "sonnet", or a model's id (default: the one that Claude Code would choose)
    platform         "linux", "macos" or "windows" (default: this machine's, and "linux" for a project in memory)
    mode             "terminal" (default) or "print"
    counter          what counts tokens: "estimate" (default), "claude" or "tiktoken:ENCODING"
    home             the user's home folder
    managed_dir      the folder of managed policy
    env              Claude Code's environment variables (default: those of this process)
    args             Claude Code's own arguments, as a list
    approve_imports  as if imports from outside the launch folder had been approved
    project_only     see only what every clone of the repository has
    tracked_only     the same, without the files that git does not track
    window           the context window, in tokens
    auto_compact     compact when the window is full
    summary_tokens   the size of a compaction's summary
    hook_outputs     what hooks print, by a part of the command or by the event's name
    hook_stderr      what they print to standard error, by the same keys
    hook_status      their exit status, by the same keys (default: 0)
    mcp_tokens       the size of each MCP server's tools, by its name
    inject           models of memory systems: names of presets, or `Injector` objects
    """

    CLIENTS = CLIENT_VERSIONS
    """The recorded versions of Claude Code, oldest first."""
    MODELS = MODELS
    """Aliases and ids for the `model` option. It takes any other id too."""

    def __init__(self, path: StrPath = ".", **options: Unpack[Options]) -> None:
        defaults: Options = {"home": "~", "managed_dir": native.managed_dir(), "env": dict(os.environ)}
        self._inputs = Inputs(Tree(Disk()), native.absolute(path), defaults | options)

    @classmethod
    def from_files(cls, files: Files, *, cwd: str = ".", **options: Unpack[Options]) -> Self:
        """Make a project in memory, at /home/dev/proj, and launch in its folder `cwd`.

        `files` maps each path to its text or bytes; each is newer than the one before it. `Project` names the options.
        """
        from ctxsim.fs.memory import Memory

        defaults: Options = {"home": MEMORY_HOME, "managed_dir": LINUX.managed_dir, "env": {}}
        options = defaults | options
        syntax = launch(MEMORY_PROJECT, options, LINUX).syntax
        memory = Memory({MEMORY_PROJECT: Folder(), **contents(files, MEMORY_PROJECT, syntax)})
        return cls._of(Inputs(Tree(memory), syntax.typed(native.inner(cwd), MEMORY_PROJECT), options))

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
    def platform(self) -> str:
        """The platform that is simulated."""
        return self._inputs.launch.platform.name

    @property
    def model(self) -> str:
        """The id of the model that is simulated."""
        return self._inputs.conversation.state.model.name

    @property
    def counter(self) -> str:
        """The name of what counts the tokens."""
        return self._inputs.given.counter.name

    def start(self) -> Session:
        """Return the session as it is at Claude Code's first request. `apply` plays events on it."""
        return Session(self._inputs.conversation)

    def map(self, *within: StrPath, rule: StrPath | None = None, progress: "Progress | None" = None) -> "CostMap":
        """Find what a read of each file loads and costs.

        `within` keeps only the files at or below some paths, and `rule` only those that load that instruction file.
        `progress` is called with the steps that are done, and their total.
        """
        self._inputs.start_listing()
        from ctxsim.api.mapping import cost_map

        return cost_map(self._inputs, within, rule, progress)

    def diff(self, other: "Project", *, progress: "Progress | None" = None) -> "Diff":
        """Compare this project's context with that of `other`, another version of the same repository.

        `progress` is called with the steps that are done, and their total.
        """
        from ctxsim.api.comparing import diff

        return diff(self._inputs, other._inputs, progress)

    def check(self, *, since: str | None = None) -> "Findings":
        """Find mistakes in the set-up, and broken budgets. With `since`, only those new since that git revision."""
        self._inputs.start_listing()
        from ctxsim.api.findings import findings

        return findings(self._inputs, since)

    def fixes(self, *, since: str | None = None) -> "Fixes":
        """Compute what `ctxsim check --fix` would do. With `since`, only for findings new since that git revision.

        Nothing is written until you call `apply` on the result.
        """
        self._inputs.start_listing()
        from ctxsim.api.findings import fixes

        return fixes(self._inputs, since)

    def trim(self, *, unused: bool = False, progress: "Progress | None" = None) -> "Proposals":
        """Propose ways to make the start smaller. Nothing is written until you call `choose(...).apply()`.

        With `unused`, also read the transcripts, for the skills and MCP servers that were never called.
        `progress` is called with the steps that are done, and their total.
        """
        self._inputs.start_listing()
        from ctxsim.api.changing.trimming import proposals

        return proposals(self._inputs, unused=unused, progress=progress)

    def move(
        self,
        file: StrPath,
        line: int,
        destination: StrPath,
        *,
        paths: "Sequence[str] | str" = (),
        description: str | None = None,
    ) -> "SectionMove":
        """Compute the move of the section whose heading is at `line` of `file`. `Session.sections` lists them.

        `destination` is a rule, which needs `paths` if it is new; a nested CLAUDE.md; or a SKILL.md, which needs a
        `description` if it is new. Nothing is written until you call `apply` on the result.
        """
        self._inputs.start_listing()
        from ctxsim.api.changing.moving import section_move

        return section_move(self._inputs, file, line, destination, paths, description)

    def transcripts(self) -> "list[Transcript]":
        """Return the transcripts that Claude Code keeps of this repository's conversations, newest first."""
        from ctxsim.api.replaying import transcripts

        return transcripts(self._inputs)

    def replay(self, transcript: "Transcript | StrPath | None" = None) -> "Replay":
        """Play a real conversation again on these files.

        `transcript` is one of `transcripts()`, a file, or the start of a session id. The default is the newest.
        """
        from ctxsim.api.replaying import replay

        return replay(self._inputs, transcript)

    def measure(self, transcript: "Transcript | StrPath | None" = None) -> "Measurements":
        """Compute what `ctxsim replay --learn` would store: the sizes of hooks, MCP servers, a summary and overhead.

        `transcript` is as for `replay`. Nothing is written until you call `apply` on the result.
        """
        from ctxsim.api.learning.measurements import measure

        return measure(self._inputs, transcript)

    def verify(
        self,
        *events: "Event | str",
        claude: str = "claude",
        timeout: float | None = None,
        progress: "Progress | None" = None,
    ) -> "Verification":
        """Play `events` on an installed Claude Code and on the simulation, and compare the two. No tokens are spent.

        Without events, reads are chosen that cover the nested files and the rules. `claude` is the program to run,
        and `timeout` the seconds that each turn may take. `progress` is called with the steps done and their total.
        """
        from ctxsim.api.verifying import DEFAULT_TIMEOUT, verify

        seconds = DEFAULT_TIMEOUT if timeout is None else timeout
        return verify(self._inputs, events, claude=claude, timeout=seconds, progress=progress)

    def explorer(self, file: StrPath | None = None) -> "Explorer":
        """Return a widget that shows what a read of `file`, or of any other, loads in any version and folder."""
        require_widgets()
        from ctxsim.widgets.panels.explorer import Explorer

        return Explorer(self, file)

    def timeline(self, *events: "Event | str") -> "Timeline":
        """Return a widget in which you add to `events`, and step through them."""
        require_widgets()
        from ctxsim.widgets.panels.timeline import Timeline

        return Timeline(self, events)

    def what_if(self, file: StrPath | None = None) -> "WhatIf":
        """Return a widget in which you edit `file` and others in memory, see the effect, and take a patch."""
        require_widgets()
        from ctxsim.widgets.panels.what_if import WhatIf

        return WhatIf(self, file)

    def at(self, revision: str) -> Self:
        """Return the project as a git revision has it. What is outside the repository is still read from the disk."""
        return self._of(self._inputs.at(revision))

    def with_files(self, files: Files) -> Self:
        """Return the project with these files changed, or deleted where the value is None. The disk stays as it is."""
        return self._of(self._inputs.with_files(files))

    def with_options(self, *, cwd: StrPath = ".", **options: Unpack[Options]) -> Self:
        """Return the same files, launched in the folder `cwd` or with other options. `Project` names the options."""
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
