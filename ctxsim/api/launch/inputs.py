"""Everything that a project's simulation starts from. `Project` wraps one, and the calls behind it take one."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.api.launch import config, measured
from ctxsim.api.launch.options import Options, StrPath, launch, merged
from ctxsim.api.launch.tree import Files, Tree, contents
from ctxsim.engine.config import repository
from ctxsim.engine.config.launch import Launch
from ctxsim.errors import CtxsimError
from ctxsim.fs.confined import Confined
from ctxsim.paths import native

if TYPE_CHECKING:
    from ctxsim.engine.conversation.conversation import Conversation


class Inputs:
    """The files, the configuration and the launch. It never changes."""

    def __init__(self, tree: Tree, folder: str, options: Options) -> None:
        real = tree.fs.real(folder)
        if real is None or not tree.fs.is_folder(real):
            raise CtxsimError(f"The launch folder {native.outer(folder)} does not exist or is not a folder.")
        found, is_confined = repository.find(tree.fs, real), options.get("project_only", False)
        self.tree, self.options = tree, options
        self.folder, self.root = real, found.root if found else real
        self.main_root = found.main if found else real
        """The top of the main checkout. Its worktrees share the user's measured sizes."""
        self.fs = Confined(tree.fs, self.root) if is_confined else tree.fs
        self.given = launch(real if is_confined else folder, options)
        """The launch as the options give it, before the configuration is read."""

    @cached_property
    def config(self) -> config.Config:
        return config.read(self.fs, self.root)

    @cached_property
    def launch(self) -> Launch:
        configured = self.config.options
        found = launch(self.given.folder, merged(configured, self.options)) if configured else self.given
        sizes, own = self.config.measured, measured.of_user(self.fs, found).get(self.main_root)
        return replace(found, assumed=found.assumed._replace(measured=sizes.updated(own) if own else sizes))

    @cached_property
    def conversation(self) -> "Conversation":
        """The conversation at its start."""
        from ctxsim.engine.conversation.conversation import Conversation

        return Conversation.start(self.launch, self.fs)

    @property
    def names(self) -> PathNames:
        return PathNames(self.folder, self.root, self.given.home)

    def start_listing(self) -> None:
        """Let git search the tree in the background. Call this before the engine and the analysis are imported."""
        self.fs.start_listing(self.root)

    def locate(self, path: StrPath) -> str:
        """Return the engine's form of a path that the user gave."""
        return paths.locate(native.inner(path), self.folder, self.given.home)

    def at(self, revision: str) -> "Inputs":
        return Inputs(self.tree.at(self.root, revision), self.given.folder, self.options)

    def with_files(self, files: Files) -> "Inputs":
        return Inputs(self.tree.edited(contents(files, self.folder, self.given.home)), self.given.folder, self.options)

    def with_options(self, options: Options, cwd: StrPath = ".") -> "Inputs":
        folder = paths.locate(native.inner(cwd), self.given.folder, self.given.home)
        return Inputs(self.tree, folder, self.options | options)

    def refreshed(self) -> "Inputs":
        return Inputs(self.tree.refreshed(), self.given.folder, self.options)
