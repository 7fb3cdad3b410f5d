"""A file system as the disk of another platform would show it."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.fs.git_index import GitIndex
from ctxsim.fs.interface import FOLDER, Content, Entry, EntryKind, FileSystem, Naming
from ctxsim.paths import windows

if TYPE_CHECKING:
    from ctxsim.git.history import History

_NEVER_LISTED = r"~[0-9]|!\Z"
"""A short name of Windows, such as `RUNNER~1`, or the folder that stands for a zip file."""


class _FolderNames(NamedTuple):
    exact: frozenset[str]
    by_loose_name: dict[str, str]


class Named(FileSystem):
    """`base`, with names found and listed as `naming` says, whichever way its own disk does that.

    Windows sends the user's credentials to a server whose share is opened. So a share that is not among `shares`
    is absent, and no file of a repository can make ctxsim call one.
    """

    def __init__(self, base: FileSystem, naming: Naming, shares: Collection[str] = ()) -> None:
        super().__init__()
        self.base: FileSystem = base.base if isinstance(base, Named) else base
        self._naming, self._shares, self.horizon = naming, shares, base.horizon
        self._stored: dict[str, str | None] = {paths.ROOT: paths.ROOT}
        self._absent: set[str] = set()
        self._listings: dict[str, _FolderNames | None] = {}

    def fold(self, path: str) -> str:
        if not self._naming.ignores_case:
            return path
        return (unicodedata.normalize("NFC", path) if self._naming.ignores_accent_form else path).lower()

    def stored(self, path: str) -> str:
        return self._find(path) or path

    def real(self, path: str) -> str | None:
        real = super().real(path)
        return real if real is None or self._naming.keeps_spelling else self.stored(real)

    def entry(self, path: str) -> Entry | None:
        stored = self._find(path)
        return self.base.entry(stored) if stored and stored not in self._absent else None

    def data(self, path: str) -> bytes | None:
        stored = self._find(path)
        return self.base.data(stored) if stored else None

    def children(self, path: str) -> Sequence[str]:
        names = self.base.children(stored) if (stored := self._find(path)) else ()
        return sorted(names, key=str.upper) if self._naming.sorts_without_case else names

    def kinds(self, folder: str) -> Mapping[str, EntryKind]:
        return self.base.kinds(stored) if (stored := self._find(folder)) else {}

    def ignores(self, path: str, root: str) -> bool:
        return self.base.ignores(self.stored(path), self.stored(root))

    def files(self, root: str) -> Sequence[str]:
        return self.base.files(self.stored(root))

    def index(self, root: str) -> GitIndex:
        return self.base.index(self.stored(root))

    def history(self, root: str) -> "History | None":
        return self.base.history(self.stored(root))

    def start_listing(self, root: str) -> None:
        self.base.start_listing(self.stored(root))

    def overlaid(self, changes: Mapping[str, Content | None], time: int | None = None) -> FileSystem:
        stored = {self.stored(self.in_real_folder(path)): content for path, content in changes.items()}
        return self.with_base(self.base.overlaid(stored, time))

    def with_base(self, base: FileSystem) -> FileSystem:
        return Named(base, self._naming, self._shares)

    def _find(self, path: str) -> str | None:
        """Return `path` as `base` has it or would have it. None if this platform cannot reach it."""
        if path not in self._stored:
            for step in paths.lineage(path):
                if step not in self._stored:
                    folder = self._stored[paths.parent(step)]
                    self._stored[step] = folder and self._find_in(folder, paths.name(step))
        return self._stored[path]

    def _find_in(self, folder: str, name: str) -> str | None:
        path = paths.child(folder, name)
        if folder == paths.ROOT and windows.volume(path):
            known = (share for share in self._shares if share.lower() == path.lower())
            return next(known, None) if windows.is_share(path) else path
        listing = self._listing(folder)
        if listing is None or name in listing.exact:
            return path
        if other := listing.by_loose_name.get(self._loose(name)):
            return paths.child(folder, other) if self._naming.ignores_case else None
        # The base is not asked for the name, since its disk may find it in a file that an overlay has deleted.
        is_unlisted = re.search(_NEVER_LISTED, name) or (not listing.exact and self.base.entry(path) == FOLDER)
        if not is_unlisted:
            self._absent.add(path)
        return path

    def _listing(self, folder: str) -> _FolderNames | None:
        """None for what is no folder, or lies behind a link. Only `real` follows links, and it keeps off shares."""
        if folder not in self._listings:
            is_reached = self._listings.get(paths.parent(folder), True) and folder not in self._absent
            entry = self.base.entry(folder) if is_reached else None
            names = self.base.children(folder) if entry and entry.kind == "folder" else None
            self._listings[folder] = None if names is None else self._listed(names)
        return self._listings[folder]

    def _listed(self, names: Sequence[str]) -> _FolderNames:
        return _FolderNames(frozenset(names), {self._loose(name): name for name in reversed(names)})

    def _loose(self, name: str) -> str:
        return self.fold(name).lower()
