"""Where a project's files come from."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ctxsim.engine.tables.platforms import LINUX, PLATFORMS, Platform
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.fs.interface import Content, FileSystem
from ctxsim.paths import native
from ctxsim.paths.syntax import PathSyntax

if TYPE_CHECKING:
    from ctxsim.fs.revision import Revision

Files = Mapping[str, Any]
"""Path to text, bytes, or any form that a scenario's `files` takes."""


class Tree:
    """The disk or a dict, then perhaps a git revision, then edits."""

    def __init__(
        self, base: FileSystem, revision: "Revision | None" = None, edits: Mapping[str, Content | None] | None = None
    ) -> None:
        self.base, self.revision, self.edits = base, revision, edits or {}

    @cached_property
    def fs(self) -> FileSystem:
        below = self.revision or self.base
        return below.overlaid(self.edits) if self.edits else below

    @property
    def host(self) -> Platform:
        """The platform of the machine that holds the files."""
        return PLATFORMS[native.PLATFORM] if isinstance(self.base, Disk) else LINUX

    def at(self, root: str, revision: str) -> "Tree":
        if not isinstance(self.base, Disk):
            raise CtxsimError("A project in memory has no revisions.")
        from ctxsim.fs.revision import Revision

        return Tree(self.base, Revision(self.base, root, revision))

    def edited(self, changes: Mapping[str, Content | None]) -> "Tree":
        earlier = {path: content for path, content in self.edits.items() if path not in changes}
        return Tree(self.base, self.revision, {**earlier, **changes})

    def refreshed(self) -> "Tree":
        if not isinstance(self.base, Disk):
            return self
        disk = Disk()
        return Tree(disk, self.revision and self.revision.over(disk), self.edits)


def contents(files: Files, folder: str, syntax: PathSyntax) -> dict[str, Content | None]:
    return {syntax.typed(native.inner(path), folder): _content(path, given) for path, given in files.items()}


def _content(path: str, given: Any) -> Content | None:
    if given is None or isinstance(given, Content):
        return given
    if isinstance(given, str):
        return given.encode(errors="replace")
    from ctxsim.scenarios.contents import content

    return content(path, given)
