"""Controls that line up."""

from typing import Any

import ipywidgets

from ctxsim.api.project import Project

_LABEL = {"description_width": "96px"}
SHARED = "1 1 220px"
"""Controls share a row for as long as each gets this width."""


def control(kind: Any, description: str, width: str = "auto", **traits: Any) -> Any:
    """Return a control with a label. It shares the width of its row, unless it has its own `width`."""
    layout = {"width": width, "flex": SHARED if width == "auto" else "0 1 auto", "min_width": "0"}
    return kind(description=description, style=_LABEL, layout=layout, **traits)


def client_picker(project: Project) -> Any:
    return control(ipywidgets.Dropdown, "Claude Code", "220px", options=project.CLIENTS)


class ModelPicker:
    """`box.value` is the name that is chosen, or "" for the project's own model."""

    def __init__(self, project: Project) -> None:
        self._options = [(f"as configured: {project.model}", ""), *((name, name) for name in project.MODELS)]
        self.box = control(ipywidgets.Dropdown, "Model", "340px", options=self._options)

    def mark(self, name: str | None) -> None:
        if name and (name, name) not in self._options:
            self._options.append((name, name))
            self.box.options = tuple(self._options)
        self.box.value = name or ""


def row(*widgets: Any) -> Any:
    return ipywidgets.HBox(widgets, layout={"flex_flow": "row wrap"})
