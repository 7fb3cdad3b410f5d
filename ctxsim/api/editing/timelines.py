"""A timeline as the extension holds it: a scenario, taken apart so that an event moves with its expectations."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

from ctxsim.api import scenarios
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.editing.viewpoint import Viewpoint
from ctxsim.api.expecting import ISOLATED
from ctxsim.api.launch.options import Options
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.engine.events import EVENT_TYPES, Event, FileEvent, Parallel, Subagent, ToolCall, parse
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.report.expectations import Expectation
from ctxsim.report.timeline import StepReport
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
        settings = scenario.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"recorded"})
        entries, last = settings.pop("events", []), settings.pop("expect", None)
        timeline = EditableTimeline({"cwd": scenario.cwd, **settings})
        for entry in (*entries, *([{"expect": last}] if last else ())):
            if isinstance(entry, dict) and "expect" in entry:
                timeline.expect_entries[-1].append(entry["expect"])
            else:
                timeline.moves.append({"event": _ready_for_calls(entry), "expect": []})
        return timeline

    @property
    def expect_entries(self) -> list[list[dict[str, Any]]]:
        """The `expect` entries of the start, and then of each event."""
        return [self.expect, *(move["expect"] for move in self.moves)]

    @property
    def in_memory(self) -> bool:
        return self.settings.get("files") is not None

    def play(self, project: EditedProject, until: int | None = None) -> Viewpoint:
        """Play the first `until` events, or all of them, with the user's own files and options."""
        played = replace(self, moves=self.moves[:until])
        session = scenarios.play(played.scenario(project), played._as_the_user_has_it(project))
        return Viewpoint(project, session, step=len(played.moves), in_memory=self.in_memory)

    def check(self, project: EditedProject) -> Sequence[tuple[int, Expectation]]:
        """Check its expectations as pytest would. Each comes with the position of the event that it follows."""
        if not any(self.expect_entries):
            return ()
        result = scenarios.run(self.scenario(project), self.as_tested(project))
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

    def with_paths(self, respell: Callable[[str], str]) -> "EditableTimeline":
        return replace(self, moves=[move | {"event": _respelled(move["event"], respell)} for move in self.moves])

    def document(self, project: EditedProject) -> dict[str, Any]:
        """Return it in the form of a scenario file. The pickers fill in what an opened scenario leaves out."""
        options = project.options
        picked = {"client": options.get("client"), "model": options.get("model"), "cwd": project.launch_folder}
        settings = {key: value for key, value in picked.items() if value not in (None, ".")} | self.settings
        return {"schema": scenarios.SCHEMA_VERSION, **settings, "events": list(self._entries())}

    def scenario(self, project: EditedProject) -> Scenario:
        located = self.with_paths(lambda path: project.engine_path(native.inner(path)))
        return scenarios.from_dict(located.document(project), "The timeline")

    def as_tested(self, project: EditedProject) -> Project:
        """Return the project as pytest would launch it."""
        return self._launched(project, {} if self.in_memory else ISOLATED)

    def _as_the_user_has_it(self, project: EditedProject) -> Project:
        if not self.settings:
            return project.current
        given = project.options
        given.pop("client", None)  # The scenario has the version and the model.
        given.pop("model", None)
        return self._launched(project, given)

    def _launched(self, project: EditedProject, given: Options) -> Project:
        launched = scenarios.project_of(self.scenario(project), project.path, given)
        return launched if self.in_memory else launched.with_files(project.unsaved)

    def _entries(self) -> Iterator[Any]:
        yield from ({"expect": expect} for expect in self.expect)
        for move in self.moves:
            yield move["event"]
            yield from ({"expect": expect} for expect in move["expect"])


def _is_event(name: str, kind: type[Event]) -> bool:
    return name in EVENT_TYPES and issubclass(EVENT_TYPES[name].cls, kind)


def _positions(session: Session) -> list[int]:
    """Return, for each step, how many of the user's events have been played by its end."""
    _, *later = session._conversation.history
    return list(accumulate((int(not step.automatic) for step in later), initial=0))


def _ready_for_calls(entry: Any) -> Any:
    """Turn the word of a subagent, or of parallel calls, into an object, which can be given more tool calls."""
    if not isinstance(entry, str):
        return entry
    name, _, subject = entry.partition(":")
    return {name: subject} if _is_event(name, Subagent) else _parallel_entry(entry) or entry


def _parallel_entry(word: str) -> dict[str, list[str]] | None:
    with suppress(CtxsimError):  # A wrong word is reported when the timeline is played.
        if isinstance(event := parse(word), Parallel):
            return {event.name: list(map(str, event.calls))}
    return None


def _respelled(entry: Any, respell: Callable[[str], str]) -> Any:
    if isinstance(entry, str):
        if parallel := _parallel_entry(entry):
            return _respelled(parallel, respell)
        with suppress(CtxsimError):
            if isinstance(event := parse(entry), FileEvent):
                return str(event.with_paths(respell))
    if not isinstance(entry, dict):
        return entry
    changed = {key: respell(path) for key, path in entry.items() if isinstance(path, str) and _is_event(key, FileEvent)}
    inner = {key: calls for key, calls in entry.items() if key in ("events", Parallel.name) and isinstance(calls, list)}
    return entry | changed | {key: [_respelled(call, respell) for call in calls] for key, calls in inner.items()}
