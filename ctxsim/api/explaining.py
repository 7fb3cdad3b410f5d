"""Asking why a file, a line or a phrase is in context, or why not."""

from ctxsim.analysis.why import about, phrases
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.report.why.matches import Match

__all__ = ["Match", "Why", "find", "why"]


def why(conversation: Conversation, path: str, line: int | None = None) -> Why:
    """Explain a file, or one line of it. `path` is absolute, in the engine's form."""
    return about(Inquiry.of(conversation), path, line)


def find(conversation: Conversation, phrase: str) -> list[Match]:
    """Return every instruction line that holds `phrase`, with those in context first.

    Letter case is ignored, and any white space matches any other.
    """
    return [Match(hit.text, hit.why) for hit in phrases.find(Inquiry.of(conversation), phrase)]
