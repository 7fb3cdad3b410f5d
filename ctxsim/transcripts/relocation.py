"""Moving the paths in a log to the project that it is replayed on."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.instructions import memory
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.paths import windows
from ctxsim.paths.syntax import MANAGED_DIRS, PathSyntax

_RECENT_PATHS = 64
_HOME = re.compile(r"(?:/home/[^/]+|(?:/[A-Z]:)?/Users/[^/]+|/root)(?=/)")
_MEMORY = re.compile(r"/\.claude/projects/[^/]+/memory(?=/)")


@dataclass(frozen=True)
class Relocation:
    recorded: str
    """The log's launch folder, as it spells it."""
    setup: Setup

    @cached_property
    def origin(self) -> str:
        return self.recorded if self.recorded.startswith("/") else windows.inner(self.recorded).rstrip("/")

    @cached_property
    def _syntax(self) -> PathSyntax:
        """That of the machine which wrote the log."""
        home = self.setup.launch.home
        return windows.WindowsSyntax(home, None, self.origin) if windows.volume(self.origin) else PathSyntax(home)

    @property
    def moves(self) -> bool:
        return self.origin != self.setup.cwd

    def __call__(self, path: str, folder: str = "") -> str:
        """A relative `path` starts at `folder`, which is a path of the log too."""
        return self._cached(path, folder)

    @cached_property
    def _cached(self) -> Callable[[str, str], str]:
        """A log names the same folder in every record, and a file in several that follow each other."""
        return lru_cache(_RECENT_PATHS)(self._relocated)

    def _relocated(self, path: str, folder: str) -> str:
        if path == MANAGED_SETTINGS:
            return path
        if path.startswith("~/"):
            return paths.locate(path, self.setup.cwd, self.setup.launch.home)
        path = self._syntax.locate(path, self._syntax.resolve(folder, self.origin))
        return next((new + path[len(old) :] for old, new in self._moved(path) if paths.is_within(path, old)), path)

    def in_text(self, text: str, *, shell: bool = False) -> str:
        """Return a prompt or a command, with the launch folder's present name."""
        if not self.moves:
            return text
        # On Windows, a command may spell the folder in three ways.
        spellings = (self.recorded, self._syntax.spelled(self.origin), self._syntax.in_shell(self.origin))
        used = "|".join(re.escape(spelling) for spelling in dict.fromkeys(spellings) if spelling in text)
        if not used:
            return text
        here = self.setup.launch.local_syntax.spelled(self.setup.cwd)
        bare = shlex.quote(here) if shell else here
        pattern = rf"""(?<![\w/.-])(["']?)(?:{used})(?![\w.-])"""
        return re.sub(pattern, lambda found: found[1] + here if found[1] else bare, text)

    def _moved(self, path: str) -> list[tuple[str, str]]:
        """Return folders of the log, each with its place here. The first one that holds `path` counts."""
        setup, launch = self.setup, self.setup.launch
        pairs = [(self.origin, setup.cwd)]
        if paths.is_within(path, self.origin):
            return pairs
        if home := _HOME.match(path):
            if self.moves and (remembered := _MEMORY.match(path, home.end())):
                pairs.append((path[: remembered.end()], memory.folder(setup)))
            pairs.append((f"{home[0]}/.claude", setup.config_dir))
        if self.moves:
            above = zip(paths.lineage(self.origin)[::-1], paths.lineage(setup.cwd)[::-1], strict=False)
            pairs += [(old, new) for old, new in above if paths.is_within(new, setup.root)]
        elif paths.is_within(path, setup.root):
            return pairs
        if home and self.moves:
            pairs.append((home[0], launch.home))
        return pairs + [(windows.inner(old), launch.managed_dir) for old in MANAGED_DIRS.values()]
