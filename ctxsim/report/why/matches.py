"""The lines that hold a phrase."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ctxsim.analysis.why.facts import PhraseHit
from ctxsim.analysis.why.last_changes import LastChange
from ctxsim.engine.decisions import Place
from ctxsim.report.why.answer import Why, about_file, about_line
from ctxsim.report.why.causes import cause_clause
from ctxsim.report.why.lines import line_cause
from ctxsim.report.why.phrasing import Phrasing
from ctxsim.report.wording import clipped, counted

_NOT_CERTAIN = "This is not certain: equal modification times decide it."


@dataclass(frozen=True)
class Match:
    """One instruction line that holds a phrase."""

    text: str
    """The line. If the phrase runs over several lines, they are joined."""
    why: Why
    """Why the line reaches the model, or why not."""

    @property
    def path(self) -> str:
        return self.why.path

    @property
    def line(self) -> int | None:
        """None if the model has the text and no file does, as with a hook's output."""
        return self.why.line

    @property
    def loaded(self) -> bool:
        """Whether the line reaches the model."""
        return self.why.loaded


class MatchRow(NamedTuple):
    """One match, as `ctxsim why --text` shows it."""

    match: Match
    place: str
    status: str
    cause: str
    warning: str | None
    last_change: str | None


class SearchReport(NamedTuple):
    summary: str
    rows: tuple[MatchRow, ...]


def match_of(words: Phrasing, hit: PhraseHit) -> Match:
    return Match(hit.text, about_line(words, hit.line) if hit.line else about_file(words, hit.file))


def near_match(words: Phrasing, hit: PhraseHit) -> str:
    place = words.names.place(Place(hit.file.path, hit.line.line if hit.line else None))
    return f"{place} nearly does, and is {'' if hit.loaded else 'not '}in context: “{clipped(hit.text, 200)}”"


def search_report(
    words: Phrasing, phrase: str, found: Sequence[tuple[PhraseHit, LastChange]], near: Sequence[PhraseHit] = ()
) -> SearchReport:
    if not found:
        sentences = (f"No instruction line holds “{phrase}”.", *(near_match(words, hit) for hit in near))
        return SearchReport(" ".join(sentences), ())
    loaded = sum(hit.loaded for hit, _ in found)
    summary = f"{counted(len(found), 'line')} with “{phrase}”, {loaded or 'none'} in context."
    return SearchReport(summary, tuple(_row(words, hit, change) for hit, change in found))


def _row(words: Phrasing, hit: PhraseHit, change: LastChange) -> MatchRow:
    match = match_of(words, hit)
    cause = (hit.line and line_cause(words, hit.line)) or cause_clause(words, hit.file.path, hit.file.cause)
    return MatchRow(
        match,
        words.names.place(Place(match.path, match.line)),
        "in context" if match.loaded else "not in context",
        f"{cause}.",
        None if match.why.certain else _NOT_CERTAIN,
        _last_change(change),
    )


def _last_change(change: LastChange) -> str | None:
    commit = change.commit
    if commit is None:
        return "not committed" if change.state == "not_committed" else None
    date = f"{commit.date} or earlier" if commit.or_earlier else commit.date
    return f"{commit.id[:8]} {date}, {commit.author}: {commit.subject}"
