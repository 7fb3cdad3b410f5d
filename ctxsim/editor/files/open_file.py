"""An open file that is part of the set-up."""

from dataclasses import dataclass
from functools import cached_property

from ctxsim.analysis.checks import run
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.scene import Instruction, Scene
from ctxsim.editor.addresses import Text
from ctxsim.editor.folder import Folder


@dataclass(frozen=True, eq=False)
class OpenFile:
    uri: str
    version: int | None
    real: str
    text: Text
    folder: Folder
    scene: Scene

    @property
    def instruction(self) -> Instruction | None:
        """None unless the client loads it, or holds it ready."""
        return next(iter(self.scene.wanted), None)

    @cached_property
    def findings(self) -> list[Finding]:
        """Without their fixes, which are tried only when one is asked for."""
        return run.findings(self.scene)
