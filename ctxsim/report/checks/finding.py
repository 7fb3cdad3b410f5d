"""A finding and its fix, as the API and every front end get them: a mistake with its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

from ctxsim.analysis.checks.codes import CODES, Severity
from ctxsim.analysis.checks.mistake import Goal, Mistake, TextEdit
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences
from ctxsim.report.wording import counted

__all__ = ["Finding", "Fix", "Proposal", "TextEdit", "finding_of", "sentences_for"]


class Fix(NamedTuple):
    """A change to a finding's file."""

    title: str
    edits: tuple[TextEdit, ...] = ()
    rename: str | None = None
    """The file's new path, once the edits are made."""


class Proposal(NamedTuple):
    """A fix that may work, and what must be true of the files after it."""

    fix: Fix
    works: Goal


@dataclass(frozen=True)
class Finding:
    """One mistake in a set-up. Lines count from 1 and end at LF. Columns count characters from 0, with any BOM."""

    code: str
    path: str
    line: int
    problem: str
    """What happens, and what it costs."""
    remedy: str
    """What to do."""
    columns: tuple[int, int] | None = None
    """The first column, and the one after the last."""
    tokens: int | None = None
    """What is lost or spent."""
    fix: Fix | None = None
    """It has been simulated: it works, and does no harm."""
    also: tuple["Finding", ...] = ()
    """The other findings with the same cause, which are not listed again."""
    lowered: Severity | None = field(default=None, repr=False)
    """Its severity, if weak evidence or a small loss makes it less severe than its code usually is."""
    subject: str = field(default="", repr=False)
    """It tells the finding from others of its code in its file, wherever its line moves."""
    cause: str | None = field(default=None, repr=False)
    """Findings with the same code and cause are shown as one."""
    proposals: tuple[Proposal, ...] = field(default=(), repr=False, compare=False)
    fix_note: str | None = field(default=None, repr=False, kw_only=True)
    """What else the fix changes, or the harm for which there is none."""
    _mistake: Mistake = field(kw_only=True, repr=False, compare=False)

    @property
    def severity(self) -> Severity:
        return self.lowered or CODES[self.code].severity

    @property
    def message(self) -> str:
        """The problem and the remedy, as one text."""
        others = f" The same goes for {counted(len(self.also), 'more place')}." if self.also else ""
        return f"{self.problem} {self.remedy}{others}"

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when the finding's line moves."""
        return self.code, self.path, self.subject

    def each(self) -> Iterator["Finding"]:
        """Yield this finding, and then those in `also`."""
        yield self
        yield from self.also


def finding_of(mistake: Mistake, names: PathNames, also: Sequence[Mistake] = ()) -> Finding:
    """Put a mistake into words."""
    evidence_type = type(mistake.evidence)
    advice: Advice = sentences_for(evidence_type)[evidence_type](mistake.evidence, names)
    proposals = {
        attempt: Proposal(Fix(advice.fix_titles[number], attempt.edits, attempt.rename), attempt.works)
        for number, attempt in enumerate(mistake.attempts)
    }
    return Finding(
        code=mistake.code,
        path=mistake.path,
        line=mistake.line,
        problem=advice.problem,
        remedy=advice.remedy,
        columns=mistake.columns,
        tokens=mistake.tokens,
        fix=proposals[mistake.fix].fix if mistake.fix else None,
        also=tuple(finding_of(other, names) for other in also),
        lowered=mistake.lowered,
        subject=mistake.subject,
        cause=mistake.cause,
        proposals=tuple(proposals.values()),
        fix_note=_fix_note(mistake, names),
        _mistake=mistake,
    )


def _fix_note(mistake: Mistake, names: PathNames) -> str | None:
    if not (mistake.risks or mistake.narrowing):
        return None
    from ctxsim.report import edits

    return edits.narrowing_note(mistake.narrowing, names) if mistake.narrowing else edits.no_fix(mistake.risks, names)


def sentences_for(evidence_type: type) -> Sentences:
    """Return the table of the module here that has the same name as the module which defines the evidence."""
    subject = evidence_type.__module__.rpartition(".")[2]
    table: Sentences = import_module(f"ctxsim.report.checks.subjects.{subject}").SENTENCES
    return table
