"""The finished answer of `ctxsim replay --learn`."""

from collections.abc import Mapping
from typing import Any

from ctxsim.api import replaying
from ctxsim.api.learning import measurements
from ctxsim.api.project import Project
from ctxsim.report.learning import LearningReport
from ctxsim.transcripts.logs import Progress


class LearnAnswer:
    """Making one measures the sizes, and stores them."""

    def __init__(self, project: Project, name: str | None, progress: Progress | None, *, follow_folder: bool) -> None:
        """With `follow_folder`, a transcript of another project on this machine is measured for that project."""
        inputs, transcript = replaying.find_with_project(project._inputs, name, follow_folder=follow_folder)
        self._found = measurements.measure(inputs, transcript, progress)
        self._changed = self._found.apply()

    def report(self) -> LearningReport:
        return measurements.report(self._found, self._changed)

    def document(self) -> Mapping[str, Any]:
        return measurements.document(self._found, self._changed)
