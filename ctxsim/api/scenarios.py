"""Reading a scenario, playing it, and checking its `expect` entries."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard, Unpack

from ctxsim import paths
from ctxsim.analysis.expectations import claims
from ctxsim.analysis.expectations.results import ClaimResult
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.api.launch.options import Options, StrPath
from ctxsim.api.project import MEMORY_PROJECT, Project
from ctxsim.api.session import Session
from ctxsim.engine.config import repository
from ctxsim.engine.events import Subagent
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.fs.output_file import OutputFile
from ctxsim.paths import native
from ctxsim.report.expectations import Expectation, moment, worded
from ctxsim.scenarios import scenario as scenario_format
from ctxsim.scenarios.contents import built
from ctxsim.scenarios.event_entries import EventEntry, ExpectEntry, events_of
from ctxsim.scenarios.expect import Expect
from ctxsim.scenarios.scenario import Scenario as Scenario

SCHEMA_VERSION = scenario_format.VERSION
"""The `schema` value of a scenario that is saved now."""
_Respell = Callable[[str], str]


@dataclass(frozen=True)
class ScenarioResult:
    """A scenario after it was played."""

    session: Session
    """The session after the last event."""
    expectations: tuple[Expectation, ...]
    """One for each claim of the `expect` entries, in their order."""

    @property
    def passed(self) -> bool:
        """Whether every expectation holds. It is also true if there is none."""
        return all(expectation.passed for expectation in self.expectations)


def run_scenario(path: StrPath, folder: StrPath = ".", **options: Unpack[Options]) -> ScenarioResult:
    """Play the scenario file at `path`, and check its `expect` entries, as `ctxsim run` does.

    A scenario with `files` runs on those files, in memory. Any other runs on the project in `folder`,
    which for a scenario with `cwd_from` is by default the folder of its file.
    A claim that fails raises nothing: look at `passed` and `expectations`.

    The options are those of `Project`: `client`, `model`, `platform`, `mode`, `counter`, `home`, `managed_dir`, `env`,
    `args`, `approve_imports`, `project_only`, `tracked_only`, `window`, `auto_compact`, `summary_tokens`,
    `hook_outputs`, `hook_stderr`, `hook_status`, `mcp_tokens` and `inject`.
    The first four beat the scenario's own, `args` come after
    its own, and its `env` is added to `env`. A scenario with `files` ignores `home`, `managed_dir` and `env`.
    """
    scenario = load(path)
    folder = default_folder(scenario, path, folder) if folder == "." else folder
    return run(scenario, project_of(scenario, folder, options))


def load(path: StrPath) -> Scenario:
    """Read a scenario, or a bare list of events, from a JSON or YAML file."""
    try:
        with open(path, "rb") as file:
            return from_bytes(file.read(), os.fspath(path))
    except OSError as error:
        raise CtxsimError(f"{os.fspath(path)} cannot be read: {str(error.strerror).lower()}.") from None


def from_bytes(data: bytes, source: str) -> Scenario:
    """Read a scenario from JSON or YAML. An error calls it `source`."""
    return scenario_format.read(data, source)


def from_dict(document: dict[str, Any], source: str) -> Scenario:
    """Read a scenario that is parsed already. An error calls it `source`."""
    return scenario_format.of(document, source)


def project_of(scenario: Scenario, folder: StrPath, given: Options) -> Project:
    """Return a project of the scenario's own files, or else of `folder`. The `given` options beat the scenario's."""
    options: Options = {"client": scenario.client, "model": scenario.model, "mode": scenario.mode or "terminal"}
    options |= {"platform": scenario.platform} if scenario.platform else {}
    options |= given
    options["args"] = [*scenario.args, *given.get("args", ())]
    if scenario.files is None:
        options["env"] = {**given.get("env", os.environ), **scenario.env}
        cwd = launch_folder(scenario, native.absolute(folder)) or scenario.cwd
        return Project(folder, **options).with_options(cwd=cwd)
    # Its files are its whole world, so nothing of this machine counts.
    options["env"] = scenario.env
    options.pop("home", None)
    options.pop("managed_dir", None)
    files = {path: built(content) for path, content in scenario.files.items()}
    return Project.from_files(files, cwd=scenario.cwd, **options)


def launch_folder(scenario: Scenario, folder: str) -> str | None:
    """Return where a scenario with `cwd_from` is launched if its file lies in `folder`, or None for any other."""
    if scenario.cwd_from is None or scenario.files is not None:
        return None
    real, top = _real_and_top(folder)
    if scenario.cwd_from == "repository" and top is None:
        where = native.outer(folder)
        raise CtxsimError(f"The scenario's `cwd` counts from the top of its git repository, and {where} is in none.")
    return paths.join(top if top and scenario.cwd_from == "repository" else real, native.inner(scenario.cwd))


def cwd_keys(folder: str, file: str) -> dict[str, str]:
    """Return the keys that launch a scenario in `folder`, when it is saved as `file`."""
    (real, top), (_, own_top) = _real_and_top(paths.parent(file)), _real_and_top(folder)
    if top and top == own_top:
        return {"cwd": paths.relative(folder, top) or ".", "cwd_from": "repository"}
    return {"cwd": paths.relative(folder, real) or ".", "cwd_from": "file"}


def _real_and_top(folder: str) -> tuple[str, str | None]:
    disk = Disk()
    real = disk.real(folder) or folder
    found = repository.find(disk, real)
    return real, found.root if found else None


def default_folder(scenario: Scenario, path: StrPath, folder: StrPath) -> StrPath:
    """Return the folder to play the scenario file at `path` on, when none is asked for. `folder` is the usual one."""
    return folder if scenario.cwd_from is None else os.path.dirname(os.path.abspath(path))


def play(scenario: Scenario, project: Project) -> Session:
    """Play the events, and check no expectation."""
    start = project.start()
    return start.apply(*(event.with_paths(locator(scenario, start)) for event in events_of(scenario.events)))


def run(scenario: Scenario, project: Project) -> ScenarioResult:
    """Play the events, and check each expectation on the way."""
    session, checked = project.start(), list[Expectation]()
    locate = locator(scenario, session)
    final = [] if scenario.expect is None else [ExpectEntry(expect=scenario.expect)]
    for entry in (*scenario.events, *final):
        before = session
        session = session.apply(*(event.with_paths(locate) for event in events_of([entry])))
        if _may_expect(entry):
            evidence = Evidence.of(before._conversation)
            step = len(evidence.steps) - 1 if isinstance(entry, ExpectEntry) else _last_event_number(session)
            for where, result in _check_entry(evidence, entry, locate):
                checked.append(Expectation(step, moment(where), *worded(result)))
    return ScenarioResult(session, tuple(checked))


def _last_event_number(session: Session) -> int:
    return max(number for number, step in enumerate(session._conversation.history) if not step.automatic)


def locator(scenario: Scenario, start: Session) -> _Respell:
    """Return the function that makes the scenario's paths absolute."""
    return start._locate if scenario.files is None else partial(_in_memory, start)


