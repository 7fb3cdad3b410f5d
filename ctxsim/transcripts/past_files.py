"""Putting the simulated disk back as the log shows it. The real one is never written."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from inspect import unwrap

from ctxsim import paths
from ctxsim.engine.decisions import Reason
from ctxsim.engine.instructions import sources
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Content, FileSystem
from ctxsim.transcripts.logged import LoggedFile
from ctxsim.transcripts.steps import ChangedFile

_ROOM = 16 * 2**20
"""Characters of other files' texts that are held. PastFiles that, such a file keeps the disk's text, or is empty."""
_INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def rewound(fs: FileSystem, before_edits: Iterable[tuple[str, str | None]]) -> FileSystem:
    """`fs` with each instruction file as the conversation's first change to it found it."""
    done = set()
    for path, text in before_edits:
        if _is_instructions(path) and path not in done:
            done.add(path)
            with suppress(CtxsimError):  # a folder stands there now
                fs = fs.overlaid({path: None if text is None else text.encode(errors="replace")})
    return fs


class SteadyWorld(World):
    """Keeps what it has worked out across a change to a source file, of which a conversation has hundreds."""

    def changed(self, changes: Mapping[str, Content | None], time: int) -> World:
        memo = {} if any(map(self._may_matter, changes)) else self.cache
        return SteadyWorld(self.setup, self.fs.overlaid(changes, time), memo)

    def _may_matter(self, path: str) -> bool:
        is_imported = (unwrap(sources.read), (path,)) in self.cache
        return is_imported or path.endswith((".md", ".json")) or "/." in path


class PastFiles:
    def __init__(self, today: FileSystem) -> None:
        self._today = today
        self._sizes: dict[str, int] = {}
        self._held = 0
        self._reported: set[str] = set()
        self._unreported: list[ChangedFile] = []

    def restore(self, state: State, load: LoggedFile) -> bool:
        """Give an instruction file the text that it was loaded from, and say whether it had another."""
        if load.path == MANAGED_SETTINGS or _gives(state, load):
            return False
        self.report(load.path)
        state.seen_files.pop(load.path, None)
        _put(state, load.path, load.raw or load.text)
        return True

    def put(self, state: State, path: str, text: str | None) -> None:
        """Make sure that a file exists, with `text` if that is known."""
        if text is not None and (_is_instructions(path) or self._has_room(path, len(text))):
            if _plain(state.fs.text(path) or "") != _plain(text) or not state.fs.is_file(path):
                _put(state, path, text)
        elif not state.fs.stat(path):
            _put(state, path, "")

    def remove(self, state: State, path: str) -> None:
        if state.fs.is_file(path):
            state.put(path, None)

    def report(self, path: str) -> None:
        if path not in self._reported:
            self._reported.add(path)
            self._unreported.append(ChangedFile(path, missing=not self._today.is_file(path)))

    def changed(self) -> tuple[ChangedFile, ...]:
        """Those found since the last call."""
        found, self._unreported = tuple(self._unreported), []
        return found

    def time(self, path: str) -> float:
        """When the real file was last modified, in seconds."""
        entry = self._today.stat(path)
        return entry.time / 1000 if entry else 0

    def _has_room(self, path: str, size: int) -> bool:
        held = self._held + size - self._sizes.get(path, 0)
        if held <= _ROOM:
            self._held, self._sizes[path] = held, size
        return held <= _ROOM


def same_text(one: str | None, other: str | None) -> bool:
    """A log trims some texts and not others."""
    return _plain(one or "").strip() == _plain(other or "").strip()


def _gives(state: State, load: LoggedFile) -> bool:
    source = sources.read(state.world, load.path)
    if isinstance(source, Reason):
        return False
    return same_text(source.raw, load.raw) if load.raw else same_text(source.document.text, load.text)


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _put(state: State, path: str, text: str) -> None:
    with suppress(CtxsimError):  # a folder stands there now, or a file where one of its folders was
        state.put(path, text.encode(errors="replace"))


def _is_instructions(path: str) -> bool:
    return paths.name(path) in _INSTRUCTION_NAMES or ("/.claude/" in path and path.endswith(".md"))
