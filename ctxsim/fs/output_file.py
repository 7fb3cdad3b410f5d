"""A file that the user names for a page or a scenario. It never replaces a file of another kind."""

from collections.abc import Callable
from pathlib import Path

from ctxsim.errors import CtxsimError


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
