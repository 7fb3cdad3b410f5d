"""The answer of `replay` in words: its summary, and a report on each step."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine import events
from ctxsim.engine.config import model_notes
from ctxsim.engine.config.model import with_id
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context, only_in
from ctxsim.engine.items import CONVERSATION_KINDS
from ctxsim.paths import native
from ctxsim.report import account, labels
from ctxsim.report.account import AccountReport
from ctxsim.report.labels import Heading
from ctxsim.report.reasons import clause
from ctxsim.report.rows import Row, rows
from ctxsim.report.timeline import changed_rows
from ctxsim.report.wording import Size, counted, listed, signed
from ctxsim.transcripts import records
from ctxsim.transcripts.player import Player
from ctxsim.transcripts.steps import LogDifference, ReplayedStep, StepNumber
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import EditWithoutRule

FILES_MAY_DIFFER = (
    "The files on disk may have changed since. What the transcript does not show is inferred from today's."
)
SUMMARY_IS_ABOVE = "The summary is at the top. `ctxsim replay --brief` prints nothing else."
_DIFFERENCES = {
    "only_in_log": "Claude Code loaded it, and the simulation does not.",
    "only_simulated": "The simulation loads it, and Claude Code did not.",
    "other_text": "Claude Code loaded another text of it.",
}
_MOST_EDITED_FILES = _MOST_BRIEF_RULES = 3


@dataclass(frozen=True)
class ReplayDifference:
    """An instruction file on which the simulation and a transcript disagree."""

    step: StepNumber
    """Where it first shows: the number of a step, followed by its number in each subagent."""
    kind: str
    """`only_in_log`, `only_simulated` or `other_text`. More may be added."""
    path: str
    message: str


class ReplayStepReport(NamedTuple):
    number: str
    depth: int
    """How many subagents it is in."""
    title: str
    can_clip_title: bool
    """The title is free text, such as a prompt, and not a path."""
    marks: str
    """What follows the title, such as ` (failed)`."""
    change: str
    total: Size
    calls: Sequence[str]
    """For parallel calls: the title of each."""
    rows: Sequence[Row]
    """The event's own text has no row, since `change` gives its size."""
    missing_rules: Sequence[str]
    differences: Sequence[str]


class ReplayTopic(NamedTuple):
    """A file, and what there is to say about it."""

    title: str
    lines: Sequence[str]


class ReplaySummary(NamedTuple):
    title: str
    heading: Heading
    counts: str
    account: AccountReport
    edits_title: str
    edits: Sequence[ReplayTopic]
    brief_edits_title: str
    brief_edits: Sequence[str]
    """The same for the first screen, in a few lines."""
    gaps: Sequence[str]
    """What the figures lack."""
    differences_title: str
    differences: Sequence[ReplayTopic]
    notes: Sequence[str]


def title(transcript: Transcript) -> str:
    started = account.logged_time(transcript.started)
    return f"Session {transcript.session}" + (f", {started}" if started else "")


def summary(player: Player) -> ReplaySummary:
    """Report on a replay that has reached its end."""
    transcript, totals, names = player.transcript, player.totals, PathNames.of(player.setup)
    heading, edits = Heading.of(player.setup), totals.edits_without_rule
    happened = counted(totals.calls, "tool call"), counted(totals.edits, "edit")
    without_rule = len({number for edit in edits for number in edit.steps})
    found = f"{counted(without_rule, 'edit')} without a rule, {counted(len(totals.differences), 'difference')}"
    by_rule = {rule: list(group) for rule, group in groupby(edits, lambda edit: edit.rule)}
    lacking = [*gaps(player), *_lost_subagents(Counter(player.skipped)), *account.missing_prices(player.books.account)]
    remarks = (*_changed_files(player), *skipped(player), *notes(player))
    return ReplaySummary(
        title(transcript),
        heading,
        f"{', '.join(happened)}, {counted(totals.compactions, 'compaction')}; {found}.",
        account.report(
            player.books.account, lambda path: names(player.relocate(path)), player.skipped[records.NO_SUBAGENT_LOG]
        ),
        "Edited while a rule for them was not in context",
        [_edits_topic(rule, group, names) for rule, group in by_rule.items()],
        "Rules that were not in context at an edit",
        list(_brief_edits(by_rule, names)),
        lacking,
        "Where the simulation and the transcript differ",
        [
            ReplayTopic(f"{names(difference.path)}, at step {_number(difference.step)}", [difference.message])
            for difference in differences(player)
        ],
        [note for note in remarks if note not in (heading.warning, *lacking)],
    )


