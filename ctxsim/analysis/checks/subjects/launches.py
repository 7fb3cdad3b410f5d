"""What changes when Claude Code is launched in a package, or when it is another version."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch, SizedFile
from ctxsim.analysis.checks.codes import Severity
from ctxsim.analysis.checks.file_index import has_instruction_name
from ctxsim.analysis.checks.import_sites import ImportSites
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.decisions import Decision, Place, Reason, other_file
from ctxsim.engine.instructions.places import owner

MOST_LAUNCHES = 100
"""How many different kinds of package are tried, if the team has not named its launch folders."""
_LOSSES = (Reason.OUTSIDE_IMPORT, Reason.LINK_LEAVES_FOLDER, Reason.BLOCKED_BY_CLAUDE_MD)
_BLOCKERS = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_OWN_SETUP = (".claude", ".mcp.json", "CLAUDE.md", "CLAUDE.local.md")
_SETTINGS_ABOUT_CONTEXT = ("hooks", "claudeMdExcludes")


class LostInPackage(NamedTuple):
    """A launch in one of `packages` skips a file, for this reason."""

    packages: tuple[str, ...]
    reason: Reason
    lost: SizedFile
    are_guessed: bool
    """The team has not said where it launches."""
    written: str = ""
    """The import, if it is one."""
    is_whole_file: bool = False
    """The importer holds nothing else."""


class SettingLostInPackage(NamedTuple):
    packages: tuple[str, ...]
    key: str


class OnlyOnVersion(NamedTuple):
    sized: SizedFile
    file: CheckedFile
    loads_on: str
    not_on: str
    decision: Decision | None


class OtherTrigger(NamedTuple):
    """Two versions of Claude Code read a rule's `paths` differently."""

    rule: CheckedFile
    version: str
    other_rule: CheckedFile
    other_version: str


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    yield from _lost_in_packages(checked)
    yield from _settings_left_behind(checked)
    for client in checked.policy.clients:
        if client.version != checked.client.version:
            yield from _differences(checked, checked.relaunched(replace(checked.launch, client=client)))


def _packages(checked: CheckedLaunch) -> list[str]:
    cwd, folders = checked.setup.cwd, checked.policy.launch_folders
    if folders is None:
        owners = (
            owner(path)
            for path in checked.index.related
            if has_instruction_name(path) and not checked.index.is_sample(path)
        )
        folders = [folder for folder in {*owners, *checked.index.with_manifest} if "/." not in folder[len(cwd) :]]
    return sorted(path for path in folders if path != cwd and paths.is_within(path, cwd) and checked.fs.is_folder(path))


def _files_at_risk(checked: CheckedLaunch) -> Iterator[tuple[str, str]]:
    """Yield each file that a launch elsewhere may lose: the folder that it is for, and its real path."""
    for file in checked.instructions.values():
        if file.scope != "user" and file.imported_by and checked.wants(file.imported_by[-1].path):
            yield file.folder, file.real
        elif paths.name(file.path) == "AGENTS.md" and checked.wants(file.path):
            yield file.folder, paths.ROOT
    for path in checked.index.related:
        if (
            ("/.claude/rules" in path or path.endswith("/.claude"))
            and checked.real(path) != path
            and checked.wants(path)
        ):
            yield owner(paths.child(path, "rule.md")), checked.real(path)


def _equivalent_packages(checked: CheckedLaunch) -> list[list[str]]:
    """Return the packages that may lose a file, in groups that the engine would treat the same."""
    at, below = dict[str, list[str]](), dict[str, list[str]]()
    for folder, target in _files_at_risk(checked):
        at.setdefault(folder, []).append(target)
        for above in paths.lineage(paths.parent(folder)):
            below.setdefault(above, []).append(target)
    has_blocker = cache(lambda folder: any(checked.fs.is_file(paths.child(folder, name)) for name in _BLOCKERS))
    kinds: dict[Hashable, list[str]] = {}
    for package in _packages(checked) if at else ():
        steps = paths.lineage(package)
        near = [(step, target) for step in steps for target in at.get(step, ())]
        near += ((package, target) for target in below.get(package, ()))
        if outside := tuple((step, target) for step, target in near if not paths.is_within(target, package)):
            kinds.setdefault((outside, any(map(has_blocker, steps))), []).append(package)
    return list(kinds.values())[: MOST_LAUNCHES if checked.policy.launch_folders is None else None]


