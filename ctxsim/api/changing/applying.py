"""From a project to a simulated edit, and from an edit to the disk."""

from collections.abc import Sequence

from ctxsim.analysis.edits.original import Original
from ctxsim.api.launch.inputs import Inputs
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.fs.rewrites import Rewrite


def original(inputs: Inputs) -> Original:
    """Return the project as edits start from it."""
    return Original(inputs.conversation, inputs.fs)


def apply(inputs: Inputs, rewrites: Sequence[Rewrite]) -> None:
    """Write all of the files, or raise `CtxsimError` and write none."""
    from ctxsim.fs import writer

    if not isinstance(inputs.tree.fs, Disk) or inputs.tree.edits:
        raise CtxsimError("These edits are not for the files on the disk, so they cannot be applied. Use `patch`.")
    writer.write(rewrites)
