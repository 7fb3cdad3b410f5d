"""The earlier form of a `Viewpoint`, which only pages.py still takes."""

from types import SimpleNamespace

from ctxsim.api.editing.viewpoint import Viewpoint


class Moment:
    def __init__(self, viewpoint: Viewpoint) -> None:
        self.session, self.steps = viewpoint.session, viewpoint.session.steps
        self.inquiry = SimpleNamespace(names=viewpoint.names)
        self.folder = SimpleNamespace(inward=viewpoint.project.engine_path)
