r"""Paths as Windows writes them. The names in brackets are those of cases in `windows/`.

In the engine's form, the first name of a path is its volume: `C:\src` is `/C:/src`, and `\\server\share\src` is
`/server:share:/src`. No name on Windows can hold a colon, so a volume is never taken for a folder.
"""

import re
from fnmatch import fnmatchcase

from ctxsim import paths
from ctxsim.paths.syntax import PathSyntax

_VOLUME = r"/[^/]+:(?=/|\Z)"
_DRIVE = r"[A-Za-z]:(?=/|\Z)"
_LONG_FORM = r"(?i)\A//[?.]/(?:(UNC)(?=/)|(?=[A-Z]:))"
_SHARE = r"//([^/:]+)/([^/:]+)"
_GIT_BASH_DRIVE = r"\A/([A-Za-z])/"
_OWN_DRIVE = "/C:"
"""Where the files of another machine lie, when Windows is simulated on it."""


def volume(path: str) -> str:
    """Return the first name of an engine's path if that is a drive or a share, else nothing."""
    found = re.match(_VOLUME, path)
    return found[0] if found else ""


def is_share(path: str) -> bool:
    return volume(path).count(":") > 1


def inner(text: str) -> str:
    """Return the engine's form. A path that is relative, or in that form already, only gets forward slashes."""
    text = re.sub(_LONG_FORM, lambda found: "/" if found[1] else "", text.replace("\\", "/"))
    if share := re.match(_SHARE, text):
        return f"/{share[1].lower()}:{share[2]}:{text[share.end() :]}"
    return f"/{text[0].upper()}{text[1:]}" if re.match(_DRIVE, text) else text


def outer(path: str) -> str:
    if first := volume(path):
        top = "/" + first[:-1].replace(":", "/") if is_share(path) else first[1:]
        path = top + (path[len(first) :] or "/")
    return path.replace("/", "\\")


class WindowsSyntax(PathSyntax):
    """Where this machine's paths have no volume, its root stands for drive C:."""

    def __init__(self, home: str, moved: tuple[str, str] | None, launch_folder: str) -> None:
        self._volume = volume(launch_folder)
        super().__init__(home, moved)

    def locate(self, written: str, folder: str) -> str:
        """It also takes a drive as Git Bash spells it, but no backslash after `~` (added-folder-spellings)."""
        if written == "~" or written.startswith("~/"):
            return self.resolve(f".{written[1:]}", self.home)
        return self.resolve(re.sub(_GIT_BASH_DRIVE, r"\1:/", written), folder)

    def imported(self, written: str, folder: str) -> str:
        """No import leads to the network (import-from-user-file)."""
        return super().imported(re.sub(r"\A//+", "/", written), folder)

    def typed(self, path: str, folder: str) -> str:
        if volume(path):
            return self.resolve(outer(path), folder)
        if paths.is_absolute(path) and not self._volume:
            return self._placed(paths.join(path))
        return self.locate(self.normalized(path), folder)

    def normalized(self, written: str) -> str:
        return written.replace("\\", "/")

    def is_absolute(self, written: str) -> bool:
        """One that starts with two slashes does not count (memory-directory-long-form)."""
        return re.match(r"[A-Za-z]:/|/(?!/)", self.normalized(written)) is not None

    def lacks_drive(self, written: str) -> bool:
        return paths.is_absolute(written) and not re.match(_GIT_BASH_DRIVE, written)

    def without_drive(self, path: str) -> str:
        return path.removeprefix(volume(path))

    def native(self, path: str) -> str:
        return outer(self._with_volume(path))

    def spelled(self, path: str) -> str:
        return self.normalized(self.native(path))

    def in_shell(self, path: str) -> str:
        spelled = self.spelled(path)
        return f"/{spelled[0].lower()}{spelled[2:]}".rstrip("/") if re.match(_DRIVE, spelled) else spelled

    def from_shell(self, word: str, folder: str) -> str:
        return self.resolve(re.sub(r"\A/([A-Za-z])(?:/|\Z)", r"\1:/", word), folder)

    def rule_pattern(self, written: str) -> str:
        """After `//` comes a drive's letter. A backslash divides names only after a drive or `~` (deny-spellings)."""
        slashed = re.sub(r"[\\/]+", "/", written)
        if re.match(_DRIVE, slashed):
            written = f"//{slashed[0]}{slashed[2:]}"
        if written.startswith("//") and not written.startswith("//**"):
            letter, slash, rest = written[2:].partition("/")
            return f"/{self._drive_named(f'{letter}:')}{slash or '/'}{rest}"
        return slashed if written.startswith("~\\") else written

    def exclusion(self, written: str) -> str:
        """A pattern may name the drive, or start at its root (excludes-spellings, excludes-and-the-drive)."""
        pattern = super().exclusion(written)
        first, slash, rest = pattern.partition("/")
        if first.endswith(":"):
            return self._drive_named(first) + slash + rest
        return pattern if first else self._volume + pattern

    def _drive_named(self, pattern: str) -> str:
        """Return the start of the engine's paths on the drive that `pattern`, such as `c:` or `?:`, stands for."""
        is_own = fnmatchcase((self._volume or _OWN_DRIVE)[1:], pattern.upper())
        return self._volume if is_own else f"/{pattern.upper()}"

    def _with_volume(self, path: str) -> str:
        return path if volume(path) else _OWN_DRIVE + path.rstrip("/")

    def _joined(self, written: str, folder: str) -> str:
        text, folder = self.normalized(written), self._with_volume(folder)
        if text[:2].upper() == volume(folder)[1:]:  # also in `C:docs/a.md`, which is relative (import-spellings)
            text = text[2:]
        elif re.match(_DRIVE, text) or text.startswith("//"):
            text = inner(text)
            folder, text = volume(text) or folder, text[len(volume(text)) :]
        first = volume(folder)
        below = paths.join(folder[len(first) :] or paths.ROOT, text)
        return below if first == _OWN_DRIVE and not self._volume else first + below.rstrip("/")
