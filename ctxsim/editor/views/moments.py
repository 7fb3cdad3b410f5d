"""The moment that a view shows: just after the read of a file, or a step of the timeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.api.session import Session
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folder import Folder
from ctxsim.editor.views.rows import Json, Painter
from ctxsim.engine.context import Step
from ctxsim.engine.events import Read


@dataclass(frozen=True)
class Moment:
    folder: Folder
    session: Session
    file: str | None = None
    step: int | None = None
    """How many of the timeline's events have been played."""
    in_memory: bool = False
    """Its files are a scenario's own, so there is none to open."""

    @staticmethod
    def of(folder: Folder, asked: Json) -> "Moment":
        if "timeline" in asked:
            # Scenarios need pydantic, which a view that only follows the editor need not wait for.
            from ctxsim.api import scenarios
            from ctxsim.editor.views.timelines import Timeline

            timeline = Timeline(**asked["timeline"])
            timeline = timeline.until(asked.get("step", len(timeline.moves)))
            session = scenarios.play(timeline.scenario(folder), timeline.project(folder))
            return Moment(folder, session, step=len(timeline.moves), in_memory=timeline.in_memory)
        start = folder.project.start()
        if path := path_of(asked.get("file", "")):
            return Moment(folder, start.apply(Read(folder.inward(path))), folder.inward(path))
        return Moment(folder, start)

    @cached_property
    def inquiry(self) -> Inquiry:
        return Inquiry.of(self.session._conversation)

    @property
    def steps(self) -> Sequence[Step]:
        return self.inquiry.steps

    @cached_property
    def painter(self) -> Painter:
        return self.painter_of(self.steps)

    def painter_of(self, steps: Sequence[Step]) -> Painter:
        return Painter(self.inquiry.names, self._link, steps)

    def _link(self, path: str) -> str | None:
        return self.folder.link(path) if not self.in_memory and self.inquiry.fs.is_file(path) else None
