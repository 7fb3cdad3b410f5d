"""How a path is shortened for people to read."""

import os
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Place
from ctxsim.paths import native


@dataclass(frozen=True, eq=False, repr=False)
class PathNames:
    """Shortens a path: from the launch folder if it is in the repository, else from `~`."""

    cwd: str
    root: str
    home: str

    @staticmethod
    def of(setup: Setup) -> "PathNames":
        return PathNames(setup.cwd, setup.root, setup.launch.home)

    def __call__(self, path: str) -> str:
        if not paths.is_absolute(path):
            return path
        if paths.is_within(path, self.root):
            return native.outer(paths.relative(path, self.cwd) or ".")
        return self.from_home(path)

    def from_home(self, path: str) -> str:
        if self.home != paths.ROOT and paths.is_within(path, self.home):
            return native.outer(f"~{path[len(self.home) :]}")
        return native.outer(path)

    def for_settings(self, path: str) -> str:
        """Like `from_home`, but with `/` on every platform, since JSON would need each backslash doubled."""
        return self.from_home(path).replace(os.sep, "/")

    def place(self, place: Place) -> str:
        return self(place.path) if place.line is None else f"{self(place.path)}:{place.line}"
