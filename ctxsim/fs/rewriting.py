"""The one way in which ctxsim changes a user's file."""

import os
import shutil
import tempfile
from contextlib import suppress

from ctxsim.errors import CtxsimError
from ctxsim.paths import native


def rewrite(path: str, new_path: str, old: bytes, new: bytes) -> None:
    """Give a file that still holds `old` new bytes and perhaps a new name. Each step is done whole or not at all."""
    source, target = native.outer(path), native.outer(new_path)
    try:
        with open(source, "rb") as file:
            if file.read() != old:
                raise CtxsimError(f"{source} has changed since it was checked, so it is left as it is.")
        if target != source and os.path.lexists(target):
            raise CtxsimError(f"{source} cannot be renamed, because {target} exists.")
        if new != old:
            _replace(source, new)
        if target != source:
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.rename(source, target)
    except OSError as error:
        raise CtxsimError(f"{source} cannot be written: {str(error.strerror).lower()}.") from None


def _replace(path: str, data: bytes) -> None:
    # Replacing needs no permission to write the file itself, so ask for it first.
    os.close(os.open(path, os.O_WRONLY))
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".ctxsim-")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
