"""The JSON of `check`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from typing_extensions import TypedDict  # pydantic cannot make a schema from that of Python 3.11

from ctxsim.paths.native import outer
from ctxsim.report.checks.finding import Finding, Fix

if TYPE_CHECKING:
    from ctxsim.report.checks.explanations import Explanation


class TextEditJson(TypedDict):
    """Replace `old`, which starts at `line` and `column`, with `new`. Both count from 1, columns in characters."""

    line: int
    column: int
    old: str
    new: str


class FixJson(TypedDict):
    """A change to the finding's file that has been simulated, and works."""

    title: str
    edits: list[TextEditJson]
    rename: str | None
    """The file's new path, once the edits are made."""


class FindingJson(TypedDict):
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
    fix: FixJson | None
    fix_note: str | None
    """What else the fix changes, or the harm for which there is none."""
    also: list["FindingJson"]
    """The other findings with the same cause, which are not listed again."""


class FindingsJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""
    findings: list[FindingJson]
    """The most severe first. After `--fix`, those that are left."""
    fixed: list[FindingJson]
    """Those that `--fix` has fixed."""


class ExampleFileJson(TypedDict):
    title: str
    text: str


class ExplanationJson(TypedDict):
    schema: Literal[1]
    client: str
    model: str
    counter: str
    code: str
    severity: Literal["error", "warning", "note"]
    """The highest that the code takes."""
    summary: str
    reason: str
    example: list[ExampleFileJson]
    cure: str


def explanation_json(client: str, model: str, counter: str, about: "Explanation") -> ExplanationJson:
    return {
        "schema": 1,
        "client": client,
        "model": model,
        "counter": counter,
        "code": about.code,
        "severity": about.severity,
        "summary": about.summary,
        "reason": about.reason,
        "example": [{"title": file.title, "text": "\n".join(file.lines)} for file in about.example],
        "cure": about.cure,
    }


def findings_json(
    client: str, model: str, counter: str, found: Sequence[Finding], fixed: Sequence[Finding]
) -> FindingsJson:
    return FindingsJson(
        schema=1,
        client=client,
        model=model,
        counter=counter,
        findings=list(map(_finding, found)),
        fixed=list(map(_finding, fixed)),
    )


def _finding(finding: Finding) -> FindingJson:
    return FindingJson(
        code=finding.code,
        severity=finding.severity,
        path=outer(finding.path),
        line=finding.line,
        message=finding.message,
        tokens=finding.tokens,
        fix=_fix(finding.fix) if finding.fix else None,
        fix_note=finding.fix_note,
        also=list(map(_finding, finding.also)),
    )


def _fix(fix: Fix) -> FixJson:
    edits = [TextEditJson(line=edit.line, column=edit.column + 1, old=edit.old, new=edit.new) for edit in fix.edits]
    return FixJson(title=fix.title, edits=edits, rename=fix.rename and outer(fix.rename))
