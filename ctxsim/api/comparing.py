"""The call behind `Project.diff`, and the forms in which front ends show its result."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ctxsim import paths
from ctxsim.analysis.diff.compare import DiffFacts, DiffVersion, compare
from ctxsim.analysis.diff.sides import DiffSide
from ctxsim.analysis.map.survey import Progress, survey
from ctxsim.analysis.names import PathNames
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.results import Diff
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.errors import CtxsimError
from ctxsim.fs.committable import Committable
from ctxsim.report.diff.comparison import (
    OTHER_EVENTS_NOTE,
    DiffReport,
    diff_report,
    new_folder_note,
    sparse_folder_note,
    submodule_note,
    unfetched_note,
)
from ctxsim.report.diff.rows import Quote
from ctxsim.report.labels import tokenizer_notes


def diff(before: Inputs, after: Inputs, progress: Progress | None = None) -> Diff:
    """Compare two versions of one repository, in each launch folder."""
    if before.given.counter.name != after.given.counter.name:
        raise CtxsimError(
            f"Tokens by {before.given.counter.name} cannot be compared with tokens by {after.given.counter.name}."
        )
    if before.root != after.root:
        raise CtxsimError(f"Only versions of one repository can be compared, not {before.root} and {after.root}.")
    notes = [inputs.launch.remark for inputs in (before, after) if inputs.launch.remark]
    if before.given.client.version != after.given.client.version:
        notes.append(OTHER_EVENTS_NOTE)
    pairs = list(_launches(before, after, notes))

    def advance(number: int, done: int, total: int) -> None:
        if progress:
            progress(number * total + done, 2 * len(pairs) * total)

    sides = [
        (_side(old, new, partial(advance, 2 * number)), _side(new, old, partial(advance, 2 * number + 1)))
        for number, (old, new) in enumerate(pairs)
    ]
    folders = tuple(compare(old, new, [other for _, other in sides if other is not new]) for old, new in sides)
    for pair in sides:
        notes += tokenizer_notes(side.conversation.state.setup for side in pair)
    notes += _unseen(before, after)
    names, counter = PathNames(after.root, after.root, after.launch.home), after.given.counter.name
    started = [side.conversation for side in sides[0]] if sides else [before.conversation, after.conversation]
    was, now = map(_version, (before, after), started)
    return Diff._of(DiffFacts(was, now, counter, folders, tuple(dict.fromkeys(notes)), names))


def report(result: Diff, max_growth: int | None = None, most: int | None = None, quote: Quote = str) -> DiffReport:
    """Return the rows and sentences, with at most `most` rows in a list. `quote` wraps the repository's own text."""
    return diff_report(result._facts, max_growth, most, quote)


def document(result: Diff) -> Mapping[str, Any]:
    """Return the JSON of `ctxsim diff`."""
    from ctxsim.formats.diff import diff_json

    return diff_json(result._facts)


def _version(inputs: Inputs, conversation: Conversation) -> DiffVersion:
    revision = inputs.tree.revision
    return DiffVersion(revision.name if revision else None, inputs.given.client.version, conversation.state.model.name)


def _launches(before: Inputs, after: Inputs, notes: list[str]) -> Iterator[tuple[Inputs, Inputs]]:
    """Yield both sides for each configured launch folder. A launch folder below the top is compared alone."""
    configured = after.config.launch_folders
    if not configured or before.folder != before.root or after.folder != after.root:
        yield before, after
        return
    for name in dict.fromkeys(configured):
        folder = paths.join(after.root, name)
        if not after.fs.is_folder(folder):
            if any(paths.is_within(path, folder) for path in after.fs.index(after.root).absent):
                notes.append(sparse_folder_note(name))
                continue
            raise CtxsimError(f"The configured launch folder {name} does not exist.")
        if before.fs.is_folder(folder):
            yield before.with_options({}, folder), after.with_options({}, folder)
        else:
            notes.append(new_folder_note(name))


def _unseen(*sides: Inputs) -> Iterator[str]:
    """Yield a note for what the comparison looked for, and this clone does not have."""
    root, revisions = sides[0].root, [inputs.tree.revision for inputs in sides if inputs.tree.revision]
    for path in sorted({path for revision in revisions for path in revision.unseen_submodules}):
        was, now = ((inputs.tree.revision or inputs.fs.index(root)).submodules.get(path) for inputs in sides)
        if was != now:
            yield submodule_note(paths.relative(path, root))
    missing = (path for revision in revisions for path in revision.unfetched)
    unfetched = {path for path in missing if paths.extension(path) in paths.DOCUMENTS}
    if unfetched:
        yield unfetched_note([paths.relative(path, root) for path in sorted(unfetched)])


def _side(inputs: Inputs, other: Inputs, progress: Progress) -> DiffSide:
    """A size that only one version has measured holds for both, since measuring a thing does not make it grow."""
    assumed, fs = inputs.launch.assumed, inputs.fs
    sizes = other.launch.assumed.measured.updated(assumed.measured)
    if other.tree.revision and not inputs.tree.revision:
        fs = Committable(fs, inputs.root, other.tree.revision)
    if fs is inputs.fs and sizes == assumed.measured:
        conversation = inputs.conversation
    else:
        conversation = Conversation.start(replace(inputs.launch, assumed=assumed._replace(measured=sizes)), fs)
    return DiffSide(conversation, survey(conversation, progress))
