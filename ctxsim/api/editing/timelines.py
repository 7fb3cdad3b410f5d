"""A timeline as the extension holds it: a scenario, taken apart so that an event moves with its expectations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple, cast

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.api import scenarios
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.api.expecting import ISOLATED
from ctxsim.api.launch.options import IN_SCENARIOS, Options
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.engine.events import Subagent, ToolCall
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.report.expectations import Expectation
from ctxsim.report.labels import event_title
from ctxsim.report.timeline import StepReport
from ctxsim.scenarios import raw_entries
from ctxsim.scenarios.event_entries import events_of
from ctxsim.scenarios.scenario import Scenario


class PlayedStep(NamedTuple):
    report: StepReport
    position: int | None
    """0 for the start, and 1 for the timeline's first event. None for a compaction that Claude Code made by itself."""
    expectations: Sequence[Expectation]

    @property
    def takes_calls(self) -> bool:
        """Whether it starts a subagent, to which tool calls can be added."""
        return isinstance(self.report.event, Subagent) and bool(self.report.subagent)

    @property
    def takes_parallel_calls(self) -> bool:
        """Whether more tool calls can join its reply. A subagent is left out, since that would hide its own steps."""
        return isinstance(self.report.event, ToolCall) and not isinstance(self.report.event, Subagent)


@dataclass(frozen=True)
class EditableTimeline:
    """Its fields are plain JSON, and are those of `Timeline` in the extension's protocol."""

    settings: dict[str, Any] = field(default_factory=dict)
    expect: list[dict[str, Any]] = field(default_factory=list)
    moves: list[dict[str, Any]] = field(default_factory=list)

    @staticmethod
    def load(path: str) -> "EditableTimeline":
        scenario = scenarios.load(native.outer(path))
        settings = scenario.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"recorded", "cwd_from"})
        entries = settings.pop("events", [])
        if last := settings.pop("expect", None):
            entries.append({"expect": last})
        cwd = scenarios.launch_folder(scenario, paths.parent(path)) or scenario.cwd
        return EditableTimeline(settings | {"cwd": cwd})._with_entries(entries)

    @property
    def launch_folder(self) -> str | None:
        """The absolute path of its launch folder, if its scenario has named one whatever the workspace is."""
        cwd = self.settings.get("cwd", "")
        return cwd if paths.is_absolute(cwd) and not self.in_memory else None

    @property
    def in_memory(self) -> bool:
        return self.settings.get("files") is not None

    def play(self, project: EditedProject, until: int | None = None) -> Viewpoint:
        """Play the first `until` events, or all of them, with the user's own files and options."""
        played = replace(self, moves=self.moves[:until])
        session = scenarios.play(played.scenario(project), played.as_shown(project))
        return Viewpoint(project, session, step=len(played.moves), in_memory=self.in_memory)

    def check(self, project: EditedProject) -> Sequence[tuple[int, Expectation]]:
        """Check its expectations as pytest would. Each comes with the position of the event that it follows."""
        if not any(map(raw_entries.expects, self._entries())):
            return ()
        result = scenarios.run(self.scenario(project), self._launched(project, {} if self.in_memory else ISOLATED))
        positions = _positions(result.session)
        return [(positions[expectation.step], expectation) for expectation in result.expectations]

    def steps(self, viewpoint: Viewpoint) -> list[PlayedStep]:
        """Return the steps of `viewpoint`, which `play` gave, each with its checked expectations."""
        checked = self.check(viewpoint.project)
        return [
            PlayedStep(step, None, ())
            if step.automatic
            else PlayedStep(step, position, [expectation for at, expectation in checked if at == position])
            for step, position in zip(viewpoint.report.steps, _positions(viewpoint.session), strict=True)
        ]

    def titles(self, project: EditedProject) -> Iterator[str]:
        """Name each event without playing it, for a timeline that cannot be played."""
        names = PathNames(project.path, project.path, paths.ROOT)
        for move in self.moves:
            try:
                [event] = events_of(scenarios.from_dict({"events": [move["event"]]}, "The timeline").events)
                yield event_title(event, names)
            except (CtxsimError, ValueError):
                yield str(move["event"])

    def released(self, project: EditedProject, key: str) -> "EditableTimeline":
        """Return it as it follows the picker for `key`: `client`, `model` or `cwd`. Call this before the pick is used.

        Under another launch folder, its paths still name the same files.
        """
        freed = replace(self, settings={name: value for name, value in self.settings.items() if name != key})
        if key != "cwd":
            return freed
        if self.in_memory:
            return self
        folder = paths.join(project.saved.folder, self.settings.get("cwd", project.launch_folder))
        with suppress(CtxsimError):  # The folder may be gone.
            folder = self.as_shown(project).folder

        def absolute(path: str) -> str:
            return path if path == MANAGED_SETTINGS or path.startswith("~") else paths.join(folder, native.inner(path))

        return freed._with_entries(raw_entries.with_paths(self._entries(), absolute))

    def document(self, project: EditedProject) -> dict[str, Any]:
        """Return it in the form of a scenario file. The options fill in what an opened scenario leaves out."""
        options: Mapping[str, Any] = project.options
        picked = {key: options[key] for key in IN_SCENARIOS if options.get(key)} | {"cwd": project.launch_folder}
        entries = raw_entries.with_paths(self._entries(), lambda path: project.engine_path(native.inner(path)))
        return {"schema": scenarios.SCHEMA_VERSION, **picked, **self.settings, "events": entries}

    def scenario(self, project: EditedProject) -> Scenario:
        return scenarios.from_dict(self.document(project), "The timeline")

    def as_shown(self, project: EditedProject) -> Project:
        """Return the project with the user's own files and options."""
        if not self.settings:
            return project.current
        others = {key: value for key, value in project.options.items() if key not in IN_SCENARIOS}
        return self._launched(project, cast(Options, others))

    def _launched(self, project: EditedProject, given: Options) -> Project:
        launched = scenarios.project_of(self.scenario(project), project.path, given)
        return launched if self.in_memory else launched.with_files(project.unsaved)

    def _entries(self) -> Iterator[Any]:
        yield from ({"expect": expect} for expect in self.expect)
        for move in self.moves:
            yield move["event"]
            yield from ({"expect": expect} for expect in move["expect"])

    def _with_entries(self, entries: Iterable[Any]) -> "EditableTimeline":
        (_, at_start), *steps = raw_entries.by_step(entries)
        moves = [{"event": raw_entries.opened(event), "expect": expected} for event, expected in steps]
        return replace(self, expect=at_start, moves=moves)


def _positions(session: Session) -> list[int]:
    """Return, for each step, how many of the user's events have been played by its end."""
    _, *later = session._conversation.history
    return list(accumulate((int(not step.automatic) for step in later), initial=0))
