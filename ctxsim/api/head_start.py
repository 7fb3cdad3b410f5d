"""A head start for git, whose search of a large tree takes as long as all of a command's imports."""

import os
from contextlib import AbstractContextManager, nullcontext

from ctxsim import paths
from ctxsim.fs.checkout import searching_ahead
from ctxsim.paths import native


def listing_files_here() -> AbstractContextManager[None]:
    """Let git search the repository of the working directory now. A project that is opened there takes the result."""
    try:
        folders = paths.lineage(native.inner(os.path.realpath(os.getcwd())))
    except OSError:  # The command itself says what is wrong with the folder.
        return nullcontext()
    root = next((folder for folder in reversed(folders) if os.path.exists(native.outer(f"{folder}/.git"))), None)
    return searching_ahead(root) if root else nullcontext()
