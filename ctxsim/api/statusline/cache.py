"""Small JSON files in the user's cache folder. One that cannot be read or written only makes the call slower."""

import json
import os
import sys
import time
from binascii import crc32
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

_KEPT_SECONDS = 30 * 24 * 3600


def folder() -> str:
    given = os.environ.get("XDG_CACHE_HOME") or (os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None)
    top = given if given and os.path.isabs(given) else os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.join(top, "ctxsim", "statusline")


def fingerprint(files: Iterable[str], variables: Iterable[str] = ()) -> int:
    """Return a number that changes when one of the files or of the environment's variables does."""
    return crc32(ascii([*map(_stamp, files), *map(os.environ.get, variables)]).encode())


class CacheFile:
    """It starts with a checksum of its key, its value and this install, so a damaged or old one counts as absent."""

    def __init__(self, kind: str, key: object) -> None:
        self._seed = ascii((key, _stamp(__file__))).encode()
        self._path = os.path.join(folder(), f"{kind}-{crc32(ascii(key).encode()):08x}.json")
        self._stored = b""

    def read(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, TypeError, RecursionError), open(self._path, "rb") as file:
            self._stored = file.read()
            _, value = json.loads(self._stored)
            return dict(value) if self._encoded(value) == self._stored else None
        return None

    def write(self, value: dict[str, Any]) -> None:
        """Claude Code may end a call at any moment, or run two at once, so the file is replaced in one step."""
        encoded, partial = self._encoded(value), f"{self._path}.{os.getpid()}.tmp"
        if encoded == self._stored:
            return
        with suppress(OSError):
            if not self._stored:
                os.makedirs(folder(), 0o700, exist_ok=True)
                _remove_old_files()
            try:
                with open(partial, "wb") as file:
                    file.write(encoded)
                os.replace(partial, self._path)
            except OSError:
                os.remove(partial)

    def remove(self) -> None:
        with suppress(OSError):
            os.remove(self._path)

    def _encoded(self, value: object) -> bytes:
        body = json.dumps(value).encode()
        return b"[%d, %s]" % (crc32(self._seed + body), body)


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def _remove_old_files() -> None:
    with os.scandir(folder()) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(entry.path)
