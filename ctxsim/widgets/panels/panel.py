"""What the widgets share: controls, and results that follow them."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from ctxsim.api.values import CtxsimError
from ctxsim.report.html.markup import RED, WIDTH, Markup, coloured, line, page
from ctxsim.widgets.panels.picker import Picker

_PAUSE = 0.3
"""Seconds after the last key press before a slow result is computed."""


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

    def _follow(self, widget: Any, action: Callable[[Any], object]) -> None:
        """Call `action` with each value that the user gives."""
        widget.observe(lambda change: self._run_action(lambda: action(change["new"])), "value")

    def _picker(self, picker: Picker, action: Callable[[str], object]) -> Picker:
        """Call `action` with each path that the user clicks. A search alone chooses nothing."""
        self._follow(picker.matches, lambda path: path in (None, picker.chosen) or action(path))
        return picker

    def _button(self, title: str, action: Callable[[], object]) -> Any:
        button = ipywidgets.Button(description=title, layout={"width": "auto", "flex": "none"})
        button.on_click(lambda _: self._run_action(action))
        return button

    def _run_action(self, action: Callable[[], object]) -> None:
        # Jupyter hides an error that a callback raises, so the panel shows it.
        try:
            if not self._is_showing:
                action()
        except CtxsimError as error:
            self._problem.value = error_page(error)

    def _after_pause(self, action: Callable[[], object], *, wait: bool) -> None:
        """Delay slow work while the user types. Outside a kernel nobody types, so it runs at once."""
        if self._timer:
            self._timer.cancel()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            loop = None
        if loop and wait:
            self._timer = loop.call_later(_PAUSE, action)
        else:
            action()

    @contextmanager
    def _showing(self) -> Iterator[None]:
        """Ignore changes to the controls inside this block, because the panel makes them and not the user."""
        before, self._is_showing = self._is_showing, True
        try:
            yield
        finally:
            self._is_showing = before

    def _static_html(self) -> str:
        """Return what a saved notebook shows in place of the widget."""
        return str(self._result.value)

    def _repr_mimebundle_(self, **given: Any) -> dict[str, Any]:
        return {**self._box._repr_mimebundle_(**given), "text/plain": repr(self), "text/html": self._static_html()}


def error_page(error: CtxsimError) -> Markup:
    return page(line(coloured(str(error), RED)))
