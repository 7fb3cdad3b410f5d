"""Why a file is in context, or why not."""

from dataclasses import replace

from ctxsim.analysis.why import absent, definitions, misses, present
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.engine.conversation.compaction import TIE


def answer(inquiry: Inquiry, path: str) -> Why:
    copies = inquiry.copies(path)
    why = present.answer(inquiry, path, copies) if copies else absent.answer(inquiry, path)
    doubt = () if why.certain else (f"This is not certain. {TIE}",)
    remarks = (*doubt, *misses.subagents(inquiry, path), *definitions.declared_in(inquiry, path), *why.remarks)
    return inquiry.quoted(replace(why, remarks=remarks))
