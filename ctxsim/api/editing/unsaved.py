"""The editor's unsaved text. An open file that is as it was saved is read from the disk, which knows its bytes."""

import os
from pathlib import Path

from ctxsim.paths import native
from ctxsim.text.markdown.source import fold_line_ends

BOM = "\ufeff"


class UnsavedFiles:
    """Each method returns whether it changed what the engine would see."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._on_disk: set[str] = set()
        """Those of `texts` that had a file when they were last typed in."""

    def open(self, path: str, text: str, *, may_be_new: bool) -> bool:
        """An editor may restore unsaved text. It may also have decoded a file that Claude Code cannot decode."""
        saved = _saved_text(path)
        return (may_be_new if saved is None else "\ufffd" not in saved) and self._put(path, text, saved)

    def change(self, path: str, text: str) -> bool:
        return self._put(path, text, _saved_text(path))

    def drop(self, path: str) -> bool:
        self._on_disk.discard(path)
        return self.texts.pop(path, None) is not None

    def drop_deleted(self) -> bool:
        """A deleted file is gone even while its tab is open, until it is typed in again."""
        deleted = [path for path in self._on_disk if not os.path.lexists(native.outer(path))]
        for path in deleted:
            self.drop(path)
        return bool(deleted)

    def _put(self, path: str, text: str, saved: str | None) -> bool:
        if saved and saved.startswith(BOM) and not text.startswith(BOM):
            text = BOM + text
        if saved is not None and fold_line_ends(saved) == fold_line_ends(text):
            return self.drop(path)
        self.texts[path] = text
        (self._on_disk.discard if saved is None else self._on_disk.add)(path)
        return True


def _saved_text(path: str) -> str | None:
    file = Path(native.outer(path))
    try:
        return file.read_bytes().decode(errors="replace") if file.is_file() else None
    except OSError:
        return None
