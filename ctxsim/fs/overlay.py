"""Changes held in memory on top of another file system."""

from collections.abc import Mapping, Sequence

from ctxsim import paths
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FOLDER, Content, Entry, FileSystem, Folder, Link


class Overlay(FileSystem):
    """`base` with `changes` made in order, each a millisecond after the last.

    As on a disk, bytes are written through a link, while a deletion or a new link replaces it.
    """

    def __init__(self, base: FileSystem, changes: Mapping[str, Content | None], time: int) -> None:
        super().__init__()
        # Stacked overlays are flattened, so that a long conversation does not slow each look-up.
        lower = base if isinstance(base, Overlay) else None
        self._base: FileSystem = lower._base if lower else base
        self._entries: dict[str, Entry | None] = dict(lower._entries) if lower else {}
        self._data: dict[str, bytes] = dict(lower._data) if lower else {}
        self._added: dict[str, list[str]] | None = None
        for offset, (path, content) in enumerate(changes.items()):
            self._put(path, content, time + offset)
        self.horizon = time + len(changes)

    def entry(self, path: str) -> Entry | None:
        return self._entries[path] if path in self._entries else self._base.entry(path)

    def data(self, path: str) -> bytes | None:
        return self._data[path] if path in self._data else self._base.data(path)

    def children(self, path: str) -> Sequence[str]:
        if self._added is None:
            self._added = {}
            for changed in self._entries:
                self._added.setdefault(paths.parent(changed), []).append(paths.name(changed))
        below = self._base.children(path) if self._base_has_folder(path) else ()
        if path not in self._added:
            return below
        return sorted(name for name in {*below, *self._added[path]} if self.entry(paths.child(path, name)))

    def ignores(self, path: str, root: str) -> bool:
        return super().ignores(path, root) if self._stands_alone(path, root) else self._base.ignores(path, root)

    def files(self, root: str) -> Sequence[str]:
        if not self._base_has_folder(root):
            return super().files(root)
        changed = {path: entry for path, entry in self._entries.items() if paths.is_within(path, root)}
        kept = [path for path in self._base.files(root) if path not in changed]
        made = [path for path, entry in changed.items() if entry and entry.kind != "folder"]
        return sorted([*kept, *(path for path in made if not self.ignores(path, root))])

    def _stands_alone(self, path: str, root: str) -> bool:
        """Whether the base cannot say: it lacks `root`, or the overlay has put a folder in place of its link."""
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
        self._forget_links()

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
