"""Setting two projects side by side, in each launch folder."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.analysis.diff.compare import Diff, Version, compare
from ctxsim.analysis.diff.sides import Side
from ctxsim.analysis.map.survey import Progress, survey
from ctxsim.analysis.names import PathNames
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.errors import CtxsimError
from ctxsim.fs.committable import Committable

if TYPE_CHECKING:
    from ctxsim.api.project import Project

_LATER_EVENTS = "Clients also differ at writes, shell commands and compaction; ctxsim run --client shows those."


def diff(before: "Project", after: "Project", progress: Progress | None = None) -> Diff:
    if before.counter != after.counter:
        raise CtxsimError(f"Tokens by {before.counter} cannot be compared with tokens by {after.counter}.")
    if before.root != after.root:
        raise CtxsimError(f"Only versions of one repository can be compared, not {before.root} and {after.root}.")
    names = PathNames(after.root, after.root, after._launch.home)
    notes = [remark for project in (before, after) if (remark := project._launch.remark)]
    if before.client != after.client:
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
    return Diff(_version(before), _version(after), after.counter, after.root, tuple(folders), said, _names=names)


def _version(project: "Project") -> Version:
    revision = project._tree.revision
    return Version(revision.name if revision else None, project.client)


def _launches(before: "Project", after: "Project", notes: list[str]) -> Iterator[tuple["Project", "Project"]]:
    """The configured launch folders stand for the repository, so one that was chosen below its top is kept."""
    configured = after._config.launch_folders
    if not configured or before.folder != before.root or after.folder != after.root:
        yield before, after
        return
    for name in dict.fromkeys(configured):
        folder = paths.join(after.root, name)
        if not after._fs.is_folder(folder):
            raise CtxsimError(f"The configured launch folder {name} does not exist.")
        if before._fs.is_folder(folder):
            yield before.with_options(cwd=folder), after.with_options(cwd=folder)
        else:
            notes.append(f"The launch folder {name} is new, so there is nothing to compare it with.")


def _side(project: "Project", other: "Project", progress: Progress) -> Side:
    conversation = project._conversation
    if other._tree.revision and not project._tree.revision:
        conversation = Conversation.start(project._launch, Committable(project._fs, project.root, other._fs))
    return Side(conversation, survey(conversation, progress))
