"""The instruction files of other coding tools. An edit that suits Claude Code may break them."""

from collections.abc import Iterator
from functools import cached_property

from ctxsim import paths
from ctxsim.fs.interface import FileSystem

_FOLDERS = (
    *(".agents", ".amazonq", ".augment", ".clinerules", ".codex", ".continue", ".cursor", ".gemini"),
    *(".github/instructions", ".github/prompts", ".junie", ".kiro", ".roo", ".trae", ".windsurf"),
)
_FILES = ("AGENTS.md", "GEMINI.md", ".clinerules", ".cursorrules", ".windsurfrules", ".github/copilot-instructions.md")
_INSIDE = tuple(f"/{folder}/" for folder in _FOLDERS)
_ENDINGS = tuple(f"/{name}" for name in (*_FOLDERS, *_FILES))


class OtherTools:
    """Finds the names under which other tools read a file of the repository."""

    def __init__(self, fs: FileSystem, root: str) -> None:
        self._fs, self._root = fs, root

    def name_of(self, real: str) -> str | None:
        """Return the file itself if another tool reads it there, or else that tool's link to it."""
        if self._is_theirs(real):
            return real
        above = (paths.join(self._links[step], paths.relative(real, step)) for step in self._linked_steps(real))
        return next(above, None) or self._hard_link(real)

    def _linked_steps(self, real: str) -> Iterator[str]:
        return (step for step in reversed(paths.lineage(real)) if step in self._links)

    def _hard_link(self, real: str) -> str | None:
        if not self._is_hard_linked(real):
            return None
        data = self._fs.read(real)
        return next((path for path in self._theirs if self._is_hard_linked(path) and self._fs.read(path) == data), None)

    def _is_hard_linked(self, path: str) -> bool:
        entry = self._fs.stat(path)
        return bool(entry and entry.hard_linked)

    def _is_theirs(self, path: str) -> bool:
        inner = path[len(self._root.rstrip("/")) :] if paths.is_within(path, self._root) else ""
        return inner.endswith(_ENDINGS) or ("/." in inner and any(folder in inner for folder in _INSIDE))

    @cached_property
    def _links(self) -> dict[str, str]:
        """Their links, by the real file or folder that each leads to."""
        followed = ((self._fs.real(path), path) for path in reversed(self._theirs))
        return {real: path for real, path in followed if real and real != path}

    @cached_property
    def _theirs(self) -> list[str]:
        """What git lists, and also what it ignores at the top, since many teams keep an editor's folder out of git."""
        cut = len(self._root.rstrip("/"))
        likely = (path for path in self._fs.files(self._root) if path.endswith(".md") or "/." in path[cut:])
        found = dict.fromkeys(filter(self._is_theirs, likely))
        level = [self._root.rstrip("/") + ending for ending in _ENDINGS]
        for _ in range(3):
            level = [path for path in level if self._fs.lstat(path)]
            found |= dict.fromkeys(level)
            plain = (path for path in level if self._fs.real(path) == path)
            level = [paths.child(path, name) for path in plain for name in self._fs.names(path)]
        return list(found)
