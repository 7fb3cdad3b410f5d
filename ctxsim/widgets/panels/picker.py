"""A search box for choosing one of many paths. The browser gets only the first few matches."""

from collections.abc import Callable, Sequence

import ipywidgets

from ctxsim.report.html.markup import faint, page
from ctxsim.widgets.panels.controls import SHARED, control, row

SHOWN = 50


class Picker:
    """`matches.value` is the absolute path that the user has chosen, or None."""

    def __init__(self, title: str, paths: Sequence[str], label: Callable[[str], str], hint: str, rows: int = 5) -> None:
        self.search = control(ipywidgets.Text, title, placeholder=hint)
        self.matches = control(ipywidgets.Select, " ", rows=rows)
        self._count = ipywidgets.HTML(layout={"flex": "none", "align_self": "center"})
        self.box = ipywidgets.VBox([row(self.search, self._count), row(self.matches)], layout={"flex": SHARED})
        self.chosen: str | None = None
        self._label = label
        self.offer(paths)
        self.search.observe(lambda _: self._show_matches(), "value")

    def offer(self, paths: Sequence[str]) -> None:
        self._labels = {path: self._label(path) for path in paths}
        self._folded = {path: label.casefold() for path, label in self._labels.items()}
        self._show_matches()

    def mark(self, path: str | None) -> None:
        """Highlight `path` whenever it is among the matches."""
        self.chosen = path
        self.matches.value = path if path in self._shown else None

    def on_enter(self, action: Callable[[], object]) -> None:
        # `on_submit` is deprecated, and what replaces it would stop the search from following each key.
        self.search.on_msg(lambda _, content, __: content.get("event") == "submit" and action())

    def choose_typed(self) -> None:
        """Choose the only match, or the one whose name was typed in full."""
        typed = self.search.value.strip()
        exact = [path for path in self._shown if self._labels[path] == typed]
        if len(found := exact or self._shown) == 1:
            self.matches.value = found[0]

    def entered_path(self) -> str:
        """Return the highlighted path, or else the text as it is typed."""
        return str(self.matches.value or self.search.value.strip())

    def _show_matches(self) -> None:
        typed, found = self.search.value.strip().casefold(), list(self._labels)
        for word in typed.split():
            found = [path for path in found if word in self._folded[path]]
        if typed:
            found.sort(key=lambda path: (not f"/{self._folded[path]}".endswith(f"/{typed}"), len(path)))
        self._shown = found[:SHOWN]
        # Clear the index first, or ipywidgets selects the first of the new options.
        self.matches.index = None
        self.matches.options = [(self._labels[path], path) for path in self._shown]
        self.mark(self.chosen)
        count = f"{SHOWN} of {len(found):,}" if len(found) > SHOWN else f"{len(found)} found"
        self._count.value = page(faint(count))
