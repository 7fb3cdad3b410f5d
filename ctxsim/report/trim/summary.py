"""The whole answer of `trim`: what the proposals save together, a row for each, and the notes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.analysis.trim.run import Saving, Savings
from ctxsim.report.edits import caution
from ctxsim.report.trim.proposal import TrimProposal, in_brief, strict_lines_warning
from ctxsim.report.wording import Size, counted, listed

EFFECTS = {"same": "same guidance", "scoped": "scoped", "on_demand": "on demand"}


class ProposalRow(NamedTuple):
    id: str
    saves: str
    effect: str
    place: str
    message: str
    brief: str
    """The message, less what the report's `shared` says."""


class TrimReport(NamedTuple):
    summary: str
    warning: str | None
    advice: str | None
    shared: list[str]
    """Explanations that stand for several rows."""
    rows: list[ProposalRow]
    notes: list[str]


def trim_report(
    savings: Savings, proposals: Sequence[TrimProposal], saves: int, client: str, counter: str
) -> TrimReport:
    """`saves` is that of all the proposals that fit together."""
    start, basis = Size.of(savings.before.conversation.latest.context), f"Claude Code {client}, tokens by {counter}"
    advice: str | None
    if proposals:
        can = f"{counted(len(savings.fitting), 'proposal')} can take"
        summary = f"{can} the start {_fall(start.tokens, saves)}, with no text lost ({basis})."
        advice = "`ctxsim trim --diff [ID...]` prints the patch, and `--apply ID...` writes it."
    else:
        summary = f"There is nothing to propose: the start stays at {start.phrase} ({basis})."
        advice = "To choose for yourself, `ctxsim show --sections` gives tokens by heading." if start.tokens else None
    shared, rest = in_brief(savings.found, savings.before.names)
    rows, warning = _rows(proposals, rest, savings.before.names), strict_lines_warning(savings.found)
    return TrimReport(summary, warning, advice, shared, rows, list(_other_notes(savings)))


def _rows(proposals: Sequence[TrimProposal], briefs: Mapping[str, str], names: PathNames) -> list[ProposalRow]:
    return [
        ProposalRow(
            each.id,
            counted(each.saves, "token") if each.saves else "size unknown",
            EFFECTS[each.effect],
            f"{names(each.path)}:{each.line}",
            each.message,
            briefs.get(each.id, each.message),
        )
        for each in proposals
    ]


def applied(chosen: Sequence[Saving], start: int, saves: int, files: Sequence[str]) -> list[str]:
    done = f"Applied {counted(len(chosen), 'proposal')}: the start falls {_fall(start, saves)}."
    return [done, f"Changed {listed(files, 10)}."]


def cautions(chosen: Sequence[Saving], names: PathNames) -> Iterator[str]:
    """Yield what someone who takes only the patch must still be told."""
    yield from filter(None, [strict_lines_warning(chosen)])
    yield from dict.fromkeys(caution(risk, names) for saving in chosen for risk in saving.risks)
    yield from _exclusion_note(chosen)


def notes(savings: Savings) -> Iterator[str]:
    yield from filter(None, [strict_lines_warning(savings.found)])
    yield from _other_notes(savings)


def _other_notes(savings: Savings) -> Iterator[str]:
    yield from _exclusion_note(savings.found)
    fitting = {saving.idea.id for saving in savings.fitting}
    if left_out := [saving.idea.id for saving in savings.found if saving.idea.id not in fitting]:
        yield f"The whole patch leaves out {listed(left_out)}: it does not fit with a larger proposal."
    if savings.untried:
        yield f"Apply these and run it again: {counted(savings.untried, 'smaller proposal')} may follow."
    if full := savings.full_listing:
        yield (
            f"The skill listing is full, and drops {counted(full.dropped, 'description')}. They take the place of "
            f"whatever you cut, so {counted(full.characters, 'character')} of descriptions must go before it shrinks."
        )


def _exclusion_note(chosen: Sequence[Saving]) -> Iterator[str]:
    if any(setting.key == "claudeMdExcludes" for saving in chosen for setting in saving.idea.plan.settings):
        yield "In this project, `claudeMdExcludes` also skips a rule of the same name in anyone's ~/.claude/rules."


def _fall(start: int, saves: int) -> str:
    percent = round(100 * saves / start) if saves else 0
    return f"from {start:,} to {start - saves:,} tokens" + (f" (-{percent}%)" if percent > 0 else "")
