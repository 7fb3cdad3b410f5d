"""The one way in which ctxsim changes a user's files: all of them, or none.

A file is written in place, so it keeps its hard links, owner, mode and attributes, and no temporary file is left.
"""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from ctxsim.errors import CtxsimError
from ctxsim.fs.rewrites import Rewrite
from ctxsim.paths import native

_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_Undo = list[tuple[str, Callable[[], object]]]
"""For each step that has begun, its file and the way back."""


def write(rewrites: Sequence[Rewrite]) -> None:
    """Carry out every rewrite. If one fails, put back all that was changed, and raise `CtxsimError`."""
    # Text that moves is written to its new file before it leaves the old one, in case the machine itself stops.
    ordered = sorted(rewrites, key=lambda each: (each.new is None, len(each.old or b"") - len(each.new or b"")))
    undo, path = _Undo(), ""
    with _uninterrupted():
        try:
            for step in (_check, partial(_carry_out, undo=undo)):
                for rewrite in ordered:
                    path = native.outer(rewrite.path)
                    step(rewrite._replace(path=path, new_path=native.outer(rewrite.new_path)))
        except OSError as error:
            stuck = _take_back(undo)
            state = f"These could not be put back: {', '.join(stuck)}." if stuck else "No file was changed."
            raise CtxsimError(f"{path} cannot be written: {str(error.strerror).lower()}. {state}") from None


def _check(rewrite: Rewrite) -> None:
    path, new_path, old, new = rewrite
    if (_read(path) if os.path.lexists(path) else None) != old or os.path.islink(path):
        raise CtxsimError(f"{path} has changed since it was checked, so no file was changed.")
    # On a disk that ignores letter case, a name in other letters finds the file itself.
    is_itself = new_path.lower() == path.lower() and os.path.exists(new_path) and os.path.samefile(path, new_path)
    if new_path != path and os.path.lexists(new_path) and not is_itself:
        raise CtxsimError(f"{path} cannot be renamed, because {new_path} exists. No file was changed.")
    if old is not None and new not in (old, None):
        os.close(os.open(path, os.O_WRONLY))


def _carry_out(rewrite: Rewrite, undo: _Undo) -> None:
    path, new_path, old, new = rewrite
    if old is None:
        _make_folder(os.path.dirname(path), undo)
        open(path, "xb").close()
        undo.append((path, partial(os.unlink, path)))
    if new is None:
        status = os.stat(path)
        os.unlink(path)
        undo.append((path, partial(_bring_back, path, old or b"", status)))
    elif new != old:
        if old is not None:
            undo.append((path, partial(_restore, path, old, os.stat(path))))
        _overwrite(path, new)
    if new_path != path:
        _make_folder(os.path.dirname(new_path), undo)
        os.rename(path, new_path)
        undo.append((path, partial(os.rename, new_path, path)))


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _overwrite(path: str, data: bytes) -> None:
    # The file is cut only at the end, so that the old bytes still have their room on a full disk.
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _make_folder(folder: str, undo: _Undo) -> None:
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), undo)
        os.mkdir(folder)
        undo.append((folder, partial(os.rmdir, folder)))


def _restore(path: str, data: bytes, status: os.stat_result) -> None:
    try:
        _overwrite(path, data)
    except OSError:
        # What stopped the write may stop this one at the same byte, past which nothing was changed.
        if _read(path) != data:
            raise
    with suppress(OSError):  # Only its owner may set a file's time.
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _bring_back(path: str, data: bytes, status: os.stat_result) -> None:
    open(path, "xb").close()
    _restore(path, data, status)
    os.chmod(path, status.st_mode)
    if hasattr(os, "chown"):
        os.chown(path, status.st_uid, status.st_gid)


def _take_back(undo: _Undo) -> list[str]:
    """Return the files that stay changed."""
    stuck = []
    for path, step in reversed(undo):
        try:
            step()
        except OSError:
            stuck.append(path)
    return sorted(set(stuck))


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Keep the signals that stop a program waiting until the end."""
    waiting, handlers = list[int](), {}
    with suppress(ValueError):  # Only the main thread may set a handler.
        for number in (getattr(signal, name) for name in _STOPPING if hasattr(signal, name)):
            if signal.getsignal(number) is not None:
                handlers[number] = signal.signal(number, lambda number, _: waiting.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in waiting:
            signal.raise_signal(number)
