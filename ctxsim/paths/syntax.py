"""The one conversion between paths as Claude Code's machine writes them and the engine's.

Every path from a setting, a variable, an argument, an import or a git file enters through a `PathSyntax`.
"""

from ctxsim import paths

MANAGED_DIRS = {
    "linux": "/etc/claude-code",
    "macos": "/Library/Application Support/ClaudeCode",
    "windows": "C:\\Program Files\\ClaudeCode",
}
"""By platform, as each spells it."""


class PathSyntax:
    """That of Linux and macOS. `windows.WindowsSyntax` is the other."""

    def __init__(self, home: str, moved: tuple[str, str] | None = None) -> None:
        """`moved` is a folder as the simulated machine writes it, and the folder that stands for it here."""
        self.home = home
        self._moved = moved and (self._joined(moved[0], home), moved[1])

    def resolve(self, written: str, folder: str) -> str:
        """Return the engine's form of a path that is absolute, or relative to `folder`."""
        return self._placed(self._joined(written, folder))

    def locate(self, written: str, folder: str) -> str:
        """Like `resolve`, for the places where Claude Code also takes `~/`."""
        return self._placed(paths.locate(written, folder, self.home))

    def imported(self, written: str, folder: str) -> str:
        """Like `locate`, for what follows the `@` of an import."""
        return self.locate(written, folder)

    def typed(self, path: str, folder: str) -> str:
        """Like `locate`, for a path of ctxsim's user. That may be in the engine's form already."""
        return self.locate(path, folder)

    def normalized(self, written: str) -> str:
        """Return it with `/` between its names."""
        return written

    def is_absolute(self, written: str) -> bool:
        return paths.is_absolute(written)

    def lacks_drive(self, written: str) -> bool:
        """Return whether it starts at a root, but does not say of which drive."""
        return False

    def without_drive(self, path: str) -> str:
        return path

    def native(self, path: str) -> str:
        """Return a path of the engine as the system writes it."""
        return path

    def spelled(self, path: str) -> str:
        """Return a path of the engine as Claude Code writes it in its own files and in a skill's text."""
        return path

    def in_shell(self, path: str) -> str:
        """Return a path of the engine as the shell prints it."""
        return path

    def from_shell(self, word: str, folder: str) -> str:
        """Dots are left in, because the system follows a link before it takes the `..` after it."""
        return word if paths.is_absolute(word) else paths.child(folder, word)

    def rule_pattern(self, written: str) -> str:
        """Return the pattern of a permission rule as one for the engine's paths. It starts with `//` at their root."""
        return written

    def exclusion(self, written: str) -> str:
        """Return a pattern of `claudeMdExcludes` as one for the engine's paths."""
        return written.replace("\\", "/")

    def _joined(self, written: str, folder: str) -> str:
        return paths.join(folder, written)

    def _placed(self, path: str) -> str:
        if self._moved and paths.is_within(path, self._moved[0]):
            return self._moved[1] + path[len(self._moved[0]) :]
        return path
