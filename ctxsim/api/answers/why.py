"""The finished answers of `ctxsim why`, as rows and as JSON, and the text of the editor's preview."""

from collections.abc import Mapping
from typing import Any

from ctxsim.analysis.names import PathNames
from ctxsim.analysis.why import phrases
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import PhraseHit
from ctxsim.analysis.why.last_changes import LastChange, last_changes
from ctxsim.api.session import Session
from ctxsim.report import preview as preview_page
from ctxsim.report.labels import Heading
from ctxsim.report.why import matches
from ctxsim.report.why.answer import Why
from ctxsim.report.why.matches import SearchReport
from ctxsim.report.why.phrasing import Phrasing


def version_warning(session: Session) -> str | None:
    return Heading.of(session._conversation.state.setup).warning


def exists(session: Session, path: str) -> bool:
    """Return whether anything has this name in the session's files, even a broken link."""
    return session._conversation.state.fs.lstat(session._locate(path)) is not None


def why_document(session: Session, why: Why) -> Mapping[str, Any]:
    from ctxsim.formats import answers

    return answers.why_json(why, session._conversation.state.setup)


def search_report(session: Session, phrase: str, *, is_on_disk: bool) -> SearchReport:
    """Find the lines that hold a phrase. Only files on the disk have a history in git."""
    evidence = Evidence.of(session._conversation)
    found = _search(evidence, phrase, is_on_disk)
    return matches.search_report(Phrasing(evidence), phrase, found, () if found else phrases.near(evidence, phrase))


def search_document(session: Session, phrase: str, *, is_on_disk: bool) -> Mapping[str, Any]:
    from ctxsim.formats import answers

    evidence = Evidence.of(session._conversation)
    words = Phrasing(evidence)
    found = [(matches.match_of(words, hit), change) for hit, change in _search(evidence, phrase, is_on_disk)]
    near = [matches.match_of(words, hit) for hit in (() if found else phrases.near(evidence, phrase))]
    return answers.matches_json(phrase, found, evidence.setup, near)


def preview(session: Session) -> preview_page.TextPage:
    """Return the text of the context. At a subagent's step, it is the subagent's context."""
    latest, setup = session._conversation.latest, session._conversation.state.setup
    return preview_page.preview((latest.subagent[-1] if latest.subagent else latest).context, PathNames.of(setup))


def _search(evidence: Evidence, phrase: str, is_on_disk: bool) -> list[tuple[PhraseHit, LastChange]]:
    hits = phrases.find(evidence, phrase)
    return list(zip(hits, last_changes(evidence, hits) if is_on_disk else [LastChange()] * len(hits), strict=True))
