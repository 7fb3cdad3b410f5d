"""The timeline: a sequence of events that can be built and scrubbed through."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import cast

import ipywidgets

from ctxsim.api.context import Context
from ctxsim.api.project import Project
from ctxsim.api.session import Session, parsed
from ctxsim.engine import event_words
from ctxsim.engine.events import Event
from ctxsim.errors import CtxsimError
from ctxsim.widgets.panels.controls import control, row
from ctxsim.widgets.panels.panel import Panel
from ctxsim.widgets.panels.picker import Picker
from ctxsim.widgets.views import timeline


class Timeline(Panel):
    """`events` and `step` can be read and set."""

    def __init__(self, project: Project, events: Iterable[Event | str]) -> None:
        super().__init__()
        self._project = project
        self._kind = control(ipywidgets.Dropdown, "Event", "220px", options=list(event_words.WORDS))
        self._files = Picker(
            "Path", project._inputs.fs.files(project.root), project._inputs.names, "Search files, or type a new path"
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
    def events(self) -> tuple[Event, ...]:
        return self._events

    @events.setter
    def events(self, events: Iterable[Event | str]) -> None:
        if isinstance(events, str):
            raise TypeError("`events` takes a list of events, not one string.")
        given = tuple(map(parsed, events))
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
        """After all the events."""
        return self._session

    @property
    def context(self) -> Context:
        """At the step that is shown."""
        return cast(Context, self._session.steps[self._step].context)

    def __repr__(self) -> str:
        return f"<Timeline at step {self._step} of {self._last}: {self.context.tokens:,} tokens>"

    @property
    def _last(self) -> int:
        return len(self._session.steps) - 1

    def _play(self, events: tuple[Event, ...], shown: int) -> None:
        """Play `events`, and show the step of the last of the first `shown`."""
        session = self._project.start()
        latest = [session._conversation.latest]
        for event in events:
            session = session.apply(event)
            latest.append(session._conversation.latest)
        # An automatic compaction is a step, and no event.
        numbers = {id(step): number for number, step in enumerate(session._conversation.history)}
        self._first_steps = [numbers[id(step)] + 1 for step in latest[:-1]]
        self._events, self._session, self._scrubber = events, session, timeline.Scrubber(session)
        self.step = self._first_steps[shown - 1] if shown else 0

    def _add(self) -> None:
        word, done = self._kind.value, bisect_right(self._first_steps, self._step)
        if placeholder := event_words.WORDS[word].placeholder:
            is_path = placeholder == "PATH"
            word += f":{self._files.answer() if is_path else self._subject.value.strip()}"
        self._play((*self._events[:done], parsed(word), *self._events[done:]), done + 1)

    def _remove_step(self) -> None:
        if self._step in self._first_steps:
            place = self._first_steps.index(self._step)
            self._play((*self._events[:place], *self._events[place + 1 :]), place)

    def _show_subject(self) -> None:
        wanted = event_words.WORDS[self._kind.value].placeholder or ""
        self._files.box.layout.display = None if wanted == "PATH" else "none"
        self._subject.description = "" if wanted == "PATH" else wanted.capitalize()
        self._subject.layout.display = None if self._subject.description else "none"

    def _show(self) -> None:
        self._slider.max, self._slider.value = self._last, self._step
        self._remove.disabled = self._step not in self._first_steps
        self._result.value = self._scrubber.at(self._step)
