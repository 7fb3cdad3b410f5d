"""Controls that line up."""

from typing import Any

import ipywidgets

_LABEL = {"description_width": "96px"}


def control(kind: Any, description: str, width: str = "auto", **traits: Any) -> Any:
    """Return a control with a label. It shares the width of its row, unless it has its own `width`."""
    layout = {"width": width, "flex": "1 1 0" if width == "auto" else "none", "min_width": "0"}
    return kind(description=description, style=_LABEL, layout=layout, **traits)


def row(*widgets: Any) -> Any:
    return ipywidgets.HBox(widgets)
