"""The `claudeMdExcludes` setting."""

import re

from ctxsim import paths
from ctxsim.engine.config.settings import Setting, Settings
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import Name
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.paths.syntax import PathSyntax


class Excludes:
    def __init__(self, settings: Settings, fs: FileSystem, syntax: PathSyntax) -> None:
        self._patterns = [
            (pattern, setting)
            for setting in settings.strings("claudeMdExcludes")
            for pattern in _spellings(syntax.exclusion(setting.value), fs)
        ]
        self._syntax = syntax
        self._found: dict[str, Setting | None] = {}

    def drop(self, path: str, chain: tuple[Place, ...] = ()) -> Decision | None:
        if path not in self._found:
            names = {path, self._syntax.without_drive(path)}  # windows/excludes-spellings
            matching = (by for pattern, by in self._patterns for name in names if _matches(pattern, name, by))
            self._found[path] = next(matching, None)
        setting = self._found[path]
        return Decision(path, Reason.EXCLUDED, Name(setting.value), (*chain, setting.place)) if setting else None


def _matches(pattern: str, path: str, setting: Setting) -> bool:
    from ctxsim.text.patterns import globs  # most set-ups exclude nothing

    try:
        return globs.matches(pattern, path)
    except CtxsimError as error:
        raise CtxsimError(f"{setting.place.path}: {error}") from None


def _spellings(pattern: str, fs: FileSystem) -> list[str]:
    """An absolute pattern also counts with the links in its fixed folders followed (excludes-linked-prefix)."""
    if not paths.is_absolute(pattern):
        return [pattern]
    folder = paths.parent(re.split(r"[*?\[{]", pattern, maxsplit=1)[0])
    real = fs.real(paths.join(folder))
    return [pattern] if real in (None, folder) else [pattern, f"{real}{pattern[len(folder) :]}"]
