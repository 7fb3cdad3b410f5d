"""The timeline: build a sequence of events, and look at each step."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import cast

import ipywidgets

from ctxsim.api import exploring
from ctxsim.api.context import Context
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.api.values import CtxsimError
from ctxsim.api.values import events as event_types
from ctxsim.report.html.timeline import StepPages
from ctxsim.widgets.panels.controls import control, row
from ctxsim.widgets.panels.panel import Panel
from ctxsim.widgets.panels.picker import Picker


class Timeline(Panel):
    """Shows one step of a sequence of events at a time. You can read and set `events` and `step`."""

    def __init__(self, project: Project, events: Iterable[event_types.Event | str]) -> None:
        super().__init__()
        self._project = project
        self._kind = control(ipywidgets.Dropdown, "Event", "220px", options=list(event_types.WORDS))
        self._files = Picker(
            "Path", exploring.files(project), exploring.path_labels(project), "Search files, or type a new path"
        )
        self._picker(self._files, self._files.mark)
        self._subject = control(ipywidgets.Text, "")
        self._slider = control(ipywidgets.IntSlider, "Step", min=0)
        self._remove = self._button("Remove this step", self._remove_step)
        self._follow(self._kind, lambda _: self._show_subject())
        self._follow(self._slider, lambda number: setattr(self, "step", number))
        self._box.children = [
            row(self._kind, self._button("Add after this step", self._add), self._remove),
            row(self._files.box, self._subject),
            self._problem,
            row(self._slider),
            self._result,
        ]
        self._show_subject()
        self.events = events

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
    def session(self) -> Session:
        """The session after all the events."""
        return self._playback.session

    @property
    def context(self) -> Context:
        """The context at the step that is shown."""
        return cast(Context, self.session.steps[self._step].context)

    def __repr__(self) -> str:
        return f"<Timeline at step {self._step} of {self._last}: {self.context.tokens:,} tokens>"

    @property
    def _last(self) -> int:
        return len(self._playback.report.steps) - 1

    def _play(self, events: Sequence[event_types.Event | str], shown: int) -> None:
        """Play `events`, and show the step of event number `shown`. The first event is 1, and 0 is the start."""
        self._playback = exploring.play(self._project, events)
        self._pages = StepPages(self._playback.report)
        self.step = self._playback.event_steps[shown - 1] if shown else 0

    def _add(self) -> None:
        word, done = self._kind.value, bisect_right(self._playback.event_steps, self._step)
        if placeholder := event_types.WORDS[word].placeholder:
            word += f":{self._files.best_path() if placeholder == 'PATH' else self._subject.value.strip()}"
        self._play((*self.events[:done], word, *self.events[done:]), done + 1)

    def _remove_step(self) -> None:
        if self._step in self._playback.event_steps:
            index = self._playback.event_steps.index(self._step)
            self._play((*self.events[:index], *self.events[index + 1 :]), index)

    def _show_subject(self) -> None:
        wanted = event_types.WORDS[self._kind.value].placeholder or ""
        self._files.box.layout.display = None if wanted == "PATH" else "none"
        self._subject.description = "" if wanted == "PATH" else wanted.capitalize()
        self._subject.layout.display = None if self._subject.description else "none"

    def _show(self) -> None:
        self._slider.max, self._slider.value = self._last, self._step
        self._remove.disabled = self._step not in self._playback.event_steps
        self._result.value = self._pages.at(self._step)
