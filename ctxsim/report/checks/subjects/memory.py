"""The words for a memory index and its topic files."""

from ctxsim import paths
from ctxsim.analysis.checks.subjects.memory import (
    BrokenMemoryLink,
    CutIndex,
    NearlyFullIndex,
    PastEndDate,
    RelativeDate,
    StalePath,
    UnindexedMemory,
)
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, sized, tokens
from ctxsim.report.wording import counted

_SHORTEN = "Keep each entry to one short line, and move the details into topic files."


def _cut(fact: CutIndex, names: PathNames) -> Advice:
    lost = "the end of this line" if fact.lost_lines is None else f"{counted(fact.lost_lines, 'line')} from here on"
    limit = counted(fact.limit, fact.unit)
    return Advice(
        f"Only the first {limit} of a memory index load, which leaves out {lost} ({tokens(fact.tokens)}).", _SHORTEN
    )


def _nearly_full(fact: NearlyFullIndex, names: PathNames) -> Advice:
    limit = counted(fact.limit, fact.unit)
    return Advice(
        f"This index has {fact.size:,} of the {limit} that load, so new entries will soon be cut off.", _SHORTEN
    )


def _broken_link(fact: BrokenMemoryLink, names: PathNames) -> Advice:
    return Advice(
        f"{quoted(fact.written)} does not exist, so the model cannot follow this link.",
        "Correct the link, or remove the line.",
    )


def _unindexed(fact: UnindexedMemory, names: PathNames) -> Advice:
    return Advice(
        f"Nothing in {paths.name(fact.index_path)} leads to {sized(fact.file, names)}, "
        "so the model has no reason to read it.",
        "Give it a line in the index, or delete it.",
    )


def _relative_date(fact: RelativeDate, names: PathNames) -> Advice:
    return Advice(f"{quoted(fact.written)} counts from a day that a later conversation cannot know.", "Write the date.")


def _past_end_date(fact: PastEndDate, names: PathNames) -> Advice:
    return Advice(f"This was valid until {fact.day.isoformat()}, which has passed.", "Update it, or remove it.")


def _stale_path(fact: StalePath, names: PathNames) -> Advice:
    return Advice(
        f"{quoted(fact.written)} is not in the repository, so this memory may mislead the model.",
        "Correct it, or remove it.",
    )


SENTENCES: Sentences = {
    CutIndex: _cut,
    NearlyFullIndex: _nearly_full,
    BrokenMemoryLink: _broken_link,
    UnindexedMemory: _unindexed,
    RelativeDate: _relative_date,
    PastEndDate: _past_end_date,
    StalePath: _stale_path,
}
