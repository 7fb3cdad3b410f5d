"""A search box for choosing one of many paths. The browser gets only the first few matches."""

from collections.abc import Callable, Sequence

import ipywidgets

from ctxsim.report.html.markup import faint, page
from ctxsim.widgets.panels.controls import control, row

SHOWN = 50


class Picker:
    """`matches.value` is the absolute path that the user has clicked, or None."""

    def __init__(self, title: str, paths: Sequence[str], label: Callable[[str], str], hint: str, rows: int = 5) -> None:
        self.search = control(ipywidgets.Text, title, placeholder=hint)
        self.matches = control(ipywidgets.Select, " ", rows=rows)
        self._count = ipywidgets.HTML(layout={"flex": "none", "align_self": "center"})
        self.box = ipywidgets.VBox([row(self.search, self._count), row(self.matches)], layout={"flex": "1 1 0"})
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

    def best_path(self) -> str:
        """Return the highlighted path. Without one, return the best match, or else the typed text as a new path."""
        typed = self.search.value.strip()
        return str(self.matches.value or (self._shown[0] if typed and self._shown else typed))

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
