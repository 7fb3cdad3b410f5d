"""The terminal view of `show` and `run`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.cli import budget_view
from ctxsim.cli.output import Line, paragraph
from ctxsim.cli.rows import Table
from ctxsim.engine.context import Context, Step, only_in
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Compact
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_triggers
from ctxsim.report.reasons import clause

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost

_ALWAYS_SAID = (
    Reason.CALL_FAILED,
    Reason.NO_TRIGGER,
    Reason.DENIED,
    Reason.INVALID,
    Reason.MALFORMED,
    Reason.NOT_INSTALLED,
    Reason.FORKED,
    Reason.OVER_CAP,
)
_SURPRISES = (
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
"""Said without `--all` too, where the file exists and is not in context by another way."""
_NAMED_WHEN_LOST = ("instructions", "attachment", "skill", "skill_listing")


@dataclass
class View:
    conversation: Conversation
    everything: bool = False
    splits: bool = False
    """Whether each step divides the window."""
    cost: "Cost | None" = None
    said: set[tuple[str, Reason, str]] = field(default_factory=set)

    @cached_property
    def names(self) -> PathNames:
        return PathNames.of(self.conversation.state.setup)

    def lines(self, subagent: Sequence[Step] | None = None) -> Iterator[Line]:
        setup, steps = self.conversation.state.setup, subagent or list(self.conversation.history)
        launch = setup.launch
        yield from paragraph(f"Claude Code {launch.client.version} in {self.names.from_home(setup.cwd)}", "bold")
        scope = ", project only" if launch.project_only else ""
        yield from paragraph(f"{launch.mode} mode{scope}; tokens by {launch.counter.name}", "dim")
        every = list(_with_inner(steps))
        table = Table(self.names, max((row.tokens for step in every for row, _ in self._rows(step.context)), default=0))
        yield from self._steps(steps, table, "At the subagent's start" if subagent else "At the start")
        if not subagent:
            yield from self._waiting(table)
        if self.cost:
            yield from budget_view.priced(self.cost, table)
        notes = dict.fromkeys(note for step in every for note in step.notes)
        if notes:
            yield []
        for note in notes:
            yield from paragraph(note, "yellow" if note == launch.remark else "dim")

    def _steps(self, steps: Sequence[Step], table: Table, title: str) -> Iterator[Line]:
        before = None
        for step in steps:
            yield []
            if step.event is None:
                yield from table.heading(title)
            else:
                event = step.event.with_paths(self.names)
                yield from paragraph(f"{event.name} {event.subject}".rstrip(), "bold", table.indent)
            if step.subagent:
                yield from list(self._steps(step.subagent, replace(table, indent=table.indent + 4), "At its start"))[1:]
                yield []
            yield from self._changes(step, before, table)
            yield from self._totals(step.context, before, table)
            before = step.context

    def _changes(self, step: Step, before: Context | None, table: Table) -> Iterator[Line]:
        lost = only_in(before, step.context) if before else ()
        present = {item.path for item in step.context if item.kind in _NAMED_WHEN_LOST[:3]}
        for item, _ in self._rows(item for item in lost if item.kind in _NAMED_WHEN_LOST):
            yield from table.item(item, "-")
            if item.kind != "skill_listing" and item.path not in present:
                yield from self._reason(item, step, table, loaded=False)
        if history := [item for item in lost if item.kind not in _NAMED_WHEN_LOST]:
            tokens = sum(item.tokens for item in history)
            yield from table.total(f"and {_count(len(history), 'other item')} dropped", f"-{tokens:,}", "dim")
        added = only_in(step.context, before)
        for item in step.context if isinstance(step.event, Compact) else ():
            if item.reason == Reason.COMPACT and (item.lazy or item.kind == "skill") and item not in added:
                yield from table.item(item, "=")
        for item, parts in self._rows(added):
            yield from table.item(item, "+" if before else " ")
            if item.reason == Reason.PATH_GLOB_MATCH or (item.cut and item.kind in ("instructions", "agent_memory")):
                yield from self._reason(item, step, table, loaded=True)
            yield from _inside(parts, table)
        yield from self._passed_over(step, table, shown={item.path for item in lost if item.kind in _NAMED_WHEN_LOST})

    def _rows(self, items: Iterable[Item]) -> Iterable[tuple[Item, Sequence[Item]]]:
        return ((item, [item]) for item in items) if self.everything else folded(items)

    def _reason(self, item: Item, step: Step, table: Table, *, loaded: bool) -> Iterator[Line]:
        made = (one for one in reversed(step.decisions) if one.path == item.path and one.loaded == loaded)
        decision = next(made, None)
        if decision is None:
            return
        if decision.matched:
            remark = f"matches {decision.matched.written}"
        elif loaded and decision.chain:
            by = f" by {decision.detail}" if item.kind == "instructions" else ""
            remark = f"over the limit{by}: cut at line {decision.chain[-1].line}"
        else:
            remark = clause(decision, self.names)
        yield from paragraph(remark, "dim", table.indent + 4)

    def _passed_over(self, step: Step, table: Table, shown: set[str | None]) -> Iterator[Line]:
        present = set(step.context.paths)
        for decision in step.decisions:
            key = (decision.path, decision.reason, decision.detail if decision.reason is Reason.MALFORMED else "")
            is_repeat = key in self.said and decision.reason not in (Reason.CALL_FAILED, Reason.NO_TRIGGER)
            if decision.loaded or decision.path in shown or is_repeat or not self._is_worth_saying(decision, present):
                continue
            self.said.add(key)
            style = "dim" if decision.reason not in (*_ALWAYS_SAID, *_SURPRISES) else "yellow"
            first, *rest = paragraph(
                f"{self.names(decision.path)}: {clause(decision, self.names)}", style, table.indent + 2
            )
            yield from ([" " * table.indent, ("· ", style), *first[1:]], *rest)

    def _is_worth_saying(self, decision: Decision, present: set[str]) -> bool:
        if self.everything:
            return decision.reason not in (Reason.WAITING, Reason.ASLEEP, Reason.SQUEEZED_OUT, Reason.DROPPED)
        if decision.reason not in _SURPRISES:
            return decision.reason in _ALWAYS_SAID
        fs = self.conversation.state.fs
        real = fs.real(decision.path)
        return real is not None and real not in map(fs.real, filter(paths.is_absolute, present))

    def _totals(self, context: Context, before: Context | None, table: Table) -> Iterator[Line]:
        total = budget_view.amount(context.tokens, context.at_least)
        if before is None:
            others = " and the rest" * (len(context) > len(context.instructions))
            yield from table.total(_count(len(context.instructions), "instruction file") + others, total)
        else:
            yield from table.total(f"{context.tokens - before.tokens:+,} tokens; now", total)
        if self.splits:
            yield from budget_view.split(context.budget, table)
        elif context is self.conversation.latest.context:
            yield from budget_view.whole(context.budget, table)
        if context.budget.share > 1 and not (before and before.budget.share > 1):
            yield from budget_view.overflow(context.budget, table)

    def _waiting(self, table: Table) -> Iterator[Line]:
        rules = list(self.conversation.waiting())
        if rules:
            yield from ([], [("Path rules that still wait", "bold")])
        for rule in rules:
            yield from table.pair(self.names(rule.path), ", ".join(rule.written_patterns), f"{rule.tokens:,}")
        skills = skill_triggers.waiting(self.conversation.state)
        if skills:
            yield from ([], [("Skills that still sleep", "bold")])
        for skill in skills:
            yield from table.pair(skill.name, ", ".join(skill_triggers.waits(skill).written_patterns), "")


def _inside(parts: Sequence[Item], table: Table) -> Iterator[Line]:
    """What a folded row would hide."""
    if squeezed := [item.name or "" for item in parts if item.kind == "skill_listing" and item.cut]:
        yield from paragraph(f"descriptions squeezed out: {', '.join(squeezed)}", "yellow", table.indent + 4)
    if len(parts) > 1 and parts[0].kind == "mcp_server":
        yield from paragraph(", ".join(item.name or "" for item in parts), "dim", table.indent + 4)


def _with_inner(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from _with_inner(step.subagent or ())


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"


_FOLDED = {"agent_listing": "agents", "mcp_server": "servers", "skill_listing": "skills"}


def folded(items: Iterable[Item]) -> Iterator[tuple[Item, Sequence[Item]]]:
    """Each item to show, and those that it stands for: a run of listed entries or of servers becomes one."""
    for kind, together in groupby(items, lambda item: item.kind):
        run = list(together)
        if kind not in _FOLDED or len(run) == 1:
            yield from ((item, [item]) for item in run)
            continue
        whole = replace(
            run[0],
            path=None,
            text="\n".join(item.text for item in run if item.text) or None,
            tokens=sum(item.tokens for item in run),
            size_known=all(item.size_known for item in run),
            scope=run[0].scope if len({item.scope for item in run}) == 1 else None,
            cut=False,
            name=f"{len(run)} {_FOLDED[kind]}",
        )
        yield whole, run
