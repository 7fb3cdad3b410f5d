"""The calls behind the three widgets: the explorer, the timeline and the what-if editor."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, cast

from ctxsim import paths
from ctxsim.analysis.checks.changes import unmatched
from ctxsim.analysis.diff.compare import compare
from ctxsim.analysis.diff.sides import DiffSide
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.simulation import SimulatedEdit
from ctxsim.analysis.map.survey import survey
from ctxsim.analysis.names import PathNames
from ctxsim.api.draft import Draft
from ctxsim.api.launch.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.session import Session, parsed
from ctxsim.engine.events import Event, Parallel, Read, ToolCall
from ctxsim.engine.items import LISTING_KINDS
from ctxsim.errors import CtxsimError
from ctxsim.report.checks.finding import Finding
from ctxsim.report.edits import risk_sentence
from ctxsim.report.escaping import printable
from ctxsim.report.html import context as context_html
from ctxsim.report.html import draft as draft_html
from ctxsim.report.html.markup import Markup, notes, page
from ctxsim.report.labels import Heading
from ctxsim.report.rows import rows
from ctxsim.report.timeline import StepReport, TimelineReport, timeline

_BUDGET_CODES = ("start-budget", "read-budget", "path-budget")


def files(project: Project) -> Sequence[str]:
    """Return the files of the repository that git does not ignore."""
    return project._inputs.fs.files(project.root)


def folders(project: Project) -> list[str]:
    """Return the folders that hold those files, from the top down."""
    found = {project.root}
    for folder in map(paths.parent, files(project)):
        while folder not in found:
            found.add(folder)
            folder = paths.parent(folder)
    return sorted(found, key=lambda folder: (folder.count("/"), folder))


def locate(project: Project, path: StrPath) -> str:
    """Return the absolute form of a path that starts at the launch folder."""
    return project._inputs.locate(path)


def path_labels(project: Project) -> Callable[[str], str]:
    """Return a function that gives the short, printable name of an absolute path."""
    names = project._inputs.names
    return lambda path: printable(names(path))


class ItemText(NamedTuple):
    label: str
    text: str | None
    """None if the text is not known."""
    is_instruction_file: bool


class Exploration(NamedTuple):
    """A session at its end."""

    context_html: Markup
    last_step: StepReport
    texts: Sequence[ItemText]
    """One for each item in context. A listing counts as one item."""


def explore(session: Session) -> Exploration:
    conversation = session._conversation
    context, setup = conversation.latest.context, conversation.state.setup
    names, texts = PathNames.of(setup), []
    for kind, items in groupby(context, lambda item: item.kind):
        for group in [list(items)] if kind in LISTING_KINDS else [[item] for item in items]:
            text = group[0].text if len(group) == 1 else "\n".join(item.text or "" for item in group)
            texts.append(ItemText(printable(rows(group, names)[0].label), text, kind == "instructions"))
    html = context_html.view(context, conversation.history, setup).html
    last_step = next(step for step in reversed(timeline(conversation).steps) if not step.automatic)
    return Exploration(html, last_step, texts)


class Playback(NamedTuple):
    """Some events, and the session that they lead to."""

    events: tuple[Event, ...]
    session: Session
    report: TimelineReport
    event_steps: Sequence[int]
    """The number of each event's step. An automatic compaction is a step too, but it has no event here."""


def play(project: Project, events: Iterable[Event | str]) -> Playback:
    given = tuple(map(parsed, events))
    session = project.start().apply(*given)
    report = timeline(session._conversation)
    return Playback(given, session, report, [step.number for step in report.steps[1:] if not step.automatic])


def partial_read(path: str, lines: str) -> Event:
    """Return the read of some `lines`, which are typed as `10-20`, `10` or `10-`."""
    event = parsed(f"read:{path}#L{lines}")
    if not isinstance(event, Read) or event.offset is None:
        raise CtxsimError(f"Lines are given as 10-20, 10 or 10-, not as {lines!r}.")
    return event


def in_parallel(event: Event, added: Event | str) -> Parallel:
    """Return one reply with the tool calls of both."""
    both = (event, parsed(added))
    calls = [call for each in both for call in (each.calls if isinstance(each, Parallel) else [each])]
    plain = [replace(call, usage=None) if isinstance(call, ToolCall) else call for call in calls]
    return Parallel(cast("list[ToolCall]", plain), usage=getattr(event, "usage", None))


def with_model(project: Project, model: str | None) -> Project:
    """Return the project with another model. None keeps its own."""
    return project if model is None else project.with_options(model=model)


class DraftPreview:
    """Draws what a draft would change. The project without the edits is surveyed and checked only once."""

    def __init__(self, project: Project) -> None:
        self._project, self._side, self._findings = project, _side(project), _findings(project)
        self._original = Original(self._side.conversation, project._inputs.fs, self._side.survey)
        self.instruction_files = [path for path, _ in self._side.instructions if paths.is_absolute(path)]

    def start(self, draft: Draft) -> Markup:
        """Draw the start alone. This is quick enough to follow each key press."""
        both = (self._project._inputs, draft.project._inputs)
        return draft_html.start(
            [inputs.conversation.latest.context for inputs in both],
            [inputs.config.budgets.start for inputs in both],
            Heading.of(self._project._inputs.conversation.state.setup),
        )

    def result(self, draft: Draft) -> Markup:
        """Draw the rest. This is slower, because it simulates a read of every file."""
        side = _side(draft.project) if draft.changes else self._side
        now, before = _findings(draft.project) if draft.changes else self._findings, self._findings
        sides = [
            ([each._mistake for each in found], project._inputs.fs)
            for found, project in ((now, draft.project), (before, self._project))
        ]
        new, cleared = set(unmatched(*sides[0], *sides[1])), unmatched(*sides[1], *sides[0])
        raised = [each for at, each in enumerate(now) if at in new or each.code in _BUDGET_CODES]
        budgets = [project._inputs.config.budgets.read for project in (self._project, draft.project)]
        risks = SimulatedEdit(self._original, draft.rewrites).risks
        return page(
            notes([risk_sentence(risk, draft.names) for risk in risks if risk.kind != "outside"]),
            draft_html.reads(compare(self._side, side), budgets, draft.names),
            draft_html.changed_findings(raised, [before[at] for at in cleared], (len(before), len(now)), draft.names),
        )


def draft_patch(draft: Draft) -> Markup:
    outside = [draft.names(path) for path in draft.outside]
    return draft_html.patch(draft.patch, len(draft.changes) - len(outside), outside)


def saved_patch(draft: Draft) -> Markup:
    """Draw the edits for a notebook to save. Without any, the result is empty."""
    outside = {draft.names(path): draft.changes[path] for path in draft.outside}
    return draft_html.saved_patch(draft.patch, len(draft.changes), outside) if draft.changes else Markup()


def _side(project: Project) -> DiffSide:
    return DiffSide(project._inputs.conversation, survey(project._inputs.conversation))


def _findings(project: Project) -> list[Finding]:
    return [single for finding in project.check() for single in finding.each()]
