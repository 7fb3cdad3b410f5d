"""A head start for git, whose search of a large tree takes as long as all of a command's imports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from ctxsim import paths
from ctxsim.fs.disk import prepared_checkout
from ctxsim.paths import native


@contextmanager
def git_at_work(*, lists_files: bool) -> Iterator[None]:
    """Start git in the repository of the working directory. A project that is opened there takes it over."""
    root = _repository_here()
    if root is None:
        yield
        return
    with prepared_checkout(root) as checkout:
        if lists_files:
            checkout.start_listing()
        else:
            checkout.start_matching()
        yield


def _repository_here() -> str | None:
    try:
        folders = paths.lineage(native.inner(os.getcwd()))
    except OSError:  # The command itself says what is wrong with the folder.
        return None
    return next((folder for folder in reversed(folders) if os.path.exists(native.outer(f"{folder}/.git"))), None)
