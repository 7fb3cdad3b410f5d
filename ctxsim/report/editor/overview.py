"""The Context view: what is loaded at one point of a conversation, what is not, and the rest."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.context import Context, Step, only_in
from ctxsim.engine.items import CONVERSATION_KINDS, Item
from ctxsim.report.rows import Row, Skipped, rows
from ctxsim.report.timeline import StepReport
from ctxsim.report.wording import Size

NOT_LOADED = "Not loaded"
OTHER_FOLDERS = "In other folders"
ABOUT_OTHER_FOLDERS = "Instruction files that are not on the way to a file that has been read."
REST = "Also in context"
NOTES = "Notes"
_AT_THE_START = "Loaded at the start"


class LoadedSection(NamedTuple):
    """Some of what Claude Code loads by itself."""

    key: Literal["start", "added", "subagent", "step"]
    title: str
    size: str
    rows: Sequence[Row]
    failures: Sequence[Skipped] = ()


class Overview(NamedTuple):
    warning: str | None
    sections: Sequence[LoadedSection]
    not_loaded: Sequence[Skipped]
    other_folders: Sequence[tuple[str, str]]
    """The label and the path of each instruction file in a folder that no read has reached."""
    overhead: Size
    conversation: Sequence[Row]
    """What is said and read."""
    rest: Size
    """The overhead and the conversation together."""
    notes: Sequence[str]


def setup_items(items: Iterable[Item]) -> list[Item]:
    """Return what Claude Code loads by itself, without what is said and read."""
    return [item for item in items if item.kind not in CONVERSATION_KINDS]


def title(launch: Launch, *, model: str, project: str | None, folder: str, is_scenario: bool) -> str:
    """Describe the launch. `project` is given if the workspace has several, and `folder` starts at its top."""
    place = "a scenario" if is_scenario else folder
    scope = "project only" if launch.project_only else None
    return " · ".join(filter(None, (project, place and f"in {place}", launch.client.version, model, scope)))


def sections_for_file(
    steps: Sequence[StepReport], file: str | None, names: PathNames, others: Iterable[str]
) -> list[LoadedSection]:
    """`others` are the repository's files, from which the title tells `file` apart."""
    start, read = steps[0], next(step for step in reversed(steps) if not step.automatic)
    sections = [_section("start", _AT_THE_START, start.context, names)]
    if file:
        added = _section(
            "added", f"Added by {_distinct_ending(file, others)}", only_in(read.context, start.context), names
        )
        sections.append(added._replace(failures=read.failures))
    return sections


def sections_at_step(step: Step, latest: Step, number: int, names: PathNames) -> list[LoadedSection]:
    """`step` is that of event `number`. `latest` is the same step, or the automatic compaction that follows it."""
    when = f"Loaded after step {number}" + (" and an automatic compaction" if latest.automatic else "")
    main = _section("step", when if number else _AT_THE_START, latest.context, names)
    if not (step.subagent and step.event):
        return [main]
    return [_section("subagent", f"In the {step.event.subject} subagent", step.subagent[-1].context, names), main]


def overview(
    launch: Launch,
    context: Context,
    names: PathNames,
    *,
    sections: Sequence[LoadedSection],
    not_loaded: Sequence[Skipped],
    other_folders: Sequence[str],
    notes: Sequence[str],
) -> Overview:
    conversation = [item for item in context if item.kind in CONVERSATION_KINDS]
    size = Size.of(conversation)
    return Overview(
        launch.remark,
        sections,
        not_loaded,
        [(names(path), path) for path in other_folders],
        Size(context.overhead),
        rows(conversation, names),
        Size(context.overhead + size.tokens, size.at_least),
        [note for note in notes if note != launch.remark],
    )


def _distinct_ending(file: str, others: Iterable[str]) -> str:
    """Return the file's name, with as many folders before it as make it unique."""
    ending, folder = paths.name(file), paths.parent(file)
    tail = f"/{ending}"
    alike = [other for other in others if other.endswith(tail) and other != file]
    while folder != paths.ROOT and (alike := [other for other in alike if other.endswith(f"/{ending}")]):
        ending, folder = f"{paths.name(folder)}/{ending}", paths.parent(folder)
    return ending


def _section(
    key: Literal["start", "added", "subagent", "step"], title: str, items: Iterable[Item], names: PathNames
) -> LoadedSection:
    loaded = setup_items(items)
    return LoadedSection(key, title, Size.of(loaded).phrase if loaded else "nothing", rows(loaded, names))
