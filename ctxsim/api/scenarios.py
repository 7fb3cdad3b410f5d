"""Reading a scenario, playing it, and checking its `expect` entries."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Unpack

from ctxsim import paths
from ctxsim.analysis.expectations.claims import in_doubt
from ctxsim.analysis.why.inquiry import Inquiry, is_loaded_text
from ctxsim.api import expecting
from ctxsim.api.options import Options, StrPath
from ctxsim.api.project import MEMORY_HOME, MEMORY_PROJECT, Project
from ctxsim.api.session import Session
from ctxsim.errors import CtxsimError
from ctxsim.report.expectations import Expectation
from ctxsim.scenarios import scenario as scenario_format
from ctxsim.scenarios.contents import built
from ctxsim.scenarios.event_entries import events_of
from ctxsim.scenarios.scenario import Scenario as Scenario

SCHEMA_VERSION = scenario_format.VERSION
"""The `schema` value of a scenario that is saved now."""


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

    A scenario with `files` runs on those files, in memory. Any other runs on the project in `folder`.
    A claim that fails raises nothing: look at `passed` and `expectations`.

    The options are those of `Project`: `client`, `mode`, `counter`, `home`, `managed_dir`, `env`, `args`,
    `approve_imports`, `project_only`, `window`, `auto_compact`, `summary_tokens`, `hook_outputs`, `mcp_tokens` and
    `inject`. `client` and `mode` beat the scenario's own, `args` come after its own, and its `env` is added to `env`.
    A scenario with `files` ignores `home`, `managed_dir` and `env`.
    """
    scenario = load(path)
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
    options: Options = {"client": scenario.client, "mode": scenario.mode or "terminal"}
    options |= given
    options["args"] = [*scenario.args, *given.get("args", ())]
    if scenario.files is None:
        options["env"] = {**given.get("env", os.environ), **scenario.env}
        return Project(folder, **options).with_options(cwd=scenario.cwd)
    # Its files are its whole world, so nothing of this machine counts.
    options["env"] = scenario.env
    options.pop("home", None)
    options.pop("managed_dir", None)
    files = {path: built(content) for path, content in scenario.files.items()}
    return Project.from_files(files, cwd=scenario.cwd, **options)


def play(scenario: Scenario, project: Project) -> Session:
    """Play the events, and check no expectation."""
    events = events_of(scenario.events)
    if scenario.files is not None:
        events = [event.located(MEMORY_PROJECT, MEMORY_HOME) for event in events]
    return project.start().apply(*events)


def run(scenario: Scenario, project: Project) -> ScenarioResult:
    """Play the events, and check each expectation on the way."""
    session, checked = expecting.play(scenario, project)
    found = (Expectation(c.step, c.moment, c.outcome.claim, c.outcome.passed, c.outcome.explanation) for c in checked)
    return ScenarioResult(session, tuple(found))


def expected_at(session: Session, step: int, spell: Callable[[str], str]) -> list[dict[str, list[str]]]:
    """Return the `expect` entries that hold at `step`, and that fail when other files load there.

    `spell` gives each path the form in which it is saved. Nothing is expected of a file that a compaction may or may
    not bring back.
    """
    whole = Inquiry.of(session._conversation)
    inquiry = replace(whole, steps=whole.steps[: step + 1])
    context, expect = inquiry.context, dict[str, list[str]]()
    if not any(in_doubt(inquiry)):
        expect["exactly"] = [spell(path) for path in dict.fromkeys(context.paths)]
    certain = dict.fromkeys(item.path or "" for item in context if is_loaded_text(item) and item.certain)
    others = [path for path in certain if paths.is_absolute(path) and not (expect and path in context.paths)]
    if others:
        expect["loaded"] = list(map(spell, others))
    return [expect] if expect else []
