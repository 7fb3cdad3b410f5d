"""The files that the user names for a page or a scenario. Neither replaces a file of another kind."""

from collections.abc import Callable
from pathlib import Path

from ctxsim.errors import CtxsimError

_PAGE_HEAD = 700
"""Bytes. A page names its maker within them."""
_OLDER_MARKS = {"map": b"<title>What each read loads in "}
"""The first release wrote a map without its maker's name."""


class OutputFile:
    """A bad name is refused at once, since the work that fills the file may be long."""

    def __init__(self, name: str, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
        self.path, self._kind, self._is_of_kind = Path(name), kind, is_of_kind
        self._check()

    def write(self, text: str) -> None:
        self._check()
        try:
            self.path.write_text(text, encoding="utf-8", newline="\n")
        except OSError as error:
            raise self._refusal(error) from None

    def _check(self) -> None:
        path = self.path
        try:
            if not path.parent.is_dir():
                raise CtxsimError(f"{path} cannot be written, because {path.parent} is not a folder.")
            if (path.is_dir() or (path.is_file() and path.stat().st_size)) and not self._is_of_kind(path):
                raise CtxsimError(f"{path} is not {self._kind}, so it is not overwritten.")
        except OSError as error:
            raise self._refusal(error) from None

    def _refusal(self, error: OSError) -> CtxsimError:
        return CtxsimError(f"{self.path} cannot be written: {str(error.strerror).lower()}.")


def for_page(name: str, command: str) -> OutputFile:
    """Only a page that `ctxsim COMMAND` wrote is replaced."""
    mark = f'<meta name="generator" content="ctxsim {command}">'.encode()

    def is_own(path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(_PAGE_HEAD)
        return head.startswith(b"<!doctype html>") and (mark in head or _OLDER_MARKS.get(command, mark) in head)

    return OutputFile(name, f"a page of `ctxsim {command}`", is_own)


def for_scenario(name: str) -> OutputFile:
    return OutputFile(name, "a scenario", _is_scenario)


def _is_scenario(path: Path) -> bool:
    from ctxsim.api import scenarios

    path.open("rb").close()  # If it cannot be read, that is the cause to name.
    try:
        return bool(scenarios.load(path).events)
    except CtxsimError:
        return False
