"""A file system made from a dict."""

from collections.abc import Mapping, Sequence

from ctxsim import paths
from ctxsim.fs.interface import FOLDER, Content, Entry, FileSystem, Overlay


class _EmptyFileSystem(FileSystem):
    def entry(self, path: str) -> Entry | None:
        return FOLDER if path == paths.ROOT else None

    def data(self, path: str) -> bytes | None:
        return None

    def children(self, path: str) -> Sequence[str]:
        return ()


class Memory(Overlay):
    """It holds only `files`, by absolute path. Each is newer than the one before it."""

    def __init__(self, files: Mapping[str, Content | None]) -> None:
        super().__init__(_EmptyFileSystem(), files, time=1)
