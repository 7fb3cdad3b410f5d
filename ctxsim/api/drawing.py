"""The way up to the widgets, which are imported only when something is to be seen."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

from ctxsim.errors import CtxsimError

if TYPE_CHECKING:
    from ctxsim.analysis.map.survey import Progress
    from ctxsim.widgets.views.view import View

Record = dict[str, Any]


class Drawn(ABC):
    """A value that draws itself in Jupyter."""

    @abstractmethod
    def records(self) -> list[Record]:
        """Plain rows with the same keys, as `pandas.DataFrame` takes them."""

    @classmethod
    def _from(cls, plain: object, **more: object) -> Self:
        """The value of a lower layer, as one of this subclass of its class."""
        drawn = object.__new__(cls)
        vars(drawn).update(vars(plain), **more)
        return drawn

    def _repr_html_(self) -> str:
        return str(self._view().html)

    def _repr_svg_(self) -> str | None:
        chart = self._view().chart
        return chart and str(chart)

    def _view(self) -> "View":
        from ctxsim.widgets.views import view_of

        return view_of(self)


def reporting(progress: "Progress | None", label: str) -> "AbstractContextManager[Progress]":
    """The caller's own callback, or else a bar."""
    from ctxsim.widgets.progress import bar

    return nullcontext(progress) if progress else bar(label)


def require_widgets() -> None:
    if find_spec("ipywidgets") is None:
        raise CtxsimError('This needs ipywidgets: run `pip install ".[notebook]"` in a clone of ctxsim.')
