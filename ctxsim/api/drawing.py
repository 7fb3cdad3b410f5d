"""How a result draws itself in Jupyter."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from ctxsim.errors import CtxsimError

if TYPE_CHECKING:
    from ctxsim.report.html.view import View

Record = dict[str, Any]


class Drawn(ABC):
    """A value that draws itself in Jupyter."""

    @abstractmethod
    def records(self) -> list[Record]:
        """Return plain rows with the same keys, as `pandas.DataFrame` takes them."""

    @abstractmethod
    def _view(self) -> "View":
        """Import a module of `report.html`, and return its view of this value."""

    def _repr_html_(self) -> str:
        return str(self._view().html)

    def _repr_svg_(self) -> str | None:
        chart = self._view().chart
        return chart and str(chart)


def require_widgets() -> None:
    from importlib.util import find_spec

    if find_spec("ipywidgets") is None:
        raise CtxsimError('This needs ipywidgets: run `pip install ".[notebook]"` in a clone of ctxsim.')
