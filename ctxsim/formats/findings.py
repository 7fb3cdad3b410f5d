"""The JSON of `check`."""

from collections.abc import Sequence
from typing import Literal

from ctxsim.analysis.checks import finding
from ctxsim.formats.document import Document, Model
from ctxsim.paths.native import outer


class Edit(Model):
    """Replace `old`, which starts at `line` and `column`, with `new`. Both count from 1, columns in characters."""

    line: int
    column: int
    old: str
    new: str


class Fix(Model):
    """A change to the finding's file that has been simulated, and works."""

    title: str
    edits: list[Edit]
    rename: str | None
    """The file's new path, once the edits are made."""

    @classmethod
    def of(cls, fix: finding.Fix) -> "Fix":
        edits = [Edit(line=edit.line, column=edit.column + 1, old=edit.old, new=edit.new) for edit in fix.edits]
        return cls(title=fix.title, edits=edits, rename=fix.rename and outer(fix.rename))


class Finding(Model):
    code: str
    severity: Literal["error", "warning", "note"]
    path: str
    """The file to edit. For an import, it is the importer."""
    line: int
    """From 1."""
    message: str
    """What happens, what it costs, and what to do."""
    tokens: int | None
    """What is lost or spent, where that can be counted."""
    fix: Fix | None
    also: list["Finding"]
    """The other findings with the same cause, which are not listed again."""

    @classmethod
    def of(cls, found: finding.Finding) -> "Finding":
        return cls(
            code=found.code,
            severity=found.severity,
            path=outer(found.path),
            line=found.line,
            message=found.message,
            tokens=found.tokens,
            fix=found.fix and Fix.of(found.fix),
            also=[cls.of(other) for other in found.also],
        )


class Findings(Document):
    findings: list[Finding]
    """The gravest first. After `--fix`, those that are left."""
    fixed: list[Finding]
    """Those that `--fix` has cured."""

    @classmethod
    def of(
        cls, client: str, counter: str, found: Sequence[finding.Finding], fixed: Sequence[finding.Finding]
    ) -> "Findings":
        left, cured = list(map(Finding.of, found)), list(map(Finding.of, fixed))
        return cls(client=client, counter=counter, findings=left, fixed=cured)