def differences(player: Player) -> tuple[ReplayDifference, ...]:
    names = PathNames.of(player.setup)
    return tuple(
        ReplayDifference(number, difference.kind, difference.path, _explain(difference, names))
        for number, difference in player.totals.differences
    )


def notes(player: Player) -> list[str]:
    moved = f"It was recorded in {player.transcript.folder}, and is replayed in {native.outer(player.setup.cwd)}."
    disproved = set(_notes_on_a_smaller_window(player))
    return [
        *(note for note in player.totals.notes if note not in disproved),
        *account.notes(player.books.account),
        *([moved] if player.is_moved else []),
        FILES_MAY_DIFFER,
    ]


def _notes_on_a_smaller_window(player: Player) -> Iterator[str]:
    """Yield the remarks on a model's window that a larger request has made pointless."""
    for name, billed in player.books.ledger.most_billed.items():
        model = with_id(player.setup, name)
        if model.known_as and billed > model.window:
            yield from model_notes.notes(player.setup, model)


def gaps(player: Player) -> list[str]:
    """Say what a chart of the requests lacks. The sentences hold no path and no text of the transcript."""
    return [*_lost_lines(Counter(player.skipped)), *account.missing_usage(player.books.account)]


def arrivals(player: Player) -> list[list[str]]:
    """Return lines on what came with each request, if the ledger was asked to keep that."""
    names = PathNames.of(player.setup)
    kept = player.books.ledger.arrivals or ()
    return [account.arrival_lines(one, lambda path: names(player.relocate(path))) for one in kept]


def _lost_lines(rest: Counter[str]) -> Iterator[str]:
    """Each count that gets a sentence is taken out of `rest`."""
    if unreadable := rest.pop(records.UNREADABLE, 0):
        yield f"Skipped {counted(unreadable, 'line')} that could not be read."
    if oversize := rest.pop(records.OVERSIZE, 0):
        yield f"Skipped {counted(oversize, 'line')} of over {records.LONGEST_LINE // 2**20} MiB."


def _lost_subagents(rest: Counter[str]) -> Iterator[str]:
    if lost := rest.pop(records.NO_SUBAGENT_LOG, 0):
        yield f"Found no transcript for {counted(lost, 'subagent')}."


def skipped(player: Player) -> Iterator[str]:
    """Yield a sentence for each kind of thing in the transcript that was not replayed."""
    rest = Counter(player.skipped)
    yield from _lost_lines(rest)
    yield from _lost_subagents(rest)
    if tools := {label: rest.pop(label) for label in sorted(rest) if label.startswith(records.OTHER_TOOL)}:
        called = listed([label.removeprefix(records.OTHER_TOOL) for label in tools])
        yield f"Not simulated: {counted(sum(tools.values()), 'call')} of {called}."
    if rest:
        yield f"Skipped {counted(rest.total(), 'record')} of other kinds; `ctxsim replay --json` lists them."


def saved(path: str, left_out: Sequence[str], setup: Setup) -> str:
    if not left_out:
        return f"Saved {path}."
    files = ", ".join(map(PathNames.of(setup), left_out))
    return f"Saved {path}. It does not expect these files, which may not load from today's project: {files}."


def step_reports(
    steps: Iterable[ReplayedStep], setup: Setup, outer: StepNumber = (), first: int = 0, before: Context | None = None
) -> Iterator[ReplayStepReport]:
    """Report on each step as it comes. A subagent's steps follow the call that started it.

    To go on after earlier steps, give the number of the `first`, and the context `before` it.
    """
    names = PathNames.of(setup)
    for index, played in enumerate(steps, first):
        number, event, context = (*outer, index), played.step.event, played.step.context
        calls = played.outcomes if isinstance(event, events.Parallel) else ()
        marks = {"failed": played.failed and not calls, "inferred": played.inferred}
        yield ReplayStepReport(
            _number(number),
            len(outer),
            f"parallel, {len(calls)} calls" if calls else labels.event_title(event, names),
            isinstance(event, events.Prompt | events.Bash | events.Skill),
            "".join(f" ({mark})" for mark, applies in marks.items() if applies),
            "" if before is None or event is None else signed(context.tokens - before.tokens),
            Size(context.tokens, context.at_least),
            [("(failed) " if call.failed else "") + labels.event_title(call.event, names) for call in calls],
            mark_inferred(_rows(played, before, names), played),
            list(dict.fromkeys(_missing_rules(played, names))),
            [f"{names(difference.path)}: {_DIFFERENCES[difference.kind]}" for difference in played.differences],
        )
        yield from step_reports(played.subagent or (), setup, number)
        before = context


