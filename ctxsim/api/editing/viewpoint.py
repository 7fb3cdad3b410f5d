"""The point of a conversation that the views show: just after the read of a file, or a step of the timeline."""

from dataclasses import dataclass
from functools import cached_property

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.session import Session
from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import Read
from ctxsim.report.timeline import TimelineReport, timeline


@dataclass(frozen=True)
class Viewpoint:
    project: EditedProject
    session: Session
    file: str | None = None
    step: int | None = None
    """How many of the timeline's events have been played."""
    in_memory: bool = False
    """Its files are a scenario's own, so there is none to open."""

    @staticmethod
    def after_read(project: EditedProject, file: str | None) -> "Viewpoint":
        """Without a file, it is the start."""
        start = project.current.start()
        if file is None:
            return Viewpoint(project, start)
        path = project.engine_path(file)
        return Viewpoint(project, start.apply(Read(path)), path)

    @property
    def conversation(self) -> Conversation:
        return self.session._conversation

    @property
    def event_step(self) -> Step:
        """The step of the last event, or the start. Only an automatic compaction can come after it."""
        return next(step for step in reversed(list(self.conversation.history)) if not step.automatic)

    @cached_property
    def names(self) -> PathNames:
        return PathNames.of(self.conversation.state.setup)

    @cached_property
    def report(self) -> TimelineReport:
        return timeline(self.conversation)

    def file_to_open(self, path: str) -> str | None:
        """Return the editor's path for one of the engine's, or None if there is no such file to open."""
        is_file = not self.in_memory and paths.is_absolute(path) and self.conversation.state.fs.is_file(path)
        return self.project.editor_path(path) if is_file else None
