"""The real file system, kept as it was first seen."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.fs.git_index import GitIndex
from ctxsim.fs.interface import FOLDER, Entry, EntryKind, FileSystem
from ctxsim.paths import native, windows

if TYPE_CHECKING:
    from ctxsim.fs.checkout import Checkout
    from ctxsim.git.history import History

_MOUNT_POINT = 0xA0000003
"""`stat.IO_REPARSE_TAG_MOUNT_POINT`, which exists only on Windows."""
_prepared: "dict[str, Checkout]" = {}


@contextmanager
def prepared_checkout(root: str) -> Iterator["Checkout"]:
    """Make a repository's checkout before there is a `Disk`. The first disk to need it takes it."""
    from ctxsim.fs.checkout import Checkout

    _prepared[root] = Checkout(root, Disk)
    try:
        yield _prepared[root]
    finally:
        _prepared.pop(root, None)


class Disk(FileSystem):
    """Each path is looked at once, when it is first asked about. What cannot be read counts as absent."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: dict[str, Entry | None] = {paths.ROOT: FOLDER}
        self._data: dict[str, bytes | None] = {}
        self._children: dict[str, Sequence[str]] = {}
        self._kinds: dict[str, Mapping[str, EntryKind]] = {}
        self._checkouts: dict[str, Checkout | None] = {}
        self._files: dict[str, Sequence[str]] = {}

    def entry(self, path: str) -> Entry | None:
        if path not in self._entries:
            try:
                self._entries[path] = _read_entry(native.outer(path))
            except (OSError, ValueError):
                self._entries[path] = None
        return self._entries[path]

    def data(self, path: str) -> bytes | None:
        if path not in self._data:
            try:
                with open(native.outer(path), "rb", buffering=0) as file:
                    self._data[path] = file.read()
            except OSError:
                self._data[path] = None
        return self._data[path]

    def children(self, path: str) -> Sequence[str]:
        if path not in self._children:
            try:
                self._children[path] = sorted(os.listdir(native.outer(path)))
            except OSError:
                self._children[path] = ()
        return self._children[path]

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        if folder not in self._kinds:
            try:
                with os.scandir(native.outer(folder)) as entries:
                    self._kinds[folder] = {
                        entry.name: "file" if entry.is_file(follow_symlinks=False) else _other_kind(entry)
                        for entry in entries
                    }
            except OSError:
                self._kinds[folder] = {}
            self._children.setdefault(folder, sorted(self._kinds[folder]))
        return self._kinds[folder]

    def ignores(self, path: str, root: str) -> bool:
        checkout = self._checkout(root)
        answer = checkout.ignores(path) if checkout else None
        return super().ignores(path, root) if answer is None else answer

    def prepare_ignores(self, wanted: Sequence[str], root: str) -> None:
        if checkout := self._checkout(root):
            checkout.ask_about(wanted)

    def files(self, root: str) -> Sequence[str]:
        if root not in self._files:
            checkout = self._checkout(root)
            listed = checkout.files() if checkout else None
            self._files[root] = super().files(root) if listed is None else listed
        return self._files[root]

    def index(self, root: str) -> GitIndex:
        if checkout := self._checkout(root):
            self.files(root)
            return checkout.index
        return GitIndex()

    def start_listing(self, root: str) -> None:
        if root not in self._files and (checkout := self._checkout(root)):
            checkout.start_listing()

    def history(self, root: str) -> "History | None":
        checkout = self._checkout(root)
        return checkout.history if checkout else None

    def _checkout(self, root: str) -> "Checkout | None":
        if root not in self._checkouts:
            self._checkouts[root] = None
            if self.entry(paths.child(root, ".git")):
                from ctxsim.fs.checkout import Checkout

                self._checkouts[root] = _prepared.pop(root, None) or Checkout(root, Disk)
        return self._checkouts[root]


def _other_kind(entry: os.DirEntry[str]) -> EntryKind:
    if entry.is_dir(follow_symlinks=False):
        return "link" if native.WINDOWS and _junction(entry.path, entry.stat(follow_symlinks=False)) else "folder"
    return "link" if entry.is_symlink() else "other"


def _junction(path: str, status: os.stat_result) -> str | None:
    """Return where a folder leads if it is a junction, Windows' other kind of link. A mounted volume is none."""
    if getattr(status, "st_reparse_tag", 0) != _MOUNT_POINT:
        return None
    target = windows.inner(os.readlink(path))
    return target if windows.volume(target) and not windows.is_share(target) else None


def _read_entry(path: str) -> Entry:
    status = os.lstat(path)
    if stat.S_ISDIR(status.st_mode):
        target = native.WINDOWS and _junction(path, status)
        return Entry("link", target=target) if target else FOLDER
    time = status.st_mtime_ns // 1_000_000
    if stat.S_ISLNK(status.st_mode):
        return Entry("link", 0, time, native.inner(os.readlink(path)))
    return Entry("file" if stat.S_ISREG(status.st_mode) else "other", status.st_size, time, "", status.st_nlink > 1)
