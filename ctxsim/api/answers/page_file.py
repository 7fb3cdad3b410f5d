"""The file that a page is written to."""

from pathlib import Path

from ctxsim.errors import CtxsimError

_HEAD = 700
"""Bytes. A page names its maker within them."""
_OLDER_MARKS = {"map": b"<title>What each read loads in "}
"""The first release wrote a map without its maker's name."""


class PageFile:
    """A bad name is refused at once, since the work that fills the page may be long."""

    def __init__(self, name: str, command: str) -> None:
        """Only a page that `ctxsim COMMAND` wrote is replaced."""
        self.path, self._command = Path(name), command
        if not self.path.parent.is_dir():
            raise CtxsimError(f"{self.path} cannot be written, because {self.path.parent} is not a folder.")
        self._check()

    def write(self, page: str) -> None:
        self._check()
        try:
            self.path.write_text(page, encoding="utf-8", newline="\n")
        except OSError as error:
            raise self._refusal(error) from None

    def _check(self) -> None:
        if not (self.path.is_file() or self.path.is_dir()):
            return
        try:
            with self.path.open("rb") as file:
                head = file.read(_HEAD)
        except OSError as error:
            raise self._refusal(error) from None
        mark = f'<meta name="generator" content="ctxsim {self._command}">'.encode()
        is_own = head.startswith(b"<!doctype html>") and (mark in head or _OLDER_MARKS.get(self._command, mark) in head)
        if head and not is_own:
            raise CtxsimError(f"{self.path} is not a page of `ctxsim {self._command}`, so it is not overwritten.")

    def _refusal(self, error: OSError) -> CtxsimError:
        return CtxsimError(f"{self.path} cannot be written: {str(error.strerror).lower()}.")
