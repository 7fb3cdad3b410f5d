"""How each value of the API is drawn. Nothing here needs ipywidgets."""

from collections.abc import Callable, Mapping
from typing import Any

from ctxsim.api.context import Context
from ctxsim.api.drawing import Drawn
from ctxsim.api.session import Session
from ctxsim.report.html import context, timeline
from ctxsim.report.html.view import View

_VIEWS: Mapping[type[Drawn], Callable[[Any], View]] = {
    Context: lambda value: context.view(value, value._steps(), value._conversation.state.setup),
    Session: lambda value: timeline.view(value._conversation),
}


def view_of(value: Drawn) -> View:
    return next(draw(value) for kind, draw in _VIEWS.items() if isinstance(value, kind))
