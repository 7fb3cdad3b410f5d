"""The file system as the engine sees it, and the overlay that any file system can put on top of itself."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.errors import CtxsimError
from ctxsim.fs.git_index import GitIndex
from ctxsim.fs.ignore_files import IgnoreFiles
from ctxsim.fs.links import FOLDER, Entry, EntryKind, LinkedTree

if TYPE_CHECKING:
    from ctxsim.git.history import History

__all__ = ["FOLDER", "Content", "Entry", "EntryKind", "FileSystem", "Folder", "Link", "Naming", "Overlay"]


class Link(NamedTuple):
    """A symbolic link, as the content of a path."""

    target: str


class Folder:
    """A folder, as the content of a path. Folders that hold a file need not be given."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Folder)

    def __hash__(self) -> int:
        return hash(Folder)

    def __repr__(self) -> str:
        return "Folder()"


Content = bytes | Link | Folder


class Naming(NamedTuple):
    """How a disk finds and lists names. `named.Named` shows any file system in that way."""

    ignores_case: bool = False
    ignores_accent_form: bool = False
    """Whether `é` is the same as `e` with a combining accent."""
    sorts_without_case: bool = False
    keeps_spelling: bool = False
    """Whether a real path keeps the letter case that it was asked in."""


class FileSystem(LinkedTree):
    """A read-only tree that also knows which of its files git ignores."""

    horizon: int = 2**53
    """A time later than that of every file."""

    def __init__(self) -> None:
        super().__init__()
        self._ignore_files: dict[str, IgnoreFiles] = {}

    def fold(self, path: str) -> str:
        """Return the same text for all spellings of a path that this disk takes as one."""
        return path

    def stored(self, path: str) -> str:
        """Return `path` with each name in the letter case that the disk holds."""
        return path

    def with_base(self, base: "FileSystem") -> "FileSystem":
        """Return `base`, which is built on this file system, with names found in the same way."""
        return base

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        """Return the kind of each entry in a folder whose path has no link. A disk can tell without a `stat` each."""
        entries = ((name, self.entry(paths.child(folder, name))) for name in self.children(folder))
        return {name: entry.kind for name, entry in entries if entry}

    def ignores(self, path: str, root: str) -> bool:
        """Return whether git ignores `path` in the repository or plain folder `root`. No folder may be a link."""
        return self._ignore_files.setdefault(root, IgnoreFiles(self, root)).ignores(path)

    def prepare_ignores(self, wanted: Sequence[str], root: str) -> None:
        """Say that `ignores` will be called for these paths. On a disk, git is then asked about all at once."""

    def files(self, root: str) -> Sequence[str]:
        """Return every file and link below `root` that git does not ignore, sorted. Only this walks the tree."""
        return sorted(IgnoreFiles(self, root).files())

    def index(self, root: str) -> GitIndex:
        """Return what only git's index can tell about the checkout at `root`. It costs as much as `files`."""
        return GitIndex()

    def start_listing(self, root: str) -> None:
        """Say that `files` will be called soon. On a disk, git then searches while the caller does other work."""

    def history(self, root: str) -> "History | None":
        """Return what git knows of the past of the repository at `root`. Only one on a disk has a past."""
        return None

    def overlaid(self, changes: Mapping[str, Content | None], time: int | None = None) -> "FileSystem":
        """Return this tree with `changes` made in order, the first at `time`. None deletes a path."""
        return Overlay(self, changes, self.horizon if time is None else time)


