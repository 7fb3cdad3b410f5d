"""An open file that is part of the set-up."""

from dataclasses import dataclass
from functools import cached_property

from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.api import checking
from ctxsim.editor.addresses import Text
from ctxsim.editor.folder import Folder
from ctxsim.report.checks.finding import Finding


@dataclass(frozen=True, eq=False)
class OpenFile:
    uri: str
    version: int | None
    real: str
    text: Text
    folder: Folder
    scene: CheckedLaunch

    @property
    def instruction(self) -> CheckedFile | None:
        """None unless the client loads it, or holds it ready."""
        return next(iter(self.scene.wanted), None)

    @cached_property
    def findings(self) -> list[Finding]:
        """Without their fixes, which are tried only when one is asked for."""
        return checking.findings_in(self.scene)
