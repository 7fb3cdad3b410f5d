"""Why a file or a line is in context, or why not and what would load it."""

from ctxsim.analysis.why import files, lines
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.engine.conversation.conversation import Conversation

__all__ = ["Why", "about", "why"]


def why(conversation: Conversation, path: str, line: int | None = None) -> Why:
    return about(Inquiry.of(conversation), path, line)


def about(inquiry: Inquiry, path: str, line: int | None = None) -> Why:
    file = files.answer(inquiry, path)
    return file if line is None else lines.answer(inquiry, file, line)