def _missing_rules(played: ReplayedStep, names: PathNames) -> Iterator[str]:
    for outcome in played.outcomes:
        which = f"{labels.event_title(outcome.event, names)}: " if outcome.absent and len(played.outcomes) > 1 else ""
        yield from (f"{which}made without {names(rule)}" for rule in outcome.absent)


def _rows(played: ReplayedStep, before: Context | None, names: PathNames) -> list[Row]:
    """Most steps use `entered`: old history is folded between two steps, which would look like a change."""
    event = played.step.event
    if not isinstance(event, events.Compact | events.Resume):
        own = {outcome.event.name for outcome in played.outcomes}
        others = (item for item in played.entered if item.kind not in CONVERSATION_KINDS or item.reason not in own)
        return rows(others, names)
    changed, added = changed_rows(played.step, before, names), only_in(played.step.context, before)
    kept = (item for item in played.entered if (item.lazy or item.kind == "skill") and item not in added)
    # The row for the dropped history is left out: it would count all that was folded as one item.
    dropped = (row for row in changed if row.fate == "dropped" and row.is_setup)
    return [*dropped, *rows(kept, names, "kept"), *(row for row in changed if row.fate != "dropped")]


def mark_inferred(found: list[Row], played: ReplayedStep) -> list[Row]:
    inferred = {(item.kind, item.path) for item in played.entered if played.is_inferred(item)}

    def is_inferred(row: Row) -> bool:
        return row.fate != "dropped" and any((part.kind, part.path) in inferred for part in row.parts or (row,))

    return [row._replace(label=f"{row.label} (inferred)") if is_inferred(row) else row for row in found]


def _brief_edits(by_rule: Mapping[str, Sequence[EditWithoutRule]], names: PathNames) -> Iterator[str]:
    counts = Counter({rule: sum(len(edit.steps) for edit in edits) for rule, edits in by_rule.items()})
    for rule, count in counts.most_common(_MOST_BRIEF_RULES):
        yield f"{names(rule)}: {counted(count, 'edit')} of {counted(len(by_rule[rule]), 'file')}"
    if len(counts) > _MOST_BRIEF_RULES:
        yield f"and {counted(len(counts) - _MOST_BRIEF_RULES, 'more rule')}"


def _edits_topic(rule: str, edits: Sequence[EditWithoutRule], names: PathNames) -> ReplayTopic:
    shown = edits[:_MOST_EDITED_FILES] if len(edits) > _MOST_EDITED_FILES + 1 else edits
    lines = [f"{names(edit.path)}, at {_step_list(edit.steps)}" for edit in shown]
    if more := len(edits) - len(shown):
        lines.append(f"and {more:,} more files, which the timeline marks")
    return ReplayTopic(names(rule), lines)


def _changed_files(player: Player) -> Iterator[str]:
    names = PathNames.of(player.setup)
    if files := [
        f"{names(file.path)} (missing)" if file.missing else names(file.path) for file in player.totals.changed
    ]:
        yield f"Changed on disk, so the transcript's text is used: {listed(files)}."


def _explain(difference: LogDifference, names: PathNames) -> str:
    sentences = [_DIFFERENCES[difference.kind]]
    if difference.decision:
        sentences.append(f"In the simulation, {clause(difference.decision, names)}.")
    if difference.modified_since:
        sentences.append("The file has been modified since.")
    return " ".join(sentences)


def _step_list(numbers: Sequence[StepNumber]) -> str:
    return f"{'step' if len(numbers) == 1 else 'steps'} {listed([_number(number) for number in numbers])}"


def _number(number: StepNumber) -> str:
    return ".".join(map(str, number))
