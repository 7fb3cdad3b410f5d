"""What the widgets share: controls, and results that follow them."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from ctxsim.errors import CtxsimError
from ctxsim.report.html.markup import RED, WIDTH, Markup, coloured, line, page
from ctxsim.widgets.panels.picker import Picker

_PAUSE = 0.3
"""Seconds without a key before a slow result is worked out."""


class Panel(ABC):
    """The state is held in Python values. A control changes those, and `_show` puts them on the screen."""

    def __init__(self) -> None:
        self._problem, self._result = ipywidgets.HTML(), ipywidgets.HTML()
        self._box = ipywidgets.VBox(layout={"max_width": f"{WIDTH + 8}px"})
        self._box.add_class(f"ctxsim-{type(self).__name__.lower()}")
        self._is_showing = False
        self._timer: asyncio.TimerHandle | None = None

    @property
    def widget(self) -> Any:
        """The ipywidgets box, for use in a larger layout."""
        return self._box

    @abstractmethod
    def _show(self) -> None: ...

    def _changed(self) -> None:
        with self._showing():
            self._problem.value = ""
            self._show()

    def _follow(self, widget: Any, act: Callable[[Any], object]) -> None:
        """Call `act` with each value that the user gives."""
        widget.observe(lambda change: self._attempt(lambda: act(change["new"])), "value")

    def _picker(self, picker: Picker, act: Callable[[str], object]) -> Picker:
        """Call `act` with each path that the user clicks. A search alone chooses nothing."""
        self._follow(picker.matches, lambda path: path in (None, picker.chosen) or act(path))
        return picker

    def _button(self, title: str, act: Callable[[], object]) -> Any:
        button = ipywidgets.Button(description=title, layout={"width": "auto", "flex": "none"})
        button.on_click(lambda _: self._attempt(act))
        return button

    def _attempt(self, act: Callable[[], object]) -> None:
        # Jupyter hides what a callback raises.
        try:
            if not self._is_showing:
                act()
        except CtxsimError as error:
            self._problem.value = refusal(error)

    def _after_pause(self, act: Callable[[], object], *, wait: bool) -> None:
        """Put off slow work while the user types. Outside a kernel there is no one to wait for."""
        if self._timer:
            self._timer.cancel()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            loop = None
        if loop and wait:
            self._timer = loop.call_later(_PAUSE, act)
        else:
            act()

    @contextmanager
    def _showing(self) -> Iterator[None]:
        """Within this, a control that changes was changed by the panel and not by the user."""
        before, self._is_showing = self._is_showing, True
        try:
            yield
        finally:
            self._is_showing = before

    def _still(self) -> str:
        """What a saved notebook shows in place of the widget."""
        return str(self._result.value)

    def _repr_mimebundle_(self, **given: Any) -> dict[str, Any]:
        return {**self._box._repr_mimebundle_(**given), "text/plain": repr(self), "text/html": self._still()}


def refusal(error: CtxsimError) -> Markup:
    return page(line(coloured(str(error), RED)))
