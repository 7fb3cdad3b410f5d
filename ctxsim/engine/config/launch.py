"""How Claude Code is started: everything that a simulation depends on, apart from the files."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ctxsim.engine.config.arguments import Arguments
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.tables.clients import Client, Mode
from ctxsim.engine.tables.platforms import LINUX, Platform
from ctxsim.fs.interface import FileSystem, Naming
from ctxsim.paths import windows
from ctxsim.paths.syntax import PathSyntax
from ctxsim.tokens import Counter


@dataclass(frozen=True, eq=False, repr=False)
class Launch:
    """What the user gives, as against what Claude Code finds on disk."""

    client: Client
    mode: Mode
    counter: Counter
    folder: str
    """The launch folder as the user named it, which may be through a link."""
    home: str
    managed_dir: str
    env: Mapping[str, str]
    arguments: Arguments
    approve_imports: bool = False
    project_only: bool = False
    remark: str | None = None
    """Says so if `client` is not the version that was asked for."""
    assumed: Assumptions = Assumptions()  # noqa: RUF009 (it is a tuple)
    model: str | None = None
    """ctxsim's own option, which beats all that Claude Code would go by."""
    agent_model: str | None = None
    """That of the agent that the main conversation runs as. The start fills it in, once it has found the agent."""
    platform: Platform = LINUX
    host: Platform = LINUX
    """That of the machine whose files these are. Files in memory are as on Linux."""

    @cached_property
    def syntax(self) -> PathSyntax:
        """How the simulated platform writes paths. Its managed folder is `managed_dir`."""
        moved = None if self.platform is self.host else (self.platform.managed_dir, self.managed_dir)
        if self.platform.has_drives:
            return windows.WindowsSyntax(self.home, moved, self.folder)
        return PathSyntax(self.home, moved)

    @cached_property
    def local_syntax(self) -> PathSyntax:
        """For what names a place on this machine, whichever platform is simulated: an argument, or a git file."""
        return windows.WindowsSyntax(self.home, None, self.folder) if self.host.has_drives else self.syntax

    def variable(self, name: str) -> str:
        """Return it from the environment alone."""
        value = self.env.get(name, "")
        others = self.env.items() if self.platform.variables_ignore_case else ()
        return value or next((other for key, other in others if key.upper() == name), "")

    def view(self, fs: FileSystem, naming: Naming | None = None) -> FileSystem:
        """Return `fs` as the platform's disk would show it, or one with this `naming`."""
        if self.platform is self.host is LINUX and fs.fold("A") == "A":
            return fs
        from ctxsim.fs.named import Named

        words = (word for values in self.arguments.given.values() for word in values)
        named = (self.folder, self.home, self.managed_dir, *map(windows.inner, (*self.env.values(), *words)))
        return Named(fs, naming or self.platform.naming, {windows.volume(path) for path in named})

    def files(self, fs: FileSystem) -> FileSystem:
        """Like `view`, but a file has one real path: that by which the disk holds it, and by which it is edited."""
        return self.view(fs, self.platform.naming._replace(keeps_spelling=False))
