"""Everything that a project's simulation starts from. `Project` wraps one, and the calls behind it take one."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ctxsim.analysis.names import PathNames
from ctxsim.api.launch import config, measured
from ctxsim.api.launch.options import Options, StrPath, is_confined, launch, merged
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
        given = launch(folder, options, tree.host)
        # The user may type the folder in any letter case that this machine or the simulated one takes.
        naming = (tree.host if tree.host.naming.ignores_case else given.platform).naming
        fs = given.view(tree.fs, naming._replace(keeps_spelling=False))
        real = fs.real(folder)
        if real is None or not fs.is_folder(real):
            raise CtxsimError(f"The launch folder {native.outer(folder)} does not exist or is not a folder.")
        found, confined = repository.find(fs, real, given.local_syntax), is_confined(options)
        self.tree, self.options = tree, options
        self.folder, self.root = real, found.root if found else real
        self.main_root = found.main if found else real
        """The top of the main checkout. Its worktrees share the user's measured sizes."""
        self.given = replace(given, folder=real if confined else fs.stored(folder))
        """The launch as the options give it, before the configuration is read."""
        tracked_only = options.get("tracked_only", False)
        self.fs = self.given.files(Confined(tree.fs, self.root, tracked_only=tracked_only) if confined else tree.fs)

    @cached_property
    def config(self) -> config.Config:
        if self.tree.revision is None:
            config.refuse_misnamed(self.fs, self.root)
        return config.read(self.fs, self.root)

    @cached_property
    def launch(self) -> Launch:
        configured = self.config.options
        found = (
            launch(self.given.folder, merged(configured, self.options), self.tree.host) if configured else self.given
        )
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
        """Return the engine's form of a path that the user gave, in the letter case that the disk holds."""
        return self.fs.stored(self.given.local_syntax.typed(native.inner(path), self.folder))

    def at(self, revision: str) -> "Inputs":
        return Inputs(self.tree.at(self.root, revision), self.given.folder, self.options)

    def with_files(self, files: Files) -> "Inputs":
        given = contents(files, self.folder, self.given.local_syntax)
        changes = {self.fs.stored(path): content for path, content in given.items()}
        return Inputs(self.tree.edited(changes), self.given.folder, self.options)

    def with_options(self, options: Options, cwd: StrPath = ".") -> "Inputs":
        folder = self.given.local_syntax.typed(native.inner(cwd), self.given.folder)
        return Inputs(self.tree, folder, self.options | options)

    def refreshed(self) -> "Inputs":
        return Inputs(self.tree.refreshed(), self.given.folder, self.options)
