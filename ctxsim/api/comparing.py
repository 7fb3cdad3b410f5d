"""Setting two projects side by side, in each launch folder."""

from collections.abc import Iterator
from functools import partial

from ctxsim import paths
from ctxsim.analysis.diff.compare import Diff, Version, compare
from ctxsim.analysis.diff.sides import Side
from ctxsim.analysis.map.survey import Progress, survey
from ctxsim.analysis.names import PathNames
from ctxsim.api import results
from ctxsim.api.inputs import Inputs
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.errors import CtxsimError
from ctxsim.fs.committable import Committable

_LATER_EVENTS = "Clients also differ at writes, shell commands and compaction; ctxsim run --client shows those."


def diff(before: Inputs, after: Inputs, progress: Progress | None = None) -> results.Diff:
    if before.given.counter.name != after.given.counter.name:
        raise CtxsimError(
            f"Tokens by {before.given.counter.name} cannot be compared with tokens by {after.given.counter.name}."
        )
    if before.root != after.root:
        raise CtxsimError(f"Only versions of one repository can be compared, not {before.root} and {after.root}.")
    names = PathNames(after.root, after.root, after.launch.home)
    notes = [remark for inputs in (before, after) if (remark := inputs.launch.remark)]
    if before.given.client.version != after.given.client.version:
        notes.append(_LATER_EVENTS)
    pairs = list(_launches(before, after, notes))

    def report(number: int, done: int, total: int) -> None:
        if progress:
            progress(number * total + done, 2 * len(pairs) * total)

    folders = []
    for number, (old, new) in enumerate(pairs):
        was, now = _side(old, new, partial(report, 2 * number)), _side(new, old, partial(report, 2 * number + 1))
        folders.append(compare(was, now))
    said = tuple(dict.fromkeys(notes))
    plain = Diff(
        _version(before), _version(after), after.given.counter.name, after.root, tuple(folders), said, _names=names
    )
    return results.Diff._from(plain)


def _version(inputs: Inputs) -> Version:
    revision = inputs.tree.revision
    return Version(revision.name if revision else None, inputs.given.client.version)


def _launches(before: Inputs, after: Inputs, notes: list[str]) -> Iterator[tuple[Inputs, Inputs]]:
    """The configured launch folders stand for the repository, so one that was chosen below its top is kept."""
    configured = after.config.launch_folders
    if not configured or before.folder != before.root or after.folder != after.root:
        yield before, after
        return
    for name in dict.fromkeys(configured):
        folder = paths.join(after.root, name)
        if not after.fs.is_folder(folder):
            raise CtxsimError(f"The configured launch folder {name} does not exist.")
        if before.fs.is_folder(folder):
            yield before.with_options({}, folder), after.with_options({}, folder)
        else:
            notes.append(f"The launch folder {name} is new, so there is nothing to compare it with.")


def _side(inputs: Inputs, other: Inputs, progress: Progress) -> Side:
    conversation = inputs.conversation
    if other.tree.revision and not inputs.tree.revision:
        conversation = Conversation.start(inputs.launch, Committable(inputs.fs, inputs.root, other.fs))
    return Side(conversation, survey(conversation, progress))
