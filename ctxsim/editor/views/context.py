"""The Context view: what is loaded, what is not, and why."""

from collections.abc import Callable, Iterator, Sequence

from ctxsim import paths
from ctxsim.analysis.checks.file_index import has_instruction_name
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.rows import FAINT, WARNING, Row, size
from ctxsim.engine.context import only_in
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions.places import owner
from ctxsim.engine.items import CONVERSATION_KINDS, Item
from ctxsim.report.wording import counted

_MOST_ELSEWHERE = 200
_OF_A_CALL = (Reason.CALL_FAILED, Reason.NO_TRIGGER, Reason.WOKEN, Reason.FORKED)
_OF_A_COMPACTION = (Reason.NOT_AMONG_NEWEST, Reason.ONLY_NAMED)


def loaded(items: Sequence[Item]) -> list[Item]:
    """What the client puts in of itself, as against what is said and read."""
    return [item for item in items if item.kind not in CONVERSATION_KINDS]


def title(moment: Moment, *, among_others: bool) -> str:
    setup, folder = moment.inquiry.setup, moment.folder
    below = "a scenario" if moment.in_memory else paths.relative(setup.cwd, folder.saved.folder)
    name = among_others and paths.name(folder.path)
    facts = (name, below and f"in {below}", setup.client.version, setup.launch.project_only and "project only")
    return " · ".join(fact for fact in facts if fact)


def rows(moment: Moment) -> Iterator[Row]:
    if remark := moment.inquiry.setup.launch.remark:
        yield Row(remark, icon="warning", color=WARNING)
    yield from _for_a_file(moment) if moment.step is None else _at_a_step(moment)
    if absent := list(_not_loaded(moment)):
        yield Row("Not loaded", icon="diff-ignored", children=absent)
    yield _rest(moment)
    if notes := dict.fromkeys(note for step in moment.steps for note in step.notes if note != remark):
        yield Row("Notes", str(len(notes)), icon="info", expanded=False, children=list(map(Row, notes)))


def _for_a_file(moment: Moment) -> Iterator[Row]:
    start, latest, painter = moment.steps[0], moment.steps[-1], moment.painter
    yield _section("Loaded at the start", "play", loaded(start.context.items), painter.items)
    if moment.file:
        added = loaded(only_in(latest.context, start.context))
        section = _section(f"Added by {paths.name(moment.file)}", "diff-added", added, painter.items)
        section.key = "added"
        section.children += painter.remarks(latest)
        yield section


def _at_a_step(moment: Moment) -> Iterator[Row]:
    latest, number = moment.steps[-1], moment.step
    if latest.subagent and latest.event:
        inner = moment.painter_of((*moment.steps, *latest.subagent))
        items = loaded(latest.subagent[-1].context.items)
        yield _section(f"In the {latest.event.subject} subagent", "hubot", items, inner.items)
    label = f"Loaded after step {number}" if number else "Loaded at the start"
    section = _section(label, "history", loaded(latest.context.items), moment.painter.items)
    section.key = "step"
    yield section


def _section(label: str, icon: str, items: Sequence[Item], paint: Callable[[Sequence[Item]], list[Row]]) -> Row:
    return Row(label, size(items) if items else "nothing", icon=icon, children=paint(items))


def _not_loaded(moment: Moment) -> Iterator[Row]:
    inquiry = moment.inquiry
    held = {inquiry.real(item.path) for item in loaded(inquiry.context.items) if item.path}
    once_held = {path for step in moment.steps for path in step.context.paths}
    latest = {
        inquiry.real(made.path): made
        for step in moment.steps
        for made in step.decisions
        if _is_telling(moment, made) and (made.reason not in _OF_A_COMPACTION or made.path in once_held)
    }
    absent = [made for real, made in latest.items() if real not in held or made.reason is Reason.HOOK_SILENT]
    # What the client refuses is more likely to be a surprise than what waits.
    yield from map(moment.painter.passed_over, sorted(absent, key=lambda made: bool(made.patterns)))
    if not moment.in_memory and (others := _elsewhere(moment, {*held, *latest})):
        children = list(map(moment.painter.file, others[:_MOST_ELSEWHERE]))
        if len(others) > len(children):
            children.append(Row(f"and {len(others) - len(children):,} more"))
        tooltip = "Instruction files that are not on the way to a file that has been read."
        yield Row(
            "In other folders",
            counted(len(others), "file"),
            tooltip,
            "files",
            FAINT,
            expanded=False,
            children=children,
        )


def _is_telling(moment: Moment, made: Decision) -> bool:
    """An empty place is not worth a row, and nor is an `@word` that was never meant as an import."""
    if made.loaded or made.reason in _OF_A_CALL or (made.reason is Reason.DENIED and made.path == moment.file):
        return False
    if made.reason is Reason.MISSING:
        return bool(made.chain and paths.extension(made.path))
    is_named = made.reason in (Reason.MALFORMED, Reason.NOT_INSTALLED, Reason.HOOK_SILENT)
    return is_named or (paths.is_absolute(made.path) and moment.inquiry.fs.lstat(made.path) is not None)


def _elsewhere(moment: Moment, shown: set[str]) -> list[str]:
    visited = {paths.parent(made.path) for step in moment.steps for made in step.decisions}
    slots = (path for path in moment.folder.listing.related if has_instruction_name(path) and path.endswith(".md"))
    return [path for path in slots if owner(path) not in visited and moment.inquiry.real(path) not in shown]


def _rest(moment: Moment) -> Row:
    context = moment.inquiry.context
    items = [item for item in context if item.kind in CONVERSATION_KINDS]
    own = Row("Claude Code's own prompt and tools", counted(context.overhead, "token"), icon="gear")
    total = counted(context.overhead + sum(item.tokens for item in items), "token")
    description = "at least " * any(not item.size_known for item in items) + total
    children = [own, *moment.painter.items(items)]
    return Row("Also in context", description, icon="ellipsis", expanded=False, children=children)
