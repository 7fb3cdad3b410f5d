"""What the widgets share: controls, and results that follow them."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from ctxsim.api.values import CtxsimError
from ctxsim.report.html.markup import RED, WIDTH, Markup, coloured, line, page
from ctxsim.widgets.panels.pause import Pause
from ctxsim.widgets.panels.picker import Picker


class Panel(ABC):
    """The state is held in Python values. A control changes those, and `_show` puts them on the screen."""

    def __init__(self) -> None:
        self._problem, self._result = ipywidgets.HTML(), ipywidgets.HTML()
        self._box = ipywidgets.VBox(layout={"max_width": f"{WIDTH + 8}px"})
        self._box.add_class(f"ctxsim-{type(self).__name__.lower()}")
        self._is_showing = False
        self._pause = Pause()
        self._copies: list[Any] = []
        self._copied = ""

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
        if self._copies and (copy := self._copy() or "") != self._copied:
            self._copied = copy
            for output in self._copies:
                output.update(_bundle(copy), raw=True)

    def _follow(self, widget: Any, action: Callable[[Any], object]) -> None:
        """Call `action` with each value that the user gives."""

        def chosen(change: Any) -> None:
            if not self._is_showing:
                self._after_keys(lambda: action(change["new"]))

        def typed(change: Any) -> None:
            if not self._is_showing:
                self._pause.note_key()
                self._run_action(lambda: action(change["new"]))
                self._pause.note_key()  # The browser sends the next keys only now.

        widget.observe(typed if isinstance(widget, ipywidgets.Text | ipywidgets.Textarea) else chosen, "value")

    def _picker(self, picker: Picker, action: Callable[[str], object]) -> Picker:
        """Call `action` with each path that the user chooses, with a click or Enter. A search chooses nothing."""
        self._follow(picker.matches, lambda path: path in (None, picker.chosen) or action(path))
        self._follow(picker.search, lambda _: None)
        picker.on_enter(lambda: self._after_keys(lambda: self._enter(picker)))
        return picker

    def _enter(self, picker: Picker) -> None:
        picker.choose_typed()

    def _button(self, title: str, action: Callable[[], object]) -> Any:
        button = ipywidgets.Button(description=title, layout={"width": "auto", "flex": "none"})
        button.on_click(lambda _: self._after_keys(action))
        return button

    def _after_keys(self, action: Callable[[], object]) -> None:
        self._pause.click(lambda: self._run_action(action))

    def _run_action(self, action: Callable[[], object]) -> None:
        # Jupyter hides an error that a callback raises, so the panel shows it.
        try:
            action()
        except CtxsimError as error:
            self._problem.value = error_page(error)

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

    def _copy(self) -> str | None:
        """Return the user's work in the widget as HTML. It is empty until there is any, and None if there never is."""
        return None

    def _ipython_display_(self) -> None:
        """Show the widget, and below it a copy of the user's work. A saved notebook keeps outputs, but no widget."""
        show = sys.modules["IPython.display"].display  # Only IPython calls this method.
        show(self._repr_mimebundle_(), raw=True)
        if (copy := self._copy()) is not None:
            self._copied = copy
            self._copies.append(show(_bundle(copy), raw=True, display_id=True))

    def _repr_mimebundle_(self, **given: Any) -> dict[str, Any]:
        return {**self._box._repr_mimebundle_(**given), "text/plain": repr(self), "text/html": self._static_html()}


def _bundle(html: str) -> dict[str, str]:
    return {"text/plain": "", "text/html": str(html)} if html else {"text/plain": ""}


def error_page(error: CtxsimError) -> Markup:
    return page(line(coloured(str(error), RED)))