def _lost_in_packages(checked: CheckedLaunch) -> Iterator[Mistake]:
    losses: dict[tuple[str, Place | None], tuple[Decision, list[str]]] = {}
    blocked = {decision.path for decision in checked.decided(Reason.BLOCKED_BY_CLAUDE_MD)}
    for packages in _equivalent_packages(checked):
        there = checked.relaunched(replace(checked.launch, folder=packages[0]))
        for decision in there.decided(*_LOSSES):
            # An AGENTS.md that a CLAUDE.md imports is off everywhere, and it is that import which is lost.
            is_old = decision.reason is Reason.BLOCKED_BY_CLAUDE_MD and decision.path in blocked
            if not is_old and _is_lost(checked, there, decision.path):
                importer = decision.chain[-1] if decision.reason is Reason.OUTSIDE_IMPORT else None
                losses.setdefault((decision.path, importer), (decision, []))[1].extend(packages)
    sites = ImportSites(checked)
    for (path, importer), (decision, packages) in losses.items():
        lost = checked.sized(path)
        evidence = LostInPackage(tuple(packages), decision.reason, lost, checked.policy.launch_folders is None)
        lowered: Severity | None = None if _is_launched_in(checked, packages) else "note"
        if importer:
            for site in sites.at(importer, path)[:1]:
                is_whole_file = (checked.fs.text(site.importer) or "").strip() == site.written
                evidence = evidence._replace(written=site.written, is_whole_file=is_whole_file)
                yield site.mistake("lost-in-package", evidence, lost.tokens, lowered=lowered, cause=site.importer)
        else:
            cause = paths.parent(path) if decision.reason is Reason.LINK_LEAVES_FOLDER else other_file(decision)
            yield Mistake("lost-in-package", path, 1, evidence, lost.tokens, lowered=lowered, cause=cause)


def _is_launched_in(checked: CheckedLaunch, packages: list[str]) -> bool:
    """Return whether there is a sign that the team launches there: it says so, or has a set-up there."""
    signs = (paths.join(package, name) for package in packages for name in _OWN_SETUP)
    return checked.policy.launch_folders is not None or any(map(checked.fs.stat, signs))


def _is_lost(here: CheckedLaunch, there: CheckedLaunch, path: str) -> bool:
    """`path` may be a linked folder of rules."""
    real = here.real(path)
    files = [file.real for file in here.instructions.values()] if here.fs.is_folder(real) else [real]
    return any(paths.is_within(file, real) and here.loads(file) and not there.loads(file) for file in files)


def _settings_left_behind(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Nearly every monorepo would get this, so it waits for the team to say that it launches in a package."""
    layer = next((layer for layer in checked.setup.settings.layers if layer.source == "project"), None)
    keys = [key for key in _SETTINGS_ABOUT_CONTEXT if layer and layer.values.get(key)]
    if not (layer and keys and checked.policy.launch_folders and checked.wants(layer.path)):
        return
    settings = {
        folder: checked.relaunched(replace(checked.launch, folder=folder)).setup.settings
        for folder in _packages(checked)
    }
    for key in keys:
        if without := [folder for folder, there in settings.items() if there.value(key, sources=["project"]) is None]:
            evidence = SettingLostInPackage(tuple(without), key)
            yield Mistake("lost-in-package", layer.path, layer.place(key).line or 1, evidence, subject=key)


def _differences(here: CheckedLaunch, there: CheckedLaunch) -> Iterator[Mistake]:
    for having, lacking in ((here, there), (there, here)):
        reasons = {decision.path: decision for decision in lacking.decisions if not decision.loaded}
        for file in having.instructions.values():
            is_first_loss = not file.imported_by or lacking.loads(file.imported_by[-1].path)
            if is_first_loss and not lacking.loads(file.path) and here.fs.stat(file.path):
                yield _only_on(having, lacking, file, reasons.get(file.path))
    for file in here.wanted:
        other = there.instructions.get(file.path)
        if other and [pattern.text for pattern in file.patterns] != [pattern.text for pattern in other.patterns]:
            evidence = OtherTrigger(file, here.client.version, other, there.client.version)
            line = (file.patterns or other.patterns)[0].line
            yield Mistake("differs-on-client", file.real, line, evidence, file.tokens, subject="paths")


def _only_on(having: CheckedLaunch, lacking: CheckedLaunch, file: CheckedFile, decision: Decision | None) -> Mistake:
    evidence = OnlyOnVersion(having.sized(file.path), file, having.client.version, lacking.client.version, decision)
    place = file.imported_by[-1] if file.imported_by else Place(file.path)
    cause = lacking.client.version if paths.name(file.path) == "AGENTS.md" and not file.imported_by else None
    path, line = having.real(place.path), place.line or 1
    return Mistake("differs-on-client", path, line, evidence, file.tokens, subject=file.path, cause=cause)
