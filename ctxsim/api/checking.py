"""Find the mistakes in a project's set-up, and compute the fixes. Nothing here writes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import run
from ctxsim.analysis.checks.changes import new_since
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES
from ctxsim.analysis.checks.file_index import FileIndex
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.checks.policy import Ignored, Policy
from ctxsim.analysis.map.survey import Progress
from ctxsim.analysis.names import PathNames
from ctxsim.api.launch import config
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import StrPath
from ctxsim.engine.tables import clients, platforms
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.fs.interface import FileSystem
from ctxsim.fs.rewrites import Rewrite, as_overlay
from ctxsim.paths import native
from ctxsim.report.checks.finding import Finding, finding_of
from ctxsim.text.patterns.matching import Matcher

if TYPE_CHECKING:
    from datetime import date

_MOST_ROUNDS = 10
"""A fix may load a file that has mistakes of its own."""


class Repair(NamedTuple):
    fixed: list[Finding]
    rewrites: list[Rewrite]
    left: list[Finding]
    """What `check` finds once the files are rewritten."""


def check(
    inputs: Inputs,
    *,
    only: StrPath | None = None,
    since: str | None = None,
    today: "date | None" = None,
    progress: Progress | None = None,
) -> list[Finding]:
    """Return the findings, the most severe first. Each `fix` has been tried in memory.

    With `only`, they are those of that one file, and no read of every file is played. That leaves out the budgets
    for reads, and some repeats in other files. Without `today`, no date has expired.
    """
    checked = checked_launch(inputs, only=only, today=today, progress=progress)
    found = _found(checked, _before(inputs, checked, since))
    return _findings(checked, found) if checked.only else _grouped(checked, found)


def repair(
    inputs: Inputs, *, since: str | None = None, today: "date | None" = None, progress: Progress | None = None
) -> Repair:
    """Return what applying every fix would do."""
    from ctxsim.analysis.checks import fixes
    from ctxsim.analysis.edits.simulation import in_one_step

    checked = checked_launch(inputs, today=today, progress=progress)
    before, fixed, rewrites = _before(inputs, checked, since), list[Mistake](), list[Rewrite]()
    found = _found(checked, before)
    for _ in range(_MOST_ROUNDS):
        files, used = fixes.fixed_files(checked.fs, found)
        if not files:
            break
        fixed += used
        rewrites += files
        checked = checked.changed(as_overlay(files), None)
        found = _found(checked, before)
    return Repair(_findings(checked, fixed), in_one_step(rewrites), _grouped(checked, found))


def _found(checked: CheckedLaunch, before: CheckedLaunch | None) -> list[Mistake]:
    everything = run.mistakes(checked)
    chosen = list(new_since(before, checked, everything)) if before else everything
    return _with_fixes(checked, chosen, everything)


def _with_fixes(checked: CheckedLaunch, chosen: list[Mistake], everything: list[Mistake]) -> list[Mistake]:
    if not any(mistake.attempts for mistake in chosen):
        return chosen
    from ctxsim.analysis.checks import fixes

    return fixes.with_fixes(checked, chosen, everything)


def _findings(checked: CheckedLaunch, mistakes: list[Mistake]) -> list[Finding]:
    return [finding_of(mistake, checked.names) for mistake in mistakes]


def _grouped(checked: CheckedLaunch, mistakes: list[Mistake]) -> list[Finding]:
    return [finding_of(first, checked.names, also=others) for first, *others in run.grouped(mistakes)]


def findings_in(checked: CheckedLaunch) -> list[Finding]:
    """Return the findings, most severe first. They are not grouped and have no `fix` yet, which makes this fast."""
    return _findings(checked, run.mistakes(checked))


def with_fixes(checked: CheckedLaunch, chosen: Sequence[Finding], everything: Sequence[Finding]) -> list[Finding]:
    """Return `chosen`, each with its fix if one works. They are some of `everything` that `findings_in` gave."""
    mistakes, all_mistakes = ([finding._mistake for finding in findings] for findings in (chosen, everything))
    return _findings(checked, _with_fixes(checked, mistakes, all_mistakes))


def checked_launch(
    inputs: Inputs,
    *,
    only: StrPath | None = None,
    today: "date | None" = None,
    progress: Progress | None = None,
    index: FileIndex | None = None,
) -> CheckedLaunch:
    """Return the launch as the checks see it. Pass `index` to share one list of files between several calls."""
    fs, launch = inputs.launch.files(inputs.fs), inputs.launch
    path = None if only is None else inputs.locate(only)
    names = PathNames(inputs.folder, inputs.root, launch.home)
    index, policy = index or FileIndex(fs, inputs.root), _policy(inputs, today)
    return CheckedLaunch(launch, fs, index, policy, names, path and (fs.real(path) or path), progress)


def _before(inputs: Inputs, checked: CheckedLaunch, revision: str | None) -> CheckedLaunch | None:
    """Return the files of a revision, under today's configuration, or None if all findings count."""
    if revision is None:
        return None
    if not inputs.fs.entry(paths.child(inputs.root, ".git")):
        raise CtxsimError(f"{native.outer(inputs.folder)} is not in a git repository, so --since cannot be used.")
    fs = inputs.with_options({}, inputs.root).at(revision).fs
    if not fs.is_folder(checked.launch.folder):
        return None
    return CheckedLaunch(checked.launch, fs, FileIndex(fs, checked.root), checked.policy, checked.names, checked.only)


def _policy(inputs: Inputs, today: "date | None") -> Policy:
    given, fs, root = inputs.config, inputs.fs, inputs.root
    source = config.location(fs, root)
    try:
        for code in (code for ignore in given.ignore for code in ignore.codes if code not in CODES):
            raise CtxsimError(f"`ignore` names `{code}`, which is not a code; {suggestion(code, CODES)}")
        if any(not (ignore.codes or ignore.paths) for ignore in given.ignore):
            raise CtxsimError("each `ignore` needs `codes`, `paths` or both.")
        launch_folders = _folders(fs, root, "launch_folders", given.launch_folders or ())
        memory_folders = _folders(fs, root, "memory_folders", given.memory_folders)
    except CtxsimError as error:
        raise CtxsimError(f"{native.outer(source or root)}: {error}") from None
    return Policy(
        source=source,
        clients=list({client.version: client for client, _ in map(clients.select, given.clients)}.values()),
        platforms=list(map(platforms.select, dict.fromkeys(given.platforms))),
        launch_folders=None if given.launch_folders is None else launch_folders,
        memory_folders=memory_folders,
        start_budget=given.budgets.start,
        read_budget=given.budgets.read,
        path_budgets=given.budgets.paths,
        ignored=[Ignored(each.codes, Matcher(each.paths) if each.paths else None) for each in given.ignore],
        today=today,
    )


def _folders(fs: FileSystem, root: str, key: str, names: tuple[str, ...]) -> list[str]:
    """Return the real paths of configured folders. One that git ignores may be missing from this clone."""
    folders = [paths.join(root, name) for name in names]
    for name, folder in zip(names, folders, strict=True):
        if not (
            fs.is_folder(folder)
            or any(map(FileIndex(fs, root).may_exist_elsewhere, (folder, paths.child(folder, "file"))))
        ):
            raise CtxsimError(f"`{key}` names {name}, which is not a folder.")
    return list(dict.fromkeys(fs.real(folder) or folder for folder in folders))