def _in_memory(start: Session, path: str) -> str:
    syntax = start._conversation.state.setup.launch.syntax
    return path if path == MANAGED_SETTINGS else syntax.typed(native.inner(path), MEMORY_PROJECT)


def _may_expect(entry: object) -> TypeGuard[EventEntry | ExpectEntry]:
    return isinstance(entry, ExpectEntry) or (isinstance(entry, EventEntry) and any(map(_may_expect, entry.inner)))


def _check_entry(
    evidence: Evidence, entry: EventEntry | ExpectEntry, locate: _Respell
) -> Iterator[tuple[Evidence, ClaimResult]]:
    """Yield each claim with the steps that lead up to it. `evidence` has those before the entry."""
    if isinstance(entry, ExpectEntry):
        yield from ((evidence, result) for result in _check_claims(evidence, entry.expect, locate))
        return
    call, calls_made = entry.event().with_paths(locate), 0
    if not isinstance(call, Subagent):
        raise CtxsimError("An `expect` cannot stand inside `parallel`: put it after, or make the subagent an event.")
    for inner in entry.inner:
        if _may_expect(inner):
            subagent = evidence.inside(replace(call, events=tuple(call.events)[:calls_made]))
            if not subagent.steps:
                yield subagent, claims.starts(evidence, call)
                return
            yield from _check_entry(subagent, inner, locate)
        if not isinstance(inner, ExpectEntry):
            calls_made += 1


def _check_claims(evidence: Evidence, expect: Expect, locate: _Respell) -> Iterator[ClaimResult]:
    yield from (claims.loaded(evidence, locate(path)) for path in expect.loaded)
    yield from (claims.not_loaded(evidence, locate(path)) for path in expect.not_loaded)
    yield from (claims.listed(evidence, locate(path)) for path in expect.listed)
    yield from (claims.not_listed(evidence, locate(path)) for path in expect.not_listed)
    if expect.exactly is not None:
        yield claims.exactly(evidence, [*map(locate, expect.exactly)])
    if expect.order is not None:
        yield claims.order(evidence, [*map(locate, expect.order)])
    yield from (claims.text(evidence, phrase) for phrase in expect.text)
    yield from (claims.no_text(evidence, phrase) for phrase in expect.no_text)
    if expect.max_tokens is not None:
        yield claims.max_tokens(evidence, expect.max_tokens)
    for path, targets in expect.reach.items():
        yield claims.reach(evidence, locate(path), [*map(locate, targets)])


def output_file(name: str) -> OutputFile:
    """Return the file to save a scenario in."""
    return OutputFile(name, "a scenario", _is_scenario)


def _is_scenario(path: Path) -> bool:
    path.open("rb").close()  # If it cannot be read, that is the cause to name.
    try:
        return bool(load(path).events)
    except CtxsimError:
        return False