class Overlay(FileSystem):
    """`base` with `changes` made in order, each a millisecond after the last.

    As on a disk, bytes are written through a link, while a deletion or a new link replaces it.
    """

    def __init__(self, base: FileSystem, changes: Mapping[str, Content | None], time: int) -> None:
        super().__init__()
        self._base: FileSystem = base
        self._entries: dict[str, Entry | None] = {}
        self._data: dict[str, bytes] = {}
        if isinstance(base, Overlay):
            # Stacked overlays are flattened, so that a long conversation does not slow each look-up.
            self._base, self._entries, self._data = base.copy_layers()
            self._real, self._missing = base.followed()
        self._added: dict[str, list[str]] | None = None
        for offset, (path, content) in enumerate(changes.items()):
            self._put(path, content, time + offset)
        self.horizon = time + len(changes)

    def copy_layers(self) -> tuple[FileSystem, dict[str, Entry | None], dict[str, bytes]]:
        """Return the base, and copies of the changed entries and of their data."""
        return self._base, dict(self._entries), dict(self._data)

    def entry(self, path: str) -> Entry | None:
        return self._entries[path] if path in self._entries else self._base.entry(path)

    def data(self, path: str) -> bytes | None:
        return self._data[path] if path in self._data else self._base.data(path)

    def children(self, path: str) -> Sequence[str]:
        below = self._base.children(path) if self._base_has_folder(path) else ()
        changed = self._changed_names(path)
        if not changed:
            return below
        return sorted(name for name in {*below, *changed} if self.entry(paths.child(path, name)))

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        is_unchanged = not self._changed_names(folder) and self._base_has_folder(folder)
        return self._base.kinds(folder) if is_unchanged else super().kinds(folder)

    def ignores(self, path: str, root: str) -> bool:
        return super().ignores(path, root) if self._is_unknown_to_base(path, root) else self._base.ignores(path, root)

    def files(self, root: str) -> Sequence[str]:
        if not self._base_has_folder(root):
            return super().files(root)
        changed = {path: entry for path, entry in self._entries.items() if paths.is_within(path, root)}
        kept = [path for path in self._base.files(root) if path not in changed]
        created = [path for path, entry in changed.items() if entry and entry.kind != "folder"]
        return sorted([*kept, *(path for path in created if not self.ignores(path, root))])

    def index(self, root: str) -> GitIndex:
        index = self._base.index(root)
        absent = {path: file for path, file in index.absent.items() if path not in self._entries}
        return index._replace(absent=absent, text_links=index.text_links.difference(self._entries))

    def history(self, root: str) -> "History | None":
        return self._base.history(root)

    def _changed_names(self, folder: str) -> Sequence[str]:
        if self._added is None:
            self._added = {}
            for changed in self._entries:
                self._added.setdefault(paths.parent(changed), []).append(paths.name(changed))
        return self._added.get(folder, ())

    def _is_unknown_to_base(self, path: str, root: str) -> bool:
        """The base cannot answer if it lacks `root`, or if the overlay has put a folder in place of its link."""
        folder = paths.parent(path)
        return not self._base_has_folder(root) or self._base.destination(folder) != folder

    def _base_has_folder(self, path: str) -> bool:
        return self._base.real(path) == path and self._base.is_folder(path)

    def _put(self, path: str, content: Content | None, time: int) -> None:
        path = self.destination(path) if isinstance(content, bytes | Folder) else self.in_real_folder(path)
        before = self.lstat(path)
        if content is None:
            if before:
                self._delete(path, before)
        elif before and before.kind == "folder":
            if not isinstance(content, Folder):
                raise CtxsimError(f"{path} is a folder, so it cannot be given content.")
        else:
            self._make_folders(paths.parent(path), path)
            self._create(path, content, time)
        if not isinstance(content, bytes) or (before and before.kind != "file"):
            self._forget_links()
        elif before is None:
            self._forget_missing()

    def _create(self, path: str, content: Content, time: int) -> None:
        if isinstance(content, bytes):
            self._entries[path], self._data[path] = Entry("file", len(content), time), content
        else:
            self._entries[path] = Entry("link", 0, time, content.target) if isinstance(content, Link) else FOLDER

    def _make_folders(self, folder: str, wanted: str) -> None:
        for path in paths.lineage(folder):
            entry = self.entry(path)
            if entry is None:
                self._entries[path] = FOLDER
            elif entry.kind != "folder":
                raise CtxsimError(f"{wanted} cannot be made, because {path} is not a folder.")

    def _delete(self, path: str, entry: Entry) -> None:
        if entry.kind == "folder":
            self._added = None
            for name in self.children(path):
                inner = paths.child(path, name)
                self._delete(inner, self.entry(inner) or Entry("other"))
            self._added = None
        self._entries[path] = None
