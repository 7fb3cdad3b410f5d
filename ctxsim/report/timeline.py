"""A conversation, step by step: what each step adds, keeps, drops and skips, and what still waits at the end."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.engine.config import measured
from ctxsim.engine.context import Context, Step, changes_between
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Category, Decision, Reason
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import FILE_KINDS, Item
from ctxsim.engine.skills import skill_triggers
from ctxsim.fs.interface import FileSystem
from ctxsim.report import labels
from ctxsim.report.labels import Heading
from ctxsim.report.reasons import clause
from ctxsim.report.rows import Row, Skipped, joined, rows, skipped
from ctxsim.report.wording import Size, counted, signed

_NAMED_WHEN_DROPPED = (*FILE_KINDS, "skill", "skill_listing")
_ALWAYS_SURPRISING = (Reason.DENIED, Reason.OVER_CAP)
_SURPRISING_IF_PRESENT = (
    Reason.EXCLUDED,
    Reason.OUTSIDE_IMPORT,
    Reason.TOO_MANY_HOPS,
    Reason.TOO_LARGE,
    Reason.REFUSED_EXTENSION,
    Reason.LINK_LEAVES_FOLDER,
    Reason.NUL_IN_IMPORT,
    Reason.UNREADABLE,
    Reason.SEEN_BY_MODEL,
    Reason.BLOCKED_BY_CLAUDE_MD,
    Reason.NOT_SUPPORTED,
    Reason.SHADOWED,
)
"""These surprise where the file exists, and is not in context by another way."""
_SHOWN_ELSEWHERE = (Reason.WAITING, Reason.ASLEEP, Reason.SQUEEZED_OUT, Reason.DROPPED)


class StepReport(NamedTuple):
    number: int
    title: str
    event: Event | None
    rows: Sequence[Row]
    """The dropped, then the kept, then the added."""
    failures: Sequence[Skipped]
    """Why the event itself failed, or loaded nothing."""
    skipped: Sequence[Skipped]
    """Each is in the first step that skips it."""
    subagent: Sequence["StepReport"]
    change: str
    """In tokens, with its sign. Empty for a start."""
    total: Size
    context: Context
    notes: Sequence[str]
    overflow: str
    """A sentence, at the step where the context passes the window."""
    automatic: bool = False
    """It is a compaction that Claude Code began by itself."""

    @property
    def total_label(self) -> str:
        if self.event is not None:
            return f"{self.change} tokens; now"
        files = len(self.context.instructions)
        rest = " and the rest" if len(self.context) > files else ""
        return (counted(files, "instruction file") if files else "no instruction files") + rest


class TimelineReport(NamedTuple):
    heading: Heading
    steps: Sequence[StepReport]
    waiting_rules: Sequence[Skipped]
    waiting_skills: Sequence[Skipped]
    notes: Sequence[str]
    """Those of all steps, each once."""

    @property
    def summary(self) -> str:
        """The answer in a few words."""
        start, events = f"The context starts with {self.steps[0].total.phrase}", len(self.steps) - 1
        return f"{start}. After {counted(events, 'step')}: {self.steps[-1].total}." if events else f"{start}."


def timeline(conversation: Conversation, steps: Sequence[Step] | None = None) -> TimelineReport:
    """Report on a conversation, or only on some `steps` of it, such as a subagent's."""
    state, names = conversation.state, PathNames.of(conversation.state.setup)
    reports = _StepReporter(names, state.fs).reports(steps or list(conversation.history))
    skills = (
        skipped(skill_triggers.waits(skill), names)._replace(label=skill.name)
        for skill in skill_triggers.waiting(state)
    )
    return TimelineReport(
        Heading.of(state.setup),
        reports,
        [] if steps else [skipped(rule, names) for rule in conversation.waiting()],
        [] if steps else list(skills),
        list(dict.fromkeys(note for step in with_subagents(reports) for note in step.notes)),
    )


def with_subagents(steps: Sequence[StepReport]) -> Iterator[StepReport]:
    for step in steps:
        yield step
        yield from with_subagents(step.subagent)


def skipped_line(step: StepReport) -> str:
    """Return one line for all that a step skips and that a user would have expected."""
    surprises = [one for one in step.skipped if one.is_surprise]
    if len(surprises) < 2:
        return "".join(map(str, surprises))
    return f"{counted(len(surprises), 'file')} skipped, such as {surprises[0].label}; --all says why"


def waiting_line(noun: str, waiting: Sequence[Skipped]) -> str:
    """Return one line for all the rules, or all the skills, that wait for a file."""
    if len(waiting) == 1:
        return f"The {noun} {waiting[0].label} waits for {waiting[0].patterns}."
    tokens = sum(one.size.tokens for one in waiting if one.size)
    size = f" ({counted(tokens, 'token')})" if tokens else ""
    return f"{counted(len(waiting), noun)} wait for a file{size}; --all lists them."


