"""The replay chart: the context of a real conversation over time, and each request in figures."""

from typing import Any

import ipywidgets

from ctxsim.api import replaying
from ctxsim.api.replaying import Replay
from ctxsim.api.values import CtxsimError
from ctxsim.report.html import replay as pages
from ctxsim.widgets.panels.controls import control, row
from ctxsim.widgets.panels.panel import Panel


class ReplayChart(Panel):
    """Shows the requests of a transcript, and one of them in figures. You can read and set `request` and `shown`."""

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay, self._requests = replay, replay.account.requests
        if not self._requests:
            raise CtxsimError(pages.NOTHING_TO_DRAW)
        self._notes = replaying.gaps(replay)
        self._marked = [request.number for request in self._requests if pages.marks(request)]
        self._request = last = len(self._requests)
        self._shown = (1, last)
        limits: dict[str, Any] = {"min": 1, "max": last, "continuous_update": False}
        self._range = control(ipywidgets.IntRangeSlider, "Shown", **limits)
        self._slider = control(ipywidgets.IntSlider, "Request", **limits)
        self._follow(self._range, lambda ends: setattr(self, "shown", ends))
        self._follow(self._slider, lambda number: setattr(self, "request", number))
        self._previous = self._button("Previous mark", lambda: setattr(self, "request", self._previous_mark))
        self._next = self._button("Next mark", lambda: setattr(self, "request", self._next_mark))
        self._box.children = [
            row(self._range),
            row(self._slider, self._previous, self._next),
            self._problem,
            self._result,
        ]
        self._changed()

    @property
    def replay(self) -> Replay:
        return self._replay

    @property
    def request(self) -> int:
        """The number of the request whose figures are shown, from 1. The chart widens to hold it."""
        return self._request

    @request.setter
    def request(self, number: int) -> None:
        self._check(number)
        self._request, self._shown = number, (min(self._shown[0], number), max(self._shown[1], number))
        self._changed()

    @property
    def shown(self) -> tuple[int, int]:
        """The numbers of the first and the last request in the chart."""
        return self._shown

    @shown.setter
    def shown(self, ends: tuple[int, int]) -> None:
        for number in ends:
            self._check(number)
        first, last = sorted(ends)
        self._request, self._shown = min(max(self._request, first), last), (first, last)
        self._changed()

    def __repr__(self) -> str:
        billed = self._requests[self._request - 1].billed
        return f"<ReplayChart at request {self._request:,} of {len(self._requests):,}: {billed:,} tokens>"

    @property
    def _previous_mark(self) -> int:
        return max((number for number in self._marked if number < self._request), default=self._request)

    @property
    def _next_mark(self) -> int:
        return min((number for number in self._marked if number > self._request), default=self._request)

    def _check(self, number: int) -> None:
        if not isinstance(number, int) or not 1 <= number <= len(self._requests):
            raise CtxsimError(f"There is no request {number!r}: they run from 1 to {len(self._requests):,}.")

    def _show(self) -> None:
        self._range.value, self._slider.value = self._shown, self._request
        self._previous.disabled = self._previous_mark == self._request
        self._next.disabled = self._next_mark == self._request
        self._result.value = pages.at(self._requests, self._request, self._shown, self._notes)
