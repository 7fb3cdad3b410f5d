"""Putting the simulated disk back as the log shows it. The real one is never written."""

from collections.abc import Iterable
from contextlib import suppress

from ctxsim import paths
from ctxsim.engine.decisions import Reason
from ctxsim.engine.instructions import sources
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.engine.state.state import State
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.transcripts.logged import LoggedFile
from ctxsim.transcripts.steps import ChangedFile

_MOST_CHARACTERS = 16 * 2**20
"""Characters of other files' texts that are held. PastFiles that, such a file keeps the disk's text, or is empty."""
_INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def rewound(fs: FileSystem, before_edits: Iterable[tuple[str, str | None]]) -> FileSystem:
    """Return `fs` with each instruction file as the conversation's first change to it found it."""
    done = set()
    for path, text in before_edits:
        if _is_instructions(path) and path not in done:
            done.add(path)
            with suppress(CtxsimError):  # a folder stands there now
                fs = fs.overlaid({path: None if text is None else text.encode(errors="replace")})
    return fs


class PastFiles:
    """It changes the simulated disk, and notes the instruction files that differ from today's."""

    def __init__(self, today: FileSystem) -> None:
        self._today = today
        self._sizes: dict[str, int] = {}
        self._held = 0
        self._reported: set[str] = set()
        self._unreported: list[ChangedFile] = []

    def restore(self, state: State, file: LoggedFile) -> bool:
        """Give an instruction file the text that it was loaded from, and return whether it had another."""
        if file.path == MANAGED_SETTINGS or _has_logged_text(state, file):
            return False
        self.note_changed(file.path)
        state.forget(file.path)
        _put(state, file.path, file.raw or file.text)
        return True

    def put(self, state: State, path: str, text: str | None) -> None:
        """Make sure that a file exists, with `text` if that is known."""
        if text is not None and (_is_instructions(path) or self._has_room(path, len(text))):
            if _normalized(state.fs.text(path) or "") != _normalized(text) or not state.fs.is_file(path):
                _put(state, path, text)
        elif not state.fs.stat(path):
            _put(state, path, "")

    def remove(self, state: State, path: str) -> None:
        if state.fs.is_file(path):
            state.put(path, None)

    def note_changed(self, path: str) -> None:
        if path not in self._reported:
            self._reported.add(path)
            self._unreported.append(ChangedFile(path, missing=not self._today.is_file(path)))

    def take_changed(self) -> tuple[ChangedFile, ...]:
        """Return those found since the last call."""
        found, self._unreported = tuple(self._unreported), []
        return found

    def modified(self, path: str) -> float:
        """Return when the real file was last modified, in seconds."""
        entry = self._today.stat(path)
        return entry.time / 1000 if entry else 0

    def _has_room(self, path: str, size: int) -> bool:
        held = self._held + size - self._sizes.get(path, 0)
        if held <= _MOST_CHARACTERS:
            self._held, self._sizes[path] = held, size
        return held <= _MOST_CHARACTERS


def same_text(first: str | None, second: str | None) -> bool:
    """Compare two texts without their outer space, which a log trims from some and not from others."""
    return _normalized(first or "").strip() == _normalized(second or "").strip()


def _has_logged_text(state: State, file: LoggedFile) -> bool:
    source = sources.read(state.world, file.path)
    if isinstance(source, Reason):
        return False
    return same_text(source.raw, file.raw) if file.raw else same_text(source.document.text, file.text)


def _normalized(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _put(state: State, path: str, text: str) -> None:
    with suppress(CtxsimError):  # a folder stands there now, or a file where one of its folders was
        state.put(path, text.encode(errors="replace"))


def _is_instructions(path: str) -> bool:
    return paths.name(path) in _INSTRUCTION_NAMES or ("/.claude/" in path and path.endswith(".md"))
