"""Zip files seen as folders. Nothing is unpacked to the disk."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Content, Entry, EntryKind, FileSystem, Folder
from ctxsim.fs.memory import Memory

if TYPE_CHECKING:
    from ctxsim.git.history import History

MAX_BYTES = 128 * 1024 * 1024
MAX_FILES = 20_000


class WithArchives(FileSystem):
    """`base`, with the content of zip files at other paths. `places` gives each such folder its zip.

    The folders are in no listing, so a walk of the tree does not find them. A damaged zip gives none.
    """

    def __init__(self, base: FileSystem, places: Mapping[str, str]) -> None:
        super().__init__()
        self._base, self._folders, self.horizon = base, tuple(places), base.horizon
        self._content: FileSystem = Memory({})
        for folder, archive in places.items():
            try:
                self._content = self._content.overlaid(_members(base, archive, folder))
            except _Damaged:
                continue

    def entry(self, path: str) -> Entry | None:
        return self._holder(path).entry(path)

    def data(self, path: str) -> bytes | None:
        return self._holder(path).data(path)

    def children(self, path: str) -> Sequence[str]:
        return self._holder(path).children(path)

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        return self._holder(folder).kinds(folder)

    def ignores(self, path: str, root: str) -> bool:
        return self._holder(path) is self._base and self._base.ignores(path, root)

    def files(self, root: str) -> Sequence[str]:
        return self._holder(root).files(root)

    def start_listing(self, root: str) -> None:
        self._holder(root).start_listing(root)

    def history(self, root: str) -> "History | None":
        return self._base.history(root)

    def _holder(self, path: str) -> FileSystem:
        return self._content if any(paths.is_within(path, folder) for folder in self._folders) else self._base


class _Damaged(Exception):
    pass


def _members(fs: FileSystem, archive: str, folder: str) -> dict[str, Content]:
    too_large = CtxsimError(f"{archive} holds over {MAX_FILES:,} files or {MAX_BYTES >> 20} MiB, too much for ctxsim.")
    if (entry := fs.stat(archive)) and entry.size > MAX_BYTES:
        raise too_large
    try:
        with zipfile.ZipFile(io.BytesIO(fs.read(archive) or b"")) as opened:
            members = opened.infolist()
            if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
                raise too_large
            found = {paths.join(folder, member.filename): _content(opened, member) for member in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise _Damaged from None
    parents = {parent for path in found for parent in paths.lineage(paths.parent(path))}
    is_file_and_folder = any(isinstance(found.get(path), bytes) for path in (folder, *parents))
    if is_file_and_folder or not all(paths.is_within(path, folder) for path in found):
        raise _Damaged
    return {folder: Folder(), **found}


def _content(opened: zipfile.ZipFile, member: zipfile.ZipInfo) -> Content:
    if member.filename.endswith("/"):
        return Folder()
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _Damaged  # `zipfile` cannot limit what the other methods unpack
    with opened.open(member) as file:
        return file.read(member.file_size)
