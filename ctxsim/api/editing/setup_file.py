"""An open file that is part of the set-up: its findings, their fixes, and its lenses."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.api import checking
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.report.checks.finding import Finding
from ctxsim.report.editor import hints
from ctxsim.text.yaml import frontmatter


class TextSpan(NamedTuple):
    """Offsets into a file's text: the first, and just past the last."""

    start: int
    end: int


class QuickFix(NamedTuple):
    finding: Finding
    title: str
    edits: Sequence[tuple[TextSpan, str]]
    rename: str | None
    """The file's new path, once the edits are made."""


class Lens(NamedTuple):
    """A line of text that the editor shows above the line at `offset`."""

    offset: int
    title: str
    lists_matches: bool = False


class SetupFile:
    """It describes the project at one time, and is made again after each change."""

    def __init__(self, project: EditedProject, checked: CheckedLaunch, path: str, text: str) -> None:
        self.project, self.checked, self.path, self.text = project, checked, path, text
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", text)), len(text) + 1]

    @staticmethod
    def of(project: EditedProject, path: str, earlier: "SetupFile | None" = None) -> "SetupFile | None":
        """Return None for an ordinary file, and `earlier` if nothing has changed since it was made."""
        checked = project.checked_launch(path)
        if earlier and earlier.checked is checked:
            return earlier
        if checked is None or checked.only is None or (text := checked.fs.text(checked.only)) is None:
            return None
        return SetupFile(project, checked, checked.only, text)

    @property
    def instruction(self) -> CheckedFile | None:
        """None unless Claude Code loads it, at the start or on a trigger."""
        return next(iter(self.checked.wanted), None)

    @cached_property
    def findings(self) -> list[Finding]:
        """The findings without their fixes, which are tried only when one is asked for."""
        return checking.findings_in(self.checked)

    def span_of(self, finding: Finding) -> TextSpan:
        if finding.columns:
            return self.columns(finding.line, *finding.columns)
        return self.lines(finding.line, finding.line)

    def quick_fixes(self, findings: Sequence[Finding]) -> list[QuickFix]:
        """Return the fixes that work for these of its findings."""
        found = []
        for finding in checking.with_fixes(self.checked, findings, self.findings):
            if fix := finding.fix:
                edits = [
                    (self.columns(edit.line, edit.column, edit.column + len(edit.old)), edit.new) for edit in fix.edits
                ]
                title = f"{fix.title}. {finding.fix_note}" if finding.fix_note else fix.title
                found.append(QuickFix(finding, title, edits, fix.rename))
        return found

    def lenses(self) -> list[Lens]:
        """Return its cost, for the first line, and the number of matching files, for the line of `paths`."""
        instruction = self.instruction
        if instruction is None:
            return []
        lenses = [Lens(0, hints.cost_lens(self.checked, instruction))]
        if instruction.patterns:
            line = frontmatter.parse(instruction.source.raw, self.checked.client.yaml).lines.get("paths", 1)
            count = len(self._matching_paths())
            lenses.append(Lens(self.offset(line), hints.matches_lens(count), lists_matches=count > 0))
        return lenses

    def matching_files(self) -> dict[str, str]:
        """Return the path of each file that its patterns match, by label."""
        return {self.checked.names(path): path for path in self._matching_paths()}

    def offset(self, line: int, column: int = 0) -> int:
        """Lines count from 1 and end at LF, as in the engine."""
        return min(self._line_starts[min(line, len(self._line_starts) - 1) - 1] + column, len(self.text))

    def columns(self, line: int, first: int, last: int) -> TextSpan:
        return TextSpan(self.offset(line, first), self.offset(line, last))

    def lines(self, first: int, last: int) -> TextSpan:
        """Return the span of whole lines, without the last line end."""
        start, following = self.offset(last), self._line_starts[min(last, len(self._line_starts) - 1)]
        return TextSpan(self.offset(first), start + len(self.text[start:following].rstrip("\r\n")))

    def _matching_paths(self) -> list[str]:
        rule = self.instruction
        return self.project.matching(rule.patterns, rule.base) if rule and rule.patterns and rule.base else []
