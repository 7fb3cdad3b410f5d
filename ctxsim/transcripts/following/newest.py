"""Finding a project's newest transcript again and again, without opening a log of another project."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.instructions.memory import NAME_LIMIT
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.transcripts import store
from ctxsim.transcripts.store import Transcript


class NewestLog:
    def __init__(self, setup: Setup) -> None:
        self._root, self._own = setup.root, Path(store.folder(setup))
        self._ours: dict[Path, Transcript] = {}
        self._others: dict[Path, tuple[int, int]] = {}
        """The time and size of each file that held no conversation of this project."""

    @property
    def folder(self) -> str:
        return str(self._own)

    def find(self) -> Transcript | None:
        """Return the one that was written to last. Only a file that is new here is opened."""
        for time, size, path in sorted(self._logs(), reverse=True):
            if path not in self._ours and self._others.get(path) != (time, size):
                self._others[path] = time, size
                with suppress(CtxsimError, OSError):  # Claude Code also leaves files that hold only its bookkeeping
                    if self._is_ours(transcript := store.at(str(path))):
                        self._ours[path] = transcript
            if path in self._ours:
                return self._ours[path]
        return None

    def forget(self, path: str) -> None:
        """Open the file again next time, since it may hold another conversation now."""
        self._ours.pop(Path(path), None)
        self._others.pop(Path(path), None)

    def _logs(self) -> Iterator[tuple[int, int, Path]]:
        named_alike = (place for place in _entries(self._own.parent) if _has_folder_named(self._root, place.name))
        for place in {self._own, *map(Path, named_alike)}:
            for entry in _entries(place):
                with suppress(OSError):
                    if entry.name.endswith(".jsonl") and entry.is_file():
                        yield entry.stat().st_mtime_ns, entry.stat().st_size, Path(entry)

    def _is_ours(self, transcript: Transcript) -> bool:
        """`shop/api` and `shop-api` share a folder of logs. A log that is out of place was put here by the user."""
        launched_in, place = native.inner(transcript.folder), Path(transcript.path).parent
        was_moved_here = place == self._own and Path(store.folder_name(launched_in)) != Path(place.name)
        return was_moved_here or native.is_within(launched_in, self._root)


def _has_folder_named(folder: str, name: str) -> bool:
    """Return whether a launch in `folder`, or below it, keeps its logs under `name`."""
    own, name = os.path.normcase(store.folder_name(folder)), os.path.normcase(name)
    if name == own:
        return True
    # Two long names have the same start, and end in different hashes.
    if not name.startswith(own[: NAME_LIMIT + 1] if len(own) > NAME_LIMIT else f"{own.rstrip('-')}-"):
        return False
    inner = (entry.name for entry in _entries(Path(native.outer(folder))) if entry.is_dir(follow_symlinks=False))
    return any(_has_folder_named(paths.child(folder, child), name) for child in inner)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []
