"""A team's first set-up, made from today's figures, and running the scenarios that it keeps."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.api.launch import config
from ctxsim.api.launch.options import IN_SCENARIOS, Options, StrPath
from ctxsim.api.project import Project
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.paths import native

if TYPE_CHECKING:
    from ctxsim.analysis.map.survey import Group, Progress
    from ctxsim.api.scenarios import ScenarioResult
    from ctxsim.formats.team_setup import InitJson, TeamDocumentJson, TestRunJson
    from ctxsim.report.team_setup import SetupReport

SCENARIO = "context.ctxsim.yaml"
_SCENARIO_ENDINGS = (".ctxsim.yaml", ".ctxsim.yml", ".ctxsim.json")
_READS = 3
_SHARED = ("client", "model", "mode", "platform", "counter")
"""The options that the hooks must be given too, to find the same figures."""


@dataclass(frozen=True)
class TeamSetup:
    """What `ctxsim init` makes. `init` returns one, and nothing is written until you call `apply`."""

    files: Mapping[str, str]
    """The text of each new file, by its path."""
    kept: tuple[str, ...]
    """The configuration and the scenarios that exist already. Nothing takes their place."""
    startup_tokens: int
    read_tokens: int
    """What the most expensive read adds."""
    budgets: Mapping[str, int]
    """`start` and `read` in the new ctxsim.toml. It is empty if there is none."""
    pre_commit: str
    """The text for .pre-commit-config.yaml."""
    workflow: str
    """The text of a GitHub Actions workflow for pull requests."""
    _project: Project = field(kw_only=True, repr=False, compare=False)

    def apply(self) -> None:
        """Write the new files, all or none."""
        from ctxsim.fs import writer
        from ctxsim.fs.rewrites import Rewrite

        files = ((native.inner(path), text.encode()) for path, text in self.files.items())
        writer.write([Rewrite(path, path, None, data) for path, data in files])


def init(project: Project, *, progress: "Progress | None" = None) -> TeamSetup:
    """Make what `ctxsim init` writes and prints: budgets from today's figures, a first scenario, and the hooks.

    The figures are those of `--project-only`, since the hooks and every colleague see those. Nothing is written until
    you call `apply` on the result, and no file is ever replaced.
    """
    from ctxsim.api.expecting import ISOLATED
    from ctxsim.report import team_setup as texts

    tree = project._inputs.tree
    if not isinstance(tree.base, Disk) or tree.revision or tree.edits:
        raise CtxsimError("A team's set-up can only be made from the files on disk, since the hooks run on those.")
    shared = project.with_options(**ISOLATED)
    inputs, costs = shared._inputs, shared.map(progress=progress)
    start, read = costs.startup_tokens, max((group.tokens for group in costs.reads), default=0)
    files, budgets, fs = dict[str, str](), dict[str, int](), inputs.tree.fs
    own, scenario = (paths.child(inputs.root, name) for name in ("ctxsim.toml", SCENARIO))
    configured = config.location(fs, inputs.root) or (own if fs.lstat(own) else None)
    if not configured:
        budgets = {key: _with_room(tokens) for key, tokens in (("start", start), ("read", read)) if tokens}
        files[own] = texts.configuration(start, read, budgets, paths.relative(inputs.folder, inputs.root))
    scenarios = _scenario_files(shared) or ([scenario] if fs.lstat(scenario) else [])
    if not scenarios:
        files[scenario] = texts.SCENARIO_HEADER + _first_scenario(shared, costs.groups, scenario)
    given = {name: inputs.options.get(name) for name in _SHARED}
    flags = [word for name, value in given.items() if value for word in (f"--{name}", str(value))]
    source = _source()
    return TeamSetup(
        {native.outer(path): text for path, text in files.items()},
        tuple(map(native.outer, filter(None, (configured, *scenarios)))),
        start,
        read,
        budgets,
        texts.pre_commit(source, flags),
        texts.workflow(source, flags),
        _project=shared,
    )


def report(setup: TeamSetup) -> "SetupReport":
    from ctxsim.report.team_setup import setup_report

    names = setup._project._inputs.names
    written, kept = ([names(native.inner(path)) for path in group] for group in (setup.files, setup.kept))
    return setup_report(written, kept, setup.startup_tokens, setup.read_tokens, setup.budgets, setup.workflow)


def run_scenarios(project: Project, *files: StrPath) -> "dict[str, ScenarioResult]":
    """Play `files`, or else all the repository's scenarios, as `ctxsim test` and pytest do. The keys are paths."""
    from ctxsim.api import scenarios
    from ctxsim.api.expecting import ISOLATED

    inputs, results = project._inputs, dict[str, scenarios.ScenarioResult]()
    for path in map(inputs.locate, files) if files else _scenario_files(project.with_options(**ISOLATED)):
        name, data = inputs.names(path), inputs.tree.fs.read(path)
        if data is None:
            raise CtxsimError(f"{name} is not a readable file.")
        scenario = scenarios.from_bytes(data, name)
        options: Options = inputs.options | (ISOLATED if scenario.files is None else {})
        folder = scenarios.default_folder(scenario, native.outer(path), native.outer(inputs.root))
        try:
            results[native.outer(path)] = scenarios.run(scenario, scenarios.project_of(scenario, folder, options))
        except CtxsimError as error:
            raise CtxsimError(f"{name}: {error}") from None
    return results


def failures(project: Project, results: "Mapping[str, ScenarioResult]") -> dict[str, list[str]]:
    """Return why each scenario fails that does, by its name."""
    from ctxsim.report.expectations import failure_messages

    found = {path: failure_messages(os.path.basename(path), result.expectations) for path, result in results.items()}
    return {project._inputs.names(native.inner(path)): messages for path, messages in found.items() if messages}


def setup_document(setup: TeamSetup) -> "InitJson":
    return {
        **_header(setup._project),
        "written": list(setup.files),
        "kept": list(setup.kept),
        "startup_tokens": setup.startup_tokens,
        "read_tokens": setup.read_tokens,
        "budgets": dict(setup.budgets),
        "pre_commit": setup.pre_commit,
        "workflow": setup.workflow,
    }


def results_document(project: Project, results: "Mapping[str, ScenarioResult]") -> "TestRunJson":
    from ctxsim.api.expecting import ISOLATED
    from ctxsim.formats.team_setup import scenario_json

    scenarios = [scenario_json(path, result.expectations) for path, result in results.items()]
    return {**_header(project.with_options(**ISOLATED)), "scenarios": scenarios}


def _header(project: Project) -> "TeamDocumentJson":
    return {"schema": 1, "client": project.client, "model": project.model, "counter": project.counter}


def _scenario_files(project: Project) -> list[str]:
    return [path for path in project._inputs.fs.files(project._inputs.root) if path.endswith(_SCENARIO_ENDINGS)]


def _with_room(tokens: int) -> int:
    """Return a tenth more, rounded up to a hundred."""
    return -(-tokens * 11 // 1_000) * 100


def _first_scenario(project: Project, groups: "Iterable[Group]", target: str) -> str:
    """The start, and then the reads that load most of what has not yet loaded."""
    from ctxsim.analysis.checks.file_index import has_instruction_name
    from ctxsim.api.saving import scenario_file

    inputs, loaded, reads = project._inputs, set[str](), list[str]()
    for group in groups:
        plain = (
            path for path in group.files if not has_instruction_name(path) and not path.endswith(_SCENARIO_ENDINGS)
        )
        readable = (path for path in plain if paths.extension(path) in inputs.launch.client.text_extensions)
        if len(reads) < _READS and not loaded.issuperset(group.loads) and (path := next(readable, None)):
            loaded.update(group.loads)
            reads.append(path)
    given = {key: inputs.options.get(key) for key in IN_SCENARIOS}
    settings = {key: value for key, value in given.items() if value}
    document = settings | {"events": [{"read": path} for path in reads]}
    return scenario_file(document, project, target, has_unsaved_edits=False).text


def _source() -> tuple[str, str] | None:
    """Return the git URL and the commit that ctxsim was installed from, as pip records them (PEP 610)."""
    import json
    from importlib import metadata

    try:
        origin = json.loads(metadata.distribution("ctxsim").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    return (origin["url"], origin["vcs_info"]["commit_id"]) if "vcs_info" in origin else None
