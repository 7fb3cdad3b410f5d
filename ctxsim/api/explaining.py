"""Asking why a file, a line or a phrase is in context, or why not."""

from dataclasses import replace

from ctxsim.analysis.why import files, lines, phrases
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.report.why.answer import Why, about_file, about_line
from ctxsim.report.why.matches import Match, match_of
from ctxsim.report.why.phrasing import Phrasing

__all__ = ["Match", "Why", "explain", "find", "why"]


def why(conversation: Conversation, path: str, line: int | None = None) -> Why:
    """Explain a file, or one line of it. `path` is absolute, in the engine's form."""
    return explain(Evidence.of(conversation), path, line)


def explain(evidence: Evidence, path: str, line: int | None) -> Why:
    """Do as `why` does, for steps that may be a subagent's."""
    words, file = Phrasing(evidence), files.explain(evidence, path)
    if line is None or not evidence.fs.is_file(path):
        return replace(about_file(words, file), line=line)
    return about_line(words, lines.explain(evidence, file, line))


def find(conversation: Conversation, phrase: str) -> list[Match]:
    """Return every instruction line that holds `phrase`, with those in context first.

    Letter case is ignored, and any white space matches any other.
    """
    evidence = Evidence.of(conversation)
    words = Phrasing(evidence)
    return [match_of(words, hit) for hit in phrases.find(evidence, phrase)]
