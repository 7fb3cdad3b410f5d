"""Choosing one of many paths by search. The browser only ever gets the first few matches."""

from collections.abc import Sequence

import ipywidgets

from ctxsim.analysis.names import PathNames
from ctxsim.analysis.why.answer import printable
from ctxsim.report.html.markup import faint, page
from ctxsim.widgets.panels.controls import control, row

SHOWN = 50


class Picker:
    """`matches.value` is the absolute path that the user has clicked, or None."""

    def __init__(self, title: str, paths: Sequence[str], names: PathNames, hint: str, rows: int = 5) -> None:
        self.search = control(ipywidgets.Text, title, placeholder=hint)
        self.matches = control(ipywidgets.Select, " ", rows=rows)
        self._count = ipywidgets.HTML(layout={"flex": "none", "align_self": "center"})
        self.box = ipywidgets.VBox([row(self.search, self._count), row(self.matches)], layout={"flex": "1 1 0"})
        self.chosen: str | None = None
        self._names = names
        self.offer(paths)
        self.search.observe(lambda _: self._narrow(), "value")

    def offer(self, paths: Sequence[str]) -> None:
        self._labels = {path: self._names(path) for path in paths}
        self._folded = {path: label.casefold() for path, label in self._labels.items()}
        self._narrow()

    def mark(self, path: str | None) -> None:
        """Highlight `path` whenever it is among the matches."""
        self.chosen = path
        self.matches.value = path if path in self._shown else None

    def answer(self) -> str:
        """The highlighted match, or else the best for what was typed, or else that as a new path."""
        typed = self.search.value.strip()
        return str(self.matches.value or (self._shown[0] if typed and self._shown else typed))

    def _narrow(self) -> None:
        typed, found = self.search.value.strip().casefold(), list(self._labels)
        for word in typed.split():
            found = [path for path in found if word in self._folded[path]]
        if typed:
            found.sort(key=lambda path: (not f"/{self._folded[path]}".endswith(f"/{typed}"), len(path)))
        self._shown = found[:SHOWN]
        # With no index to keep, new options leave nothing selected.
        self.matches.index = None
        self.matches.options = [(printable(self._labels[path]), path) for path in self._shown]
        self.mark(self.chosen)
        count = f"{SHOWN} of {len(found):,}" if len(found) > SHOWN else f"{len(found)} found"
        self._count.value = page(faint(count))
