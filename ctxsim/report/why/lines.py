"""What happens to one line of a file, in words."""

from collections.abc import Mapping
from typing import assert_never

from ctxsim.analysis.why.facts import LineFacts, LineLoss, OutsideHeldPart, PastIndexLimit, SimpleLoss
from ctxsim.analysis.why.notes import CutShort
from ctxsim.report.why.notes import REMOVED
from ctxsim.report.why.phrasing import Phrasing
from ctxsim.report.wording import counted
from ctxsim.text.markdown.document import Removal

_SIMPLE: Mapping[SimpleLoss, str] = {
    SimpleLoss.TEXT_UNKNOWN: "the text that the model holds of this file is not known",
    SimpleLoss.CHANGED: "it has changed since the file was loaded",
    SimpleLoss.BLANK: "it is blank, and is trimmed away",
    SimpleLoss.NOT_IN_LISTING: "the listing does not hold it",
    SimpleLoss.ONLY_NAME_LISTED: "the listing gives only the skill's name",
    SimpleLoss.DESCRIPTION_CUT: "the listing cuts a long description short",
}
_CARRIERS: Mapping[str, str] = {
    "read": "the model has read the file",
    "notice": "a notice of the file's change shows it",
}


def line_outcome(words: Phrasing, facts: LineFacts) -> str:
    """Return the verdict, without the name of the line in front."""
    cause = line_cause(words, facts)
    if cause is None:
        return "reaches the model" if facts.loaded else "does not reach the model, since its file does not"
    if not facts.loaded:
        return f"does not reach the model: {cause}"
    return f"reaches the model in part: {cause}" if facts.loss else f"reaches the model: {cause}"


def line_cause(words: Phrasing, facts: LineFacts) -> str | None:
    """Return a clause, or None if the line simply goes with its file."""
    if facts.carried_by:
        return _CARRIERS.get(facts.carried_by, f"it is in the {facts.carried_by.replace('_', ' ')}")
    return _loss(words, facts.loss) if facts.loss else None


def _loss(words: Phrasing, loss: LineLoss) -> str:
    match loss.cause:
        case SimpleLoss():
            return _SIMPLE[loss.cause]
        case Removal(kind, first, last):
            if loss.is_partial:
                return f"Claude Code removes {REMOVED[kind]} from it"
            span = f" (lines {first}-{last})" if last > first else ""
            return f"it is in {REMOVED[kind]}{span}, which Claude Code removes"
        case PastIndexLimit(by, last_kept):
            where = "" if loss.is_partial else f", and the cutoff falls after line {last_kept}"
            return f"only the first {words.index_limit(by)} of the index load{where}"
        case CutShort(item):
            return f"only the first {counted(item.lines, 'line')} of its text load"
        case OutsideHeldPart(holder):
            return f"it is not in the part of the file that the {holder.replace('_', ' ')} holds"
        case _:
            assert_never(loss.cause)
