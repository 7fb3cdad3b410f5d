"""What changes when the client is launched in a package, or when it is another version."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.file_index import has_instruction_name
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.import_sites import Sites
from ctxsim.analysis.checks.wording import listed, quoted
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.instructions.places import owner
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted

MOST_LAUNCHES = 100
"""Of packages that the team has not named and that are not alike."""
_LOSSES = (Reason.OUTSIDE_IMPORT, Reason.LINK_LEAVES_FOLDER, Reason.BLOCKED_BY_CLAUDE_MD)
_BLOCKERS = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_SETTINGS_ABOUT_CONTEXT = ("hooks", "claudeMdExcludes")


def check(checked: CheckedLaunch) -> Iterator[Finding]:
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


def _stakes(checked: CheckedLaunch) -> Iterator[tuple[str, str]]:
    """Each file that another launch folder may cost, after the folder that it gives instructions for."""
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


def _alike(checked: CheckedLaunch) -> list[list[str]]:
    """The packages that have something at stake, in kinds that the engine would treat the same."""
    at, below = dict[str, list[str]](), dict[str, list[str]]()
    for folder, target in _stakes(checked):
        at.setdefault(folder, []).append(target)
        for above in paths.lineage(paths.parent(folder)):
            below.setdefault(above, []).append(target)
    kinds: dict[Hashable, list[str]] = {}
    for package in _packages(checked) if at else ():
        steps = paths.lineage(package)
        near = [(step, target) for step in steps for target in at.get(step, ())]
        near += ((package, target) for target in below.get(package, ()))
        if outside := tuple(stake for stake in near if not paths.is_within(stake[1], package)):
            blocks = any(checked.fs.is_file(paths.child(step, name)) for step in steps for name in _BLOCKERS)
            kinds.setdefault((outside, blocks), []).append(package)
    return list(kinds.values())[: MOST_LAUNCHES if checked.policy.launch_folders is None else None]


def _lost_in_packages(checked: CheckedLaunch) -> Iterator[Finding]:
    losses: dict[tuple[str, Place | None], tuple[Decision, list[str]]] = {}
    blocked = {decision.path for decision in checked.decided(Reason.BLOCKED_BY_CLAUDE_MD)}
    for packages in _alike(checked):
        there = checked.relaunched(replace(checked.launch, folder=packages[0]))
        for decision in there.decided(*_LOSSES):
            # An AGENTS.md that a CLAUDE.md imports is off everywhere, and it is that import which is lost.
            is_old = decision.reason is Reason.BLOCKED_BY_CLAUDE_MD and decision.path in blocked
            if not is_old and _is_lost(checked, there, decision.path):
                importer = decision.chain[-1] if decision.reason is Reason.OUTSIDE_IMPORT else None
                losses.setdefault((decision.path, importer), (decision, []))[1].extend(packages)
    sites = Sites(checked)
    unless = " If nobody launches there, set `launch_folders` in ctxsim.toml." * (checked.policy.launch_folders is None)
    for (path, importer), (decision, packages) in losses.items():
        launched, lost = f"Launched in {_folders(checked, packages)}", checked.priced(path)
        if importer:
            for site in sites.at(importer, path)[:1]:
                problem = f"{launched}, {quoted(site.written)} leaves the launch folder, so {lost} loads only for "
                problem += "users who approve outside imports."
                is_alone = (checked.fs.text(site.importer) or "").strip() == site.written
                remedy = "Make this file a link to it." if is_alone else "Move its text here, or to `.claude/rules`."
                yield site.finding(
                    "lost-in-package", problem, remedy + unless, tokens=checked.cost(path), cause=site.importer
                )
        elif decision.reason is Reason.LINK_LEAVES_FOLDER:
            problem = f"{launched}, this link leaves the launch folder, so the client skips {lost}."
            remedy = f"Keep the real file in the rules folder, and link to it from the other place.{unless}"
            yield Finding(
                "lost-in-package", path, 1, problem, remedy, None, checked.cost(path), cause=paths.parent(path)
            )
        else:
            problem = f"{launched}, a CLAUDE.md there turns AGENTS.md off, so {lost} does not load."
            remedy = f"Rename it to CLAUDE.md, or link to it under that name.{unless}"
            yield Finding("lost-in-package", path, 1, problem, remedy, None, checked.cost(path), cause=decision.detail)


def _is_lost(here: CheckedLaunch, there: CheckedLaunch, path: str) -> bool:
    """`path` may be a linked folder of rules."""
    real = here.real(path)
    files = [file.real for file in here.instructions.values()] if here.fs.is_folder(real) else [real]
    return any(paths.is_within(file, real) and here.loads(file) and not there.loads(file) for file in files)


def _folders(checked: CheckedLaunch, packages: list[str]) -> str:
    first = checked.names(min(packages))
    return first if len(packages) == 1 else f"{first} or {counted(len(packages) - 1, 'other package')}"


def _settings_left_behind(checked: CheckedLaunch) -> Iterator[Finding]:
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
            problem = (
                f"Launched in {_folders(checked, without)}, the client does not read this file, so `{key}` is lost."
            )
            remedy = "Repeat it in the package's own `.claude/settings.json`."
            yield Finding("lost-in-package", layer.path, layer.place(key).line or 1, problem, remedy, subject=key)


def _differences(here: CheckedLaunch, there: CheckedLaunch) -> Iterator[Finding]:
    for having, lacking in ((here, there), (there, here)):
        reasons = {decision.path: decision for decision in lacking.decisions if not decision.loaded}
        for file in having.instructions.values():
            is_first_loss = not file.imported_by or lacking.loads(file.imported_by[-1].path)
            if is_first_loss and not lacking.loads(file.path) and here.fs.stat(file.path):
                yield _only_on(having, lacking, file, reasons.get(file.path))
    for file in here.wanted:
        other = there.instructions.get(file.path)
        if other and [pattern.text for pattern in file.patterns] != [pattern.text for pattern in other.patterns]:
            now, then = (_when(here, one, file if one is other else other) for one in (file, other))
            problem = f"This rule ({counted(file.tokens, 'token')}) loads {now} on {here.client.version}, "
            problem += f"but {then} on {there.client.version}."
            remedy = "Write `paths` as a plain list, with one quoted pattern on each line and no nested braces."
            line = (file.patterns or other.patterns)[0].line
            yield Finding("differs-on-client", file.real, line, problem, remedy, None, file.tokens, subject="paths")


def _when(checked: CheckedLaunch, file: CheckedFile, other: CheckedFile) -> str:
    shared = {pattern.text for pattern in other.patterns}
    own = [quoted(pattern.text) for pattern in file.patterns if pattern.text not in shared]
    return f"for {listed(own)}" if own else checked.when(file)


def _only_on(having: CheckedLaunch, lacking: CheckedLaunch, file: CheckedFile, decision: Decision | None) -> Finding:
    why = f": {clause(decision, having.names)}" if decision else ""
    problem = f"{having.priced(file.path)} loads on {having.client.version}, but not on {lacking.client.version}{why}."
    place, cause = file.imported_by[-1] if file.imported_by else Place(file.path), None
    if file.imported_by:
        remedy = "Put the import on a line of its own."
    elif paths.name(file.path) == "AGENTS.md":
        remedy, cause = "Put a CLAUDE.md beside each AGENTS.md that holds `@AGENTS.md`.", lacking.client.version
    else:
        remedy = f"See `ctxsim why {having.names(file.path)} --client {lacking.client.version}`."
    path, line = having.real(place.path), place.line or 1
    return Finding("differs-on-client", path, line, problem, remedy, None, file.tokens, subject=file.path, cause=cause)
