"""What a replay comes to, gathered as its steps go by."""

from collections import Counter
from dataclasses import dataclass, field

from ctxsim.engine.events import Compact, Edit, ToolCall, Write
from ctxsim.transcripts.steps import ChangedFile, Difference, Moment

Position = tuple[int, ...]
"""A step's number, and for one of a subagent, its number there too."""


@dataclass
class Findings:
    steps: int = 0
    calls: int = 0
    edits: int = 0
    compactions: int = 0
    loads: Counter[str] = field(default_factory=Counter)
    """How often each instruction file entered a context, a subagent's included."""
    differences: list[tuple[Position, Difference]] = field(default_factory=list)
    changed: list[ChangedFile] = field(default_factory=list)
    absent: dict[str, dict[str, list[Position]]] = field(default_factory=dict)
    """For an instruction file, the files that were edited without it, and when."""
    notes: dict[str, None] = field(default_factory=dict)

    def add(self, outermost: Moment) -> None:
        for position, moment in outermost.with_inner((self.steps,)):
            event = moment.step.event
            self.calls += isinstance(event, ToolCall)
            self.edits += isinstance(event, Write | Edit) and not moment.failed
            self.compactions += isinstance(event, Compact)
            self.loads.update(item.path for item in moment.entered if item.kind == "instructions" and item.path)
            self.differences += ((position, difference) for difference in moment.differences)
            self.changed += moment.changed
            self.notes |= dict.fromkeys(moment.step.notes)
            for rule in moment.absent:
                self.absent.setdefault(rule, {}).setdefault(event.subject if event else "", []).append(position)
        self.steps += 1
