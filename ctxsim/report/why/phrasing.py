"""What an answer calls the paths, steps and decisions of one conversation."""

import os
from collections.abc import Iterable

from ctxsim.analysis.names import PathNames
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.engine.decisions import Decision
from ctxsim.engine.event_base import Event
from ctxsim.report.reasons import clause
from ctxsim.report.wording import clipped, listed


class Phrasing:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.names = evidence, PathNames.of(evidence.setup)

    @property
    def context(self) -> str:
        parent = self.evidence.parent
        return f"the context of the {parent.call.type} subagent" if parent else "context"

    def event(self, event: Event) -> str:
        """Return the event as a user would type it."""
        return clipped(str(event.with_paths(self.names)))

    def step(self, number: int) -> str:
        event = self.evidence.steps[number].event
        return "the start" if event is None else f"step {number} ({self.event(event)})"

    def folder(self, folder: str) -> str:
        return "the launch folder" if folder == self.evidence.setup.cwd else self.names(folder) + os.sep

    def files(self, files: Iterable[str]) -> str:
        return listed([self.names(path) for path in dict.fromkeys(files)])

    def clause(self, decision: Decision) -> str:
        return clause(decision, self.names)

    def as_for(self, decision: Decision) -> str:
        """Return a sentence for a decision about some other file."""
        return f"As for {self.names(decision.path)}, {self.clause(decision)}."

    def index_limit(self, by: str) -> str:
        limits = self.evidence.setup.client.memory_cutoff
        return f"{limits.lines} lines" if by == "lines" else f"{limits.units:,} characters"
