"""The timeline: build a sequence of events, and look at each step."""

import warnings
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import cast

import ipywidgets

from ctxsim.api import exploring
from ctxsim.api.context import Context
from ctxsim.api.event_types import events as event_types
from ctxsim.api.launch.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.api.values import CtxsimError
from ctxsim.report.html.timeline import StepPages, saved_events
from ctxsim.widgets.panels.controls import ModelPicker, client_picker, control, row
from ctxsim.widgets.panels.panel import Panel
from ctxsim.widgets.panels.picker import Picker

_READ = event_types.Read.name


class Timeline(Panel):
    """Shows one step of a sequence of events at a time. You can set `events`, `step`, `client` and `model`."""

    def __init__(self, project: Project, events: Iterable[event_types.Event | str]) -> None:
        super().__init__()
        self._project = self._launched = project
        self._clients, self._models = client_picker(project), ModelPicker(project)
        self._model: str | None = None
        self._kind = control(ipywidgets.Dropdown, "Event", "220px", options=list(event_types.WORDS))
        self._files = Picker(
            "Path", exploring.files(project), exploring.path_labels(project), "Search files, or type a new path"
        )
        self._picker(self._files, self._files.mark)
        self._follow(self._files.search, lambda _: self._files.mark(None))  # An earlier choice is not for this text.
        self._subject = control(ipywidgets.Text, "")
        self._lines = control(ipywidgets.Text, "Lines", "340px", placeholder="all, or such as 10-20")
        self._slider = control(ipywidgets.IntSlider, "Step", min=0)
        self._join = self._button("Add in parallel", self._add_in_parallel)
        self._remove = self._button("Remove this step", self._remove_step)
        self._follow(self._kind, lambda _: self._show_subject())
        self._follow(self._slider, lambda number: setattr(self, "step", number))
        for box in (self._subject, self._lines):
            self._follow(box, lambda _: None)
        self._follow(self._clients, lambda version: setattr(self, "client", version))
        self._follow(self._models.box, lambda name: setattr(self, "model", name or None))
        self._box.children = [
            row(self._kind, self._button("Add after this step", self._add), self._join, self._remove),
            row(self._files.box, self._subject),
            row(self._lines),
            row(self._clients, self._models.box),
            self._problem,
            row(self._slider),
            self._result,
        ]
        self._show_subject()
        self.events = events
        self._first_events = self.events

    @property
    def events(self) -> tuple[event_types.Event, ...]:
        return self._playback.events

    @events.setter
    def events(self, events: Iterable[event_types.Event | str]) -> None:
        if isinstance(events, str):
            raise TypeError("`events` takes a list of events, not one string.")
        given = tuple(events)
        self._play(given, len(given))

    @property
    def step(self) -> int:
        """The step that is shown. The start is 0."""
        return self._step

    @step.setter
    def step(self, number: int) -> None:
        if number not in range(self._last + 1):
            raise CtxsimError(f"There is no step {number!r}: they run from 0 to {self._last}.")
        self._step = number
        self._changed()

    @property
    def client(self) -> str:
        """The version of Claude Code."""
        return self._launched.client

    @client.setter
    def client(self, version: str) -> None:
        self._launch(version, self._model)

    @property
    def model(self) -> str:
        """The id of the model. Set it to an alias or an id, or to None for the project's own."""
        return self._launched.model

    @model.setter
    def model(self, name: str | None) -> None:
        self._launch(self.client, name)

    @property
    def session(self) -> Session:
        """The session after all the events."""
        return self._playback.session

    @property
    def context(self) -> Context:
        """The context at the step that is shown."""
        return cast(Context, self.session.steps[self._step].context)

    def save(self, path: StrPath) -> None:
        """Write a scenario that expects what loads now at each step. pytest collects `*.ctxsim.yaml`."""
        from ctxsim.api.saving import save_events

        if warning := save_events(self._launched, self.events, path):
            warnings.warn(warning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Timeline at step {self._step} of {self._last}: {self.context.tokens:,} tokens>"

    @property
    def _last(self) -> int:
        return len(self._playback.report.steps) - 1

    @property
    def _played(self) -> int:
        """How many events have been played by the step that is shown."""
        return bisect_right(self._playback.event_steps, self._step)

    @property
    def _shown_event(self) -> event_types.Event | None:
        """None at the start, and at an automatic compaction."""
        return self.events[self._played - 1] if self._step in self._playback.event_steps else None

    def _launch(self, client: str, model: str | None) -> None:
        project = exploring.with_model(self._project, model)
        project = project if client == project.client else project.with_options(client=client)
        shown, playback = self._played, exploring.play(project, self.events)
        self._launched, self._model = project, model
        self._use(playback, shown)

    def _play(self, events: Sequence[event_types.Event | str], shown: int) -> None:
        """Play `events`, and show the step of event number `shown`. The first event is 1, and 0 is the start."""
        self._use(exploring.play(self._launched, events), shown)

    def _use(self, playback: exploring.Playback, shown: int) -> None:
        self._playback, self._pages = playback, StepPages(playback.report)
        self.step = playback.event_steps[shown - 1] if shown else 0

    def _enter(self, picker: Picker) -> None:
        if self._kind.value != event_types.Write.name:  # A write may be of a new file, whose name another one holds.
            picker.choose_typed()

    def _entered_event(self) -> event_types.Event | str:
        name, lines = str(self._kind.value), self._lines.value.strip()
        placeholder = event_types.WORDS[name].placeholder
        if placeholder != "PATH":
            return f"{name}:{self._subject.value.strip()}" if placeholder else name
        path = self._files.entered_path()
        return exploring.partial_read(path, lines) if name == _READ and path and lines else f"{name}:{path}"

    def _add(self) -> None:
        done = self._played
        self._play((*self.events[:done], self._entered_event(), *self.events[done:]), done + 1)

    def _add_in_parallel(self) -> None:
        if event := self._shown_event:
            done, joined = self._played, exploring.in_parallel(event, self._entered_event())
            self._play((*self.events[: done - 1], joined, *self.events[done:]), done)

    def _remove_step(self) -> None:
        if self._shown_event:
            done = self._played
            self._play((*self.events[: done - 1], *self.events[done:]), done - 1)

    def _show_subject(self) -> None:
        name = self._kind.value
        wanted, is_parallel = event_types.WORDS[name].placeholder or "", name == event_types.Parallel.name
        self._files.box.layout.display = None if wanted == "PATH" else "none"
        self._lines.layout.display = None if name == _READ else "none"
        self._subject.description = "Calls" if is_parallel else "" if wanted == "PATH" else wanted.capitalize()
        self._subject.placeholder = wanted if is_parallel else ""
        self._subject.layout.display = None if self._subject.description else "none"

    def _show(self) -> None:
        self._slider.max, self._slider.value = self._last, self._step
        self._clients.value = self.client
        self._models.mark(self._model)
        self._join.disabled = not isinstance(self._shown_event, event_types.ToolCall)
        self._remove.disabled = self._shown_event is None
        self._result.value = self._pages.at(self._step)

    def _copy(self) -> str:
        return "" if self.events == self._first_events else saved_events(self.events)
