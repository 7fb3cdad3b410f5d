"""From a project to a simulated edit, and from an edit to the disk."""

import os
from collections.abc import Sequence
from contextlib import suppress

from ctxsim import paths
from ctxsim.analysis.edits.original import Original
from ctxsim.api.launch.inputs import Inputs
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.fs.rewrites import Rewrite
from ctxsim.paths import native
from ctxsim.report import edits


def original(inputs: Inputs) -> Original:
    """Return the project as edits start from it."""
    return Original(inputs.conversation, inputs.fs)


def apply(inputs: Inputs, rewrites: Sequence[Rewrite]) -> None:
    """Write all of the files, or raise `CtxsimError` and write none."""
    from ctxsim.fs import writer

    if not isinstance(inputs.tree.fs, Disk) or inputs.tree.edits:
        raise CtxsimError("These edits are not for the files on the disk, so they cannot be applied. Use `patch`.")
    writer.write(rewrites)


def where_to_apply(root: str) -> str | None:
    """Return a warning if this process runs in a folder below `root`, where `git apply` takes only part of a patch."""
    with suppress(OSError):  # The working directory may be gone.
        here = native.inner(os.path.realpath(os.getcwd()))
        if here != root and paths.is_within(here, root):
            return edits.apply_at_top(paths.relative(root, here))
    return None
