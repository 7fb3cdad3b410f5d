"""Where the launch folder stands in git, read from plain files as Claude Code reads it."""

from typing import NamedTuple

from ctxsim import paths
from ctxsim.fs.interface import FileSystem
from ctxsim.paths.syntax import PathSyntax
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


def find(fs: FileSystem, folder: str, syntax: PathSyntax | None = None) -> Repository | None:
    """Without the `syntax` of the paths in git's files, a worktree counts as its own main checkout."""
    for root in reversed([paths.ROOT, *paths.lineage(folder)]):
        if fs.stat(paths.child(root, ".git")):
            shared = _shared_git_folder(fs, root, syntax) if syntax else None
            if shared is None:
                return Repository(root, root)
            if paths.name(shared) == ".git":
                return Repository(root, paths.parent(shared))
            return Repository(root, shared, bare=True)
    return None


def _shared_git_folder(fs: FileSystem, root: str, syntax: PathSyntax) -> str | None:
    pointer = paths.child(root, ".git")
    line = trim(fs.text(pointer) or "")
    if not line.startswith("gitdir:"):
        return None
    own = syntax.resolve(trim(line.removeprefix("gitdir:")), root)
    common, back = (fs.text(paths.child(own, name)) for name in ("commondir", "gitdir"))
    if common is None or back is None:
        return None
    if len({fs.fold(fs.real(path) or "") for path in (syntax.resolve(trim(back), own), pointer)}) > 1:
        return None
    return syntax.resolve(trim(common), own)
