"""Where the launch folder stands in git, read from plain files as Claude Code reads it."""

from typing import NamedTuple

from ctxsim import paths
from ctxsim.fs.interface import FileSystem
from ctxsim.text.javascript import trim


class Repository(NamedTuple):
    root: str
    """The nearest folder with a `.git` entry."""
    main: str
    """The main checkout if `root` is a linked worktree, else `root`."""
    bare: bool = False

    def belongs_to_main_checkout(self, folder: str) -> bool:
        """Whether `folder` is a part of the main checkout that encloses this worktree (worktree-nested)."""
        nested = not self.bare and paths.is_within(self.root, self.main)
        return nested and paths.is_within(folder, self.main) and not paths.is_within(folder, self.root)


def find(fs: FileSystem, folder: str) -> Repository | None:
    for root in reversed([paths.ROOT, *paths.lineage(folder)]):
        if fs.stat(paths.child(root, ".git")):
            shared = _shared_git_folder(fs, root)
            if shared is None:
                return Repository(root, root)
            if paths.name(shared) == ".git":
                return Repository(root, paths.parent(shared))
            return Repository(root, shared, bare=True)
    return None


def _shared_git_folder(fs: FileSystem, root: str) -> str | None:
    pointer = paths.child(root, ".git")
    line = trim(fs.text(pointer) or "")
    if not line.startswith("gitdir:"):
        return None
    own = paths.join(root, trim(line.removeprefix("gitdir:")))
    common, back = (fs.text(paths.child(own, name)) for name in ("commondir", "gitdir"))
    if common is None or back is None or fs.real(paths.join(own, trim(back))) != fs.real(pointer):
        return None
    return paths.join(own, trim(common))