def changed_rows(step: Step, before: Context | None, names: PathNames) -> list[Row]:
    """Return what a step drops, keeps through a compaction, and adds."""
    dropped, added = changes_between(before, step.context)
    restored = (decision for decision in step.decisions if decision.reason is Reason.COMPACT)
    kept: list[Item] = []
    if now := set(map(id, restored)):
        survivors = (item for item in step.context if id(item.decision) in now and (item.lazy or item.kind == "skill"))
        kept = [item for item in survivors if item not in added]
    return [*_dropped_rows(step, dropped, names), *rows(kept, names, "kept"), *rows(added, names)]


def _dropped_rows(step: Step, dropped: Sequence[Item], names: PathNames) -> Iterator[Row]:
    if not dropped:
        return
    causes = {
        decision.path: decision
        for decision in step.decisions
        if not decision.loaded and decision.reason.category is not Category.WAITING
    }
    present = {item.path for item in step.context if item.kind in (*FILE_KINDS, "skill")}
    for one in rows((item for item in dropped if item.kind in _NAMED_WHEN_DROPPED), names, "dropped"):
        if one.kind == "skill_listing":
            yield one._replace(why="the history is dropped")
        elif one.path in present:
            yield one._replace(why="another text of it takes its place")
        elif one.path in causes:
            why = clause(causes[one.path], names)
            yield one._replace(why=why, remark=why)
        else:
            yield one._replace(why="the history is dropped")
    if history := [item for item in dropped if item.kind not in _NAMED_WHEN_DROPPED]:
        parts = [one._replace(why="the history is dropped") for one in rows(history, names, "dropped")]
        whole = joined(parts, counted(len(history), "other item"), "the history is dropped")
        yield whole._replace(kind="tool_result", series=labels.Series.CONVERSATION, scope=None, lines=0, reason="")


class _StepReporter:
    def __init__(self, names: PathNames, fs: FileSystem) -> None:
        self._names, self._fs = names, fs
        self._reported: set[tuple[str, Reason, object]] = set()

    def reports(self, steps: Sequence[Step]) -> list[StepReport]:
        befores = (None, *(step.context for step in steps))
        return [self._report(number, step, befores[number]) for number, step in enumerate(steps)]

    def _report(self, number: int, step: Step, before: Context | None) -> StepReport:
        context, subagent = step.context, self.reports(step.subagent or ())
        changed = changed_rows(step, before, self._names)
        explained = {one.path for one in changed if one.fate == "dropped"}
        others = [decision for decision in step.decisions if not decision.loaded and decision.path not in explained]
        return StepReport(
            number,
            labels.event_title(step.event, self._names),
            step.event,
            changed,
            [skipped(decision, self._names) for decision in others if _is_about_event(decision, step)],
            list(self._skipped([decision for decision in others if not _is_about_event(decision, step)], context)),
            subagent,
            "" if before is None else signed(context.tokens - before.tokens),
            Size(context.tokens, context.at_least),
            context,
            _notes(step, changed),
            _overflow(context, before),
            step.automatic,
        )

    def _skipped(self, decisions: Sequence[Decision], context: Context) -> Iterator[Skipped]:
        for decision in decisions:
            key = (decision.path, decision.reason, decision.details if decision.reason is Reason.MALFORMED else None)
            if decision.reason not in _SHOWN_ELSEWHERE and key not in self._reported:
                self._reported.add(key)
                yield skipped(decision, self._names, is_surprise=self._is_surprise(decision, context))

    def _is_surprise(self, decision: Decision, context: Context) -> bool:
        if decision.reason not in _SURPRISING_IF_PRESENT:
            return decision.reason in _ALWAYS_SURPRISING or decision.reason.category is Category.BAD_CONFIGURATION
        real = self._fs.real(decision.path)
        return real is not None and real not in map(self._fs.real, filter(paths.is_absolute, context.paths))


def _notes(step: Step, changed: Sequence[Row]) -> Sequence[str]:
    has_unknown_summary = any(one.kind == "summary" and one.size.at_least for one in changed)
    return tuple(dict.fromkeys((*step.notes, measured.UNKNOWN))) if has_unknown_summary else step.notes


def _is_about_event(decision: Decision, step: Step) -> bool:
    is_refusal = decision.reason is Reason.DENIED and step.event is not None and decision.path == step.event.subject
    return is_refusal or decision.reason.category is Category.CALL


def _overflow(context: Context, before: Context | None) -> str:
    budget = context.budget
    if budget.share <= 1 or (before is not None and before.budget.share > 1):
        return ""
    return f"Here the total, {budget.total:,}, passes the window of {budget.window:,}."
