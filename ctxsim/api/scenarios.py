"""Playing a scenario."""

import os
from typing import TYPE_CHECKING

from ctxsim.api.options import Options, StrPath
from ctxsim.api.project import MEMORY_HOME, MEMORY_PROJECT, Project
from ctxsim.api.session import Session
from ctxsim.errors import CtxsimError
from ctxsim.scenarios import scenario as scenario_format
from ctxsim.scenarios.contents import built
from ctxsim.scenarios.event_entries import events_of

if TYPE_CHECKING:
    from ctxsim.scenarios.scenario import Scenario


def load(path: StrPath) -> "Scenario":
    try:
        with open(path, "rb") as file:
            return scenario_format.read(file.read(), os.fspath(path))
    except OSError as error:
        raise CtxsimError(f"{os.fspath(path)} cannot be read: {str(error.strerror).lower()}.") from None


def project_of(scenario: "Scenario", folder: StrPath, given: Options) -> Project:
    """The scenario's own files, or else the project in `folder`. Options that are `given` beat the scenario's."""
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


def play(scenario: "Scenario", project: Project) -> Session:
    events = events_of(scenario.events)
    if scenario.files is not None:
        events = [event.located(MEMORY_PROJECT, MEMORY_HOME) for event in events]
    return project.start().apply(*events)
