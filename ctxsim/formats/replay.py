"""The JSON of `replay`, `replay --list` and `replay --all`."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.setup import Setup
from ctxsim.formats.document import Document, Model
from ctxsim.formats.timeline import ItemJson, StepFiguresJson, item_json, step_figures_json
from ctxsim.paths.native import outer
from ctxsim.report.reasons import clause
from ctxsim.transcripts import steps as moments
from ctxsim.transcripts import store, usage
from ctxsim.transcripts.findings import Findings


class ReplayItem(ItemJson):
    inferred: bool
    """The log does not show it: only the simulation says that it is there."""


class ReplayStep(StepFiguresJson):
    context: list[ReplayItem]
    """In a long conversation, one item whose reason is `earlier` stands for the older prompts and results."""
    time: str | None
    inferred: bool
    """The log does not show the event itself, only its effects."""
    failed: bool
    automatic: bool
    """A compaction that the client began by itself."""
    absent: list[str]
    """For a write or an edit: the instructions for its file that the model did not have when it made the call."""
    subagent: list["ReplayStep"] | None


class Difference(Model):
    step: list[int]
    """Its index in `steps`, and then in each `subagent`."""
    kind: moments.DifferenceKind
    path: str
    cause: str | None
    """Why the simulation loaded the file, or passed it over."""
    modified_since: bool
    """The file on disk is newer than the step."""


class ChangedFile(Model):
    path: str
    missing: bool


class EditWithoutRule(Model):
    rule: str
    path: str
    steps: list[list[int]]


class Transcript(Model):
    path: str
    session: str
    folder: str
    """The launch folder, as the log has it."""
    client: str | None
    """The version that wrote it."""
    started: str | None
    modified: str
    bytes: int

    @classmethod
    def of(cls, one: store.Transcript) -> "Transcript":
        return cls(
            path=one.path,
            session=one.session,
            folder=one.folder,
            client=one.version,
            started=one.started,
            modified=datetime.fromtimestamp(one.modified, UTC).isoformat(timespec="seconds"),
            bytes=one.size,
        )


class _Head(Document):
    mode: str
    transcript: Transcript


class Ending(Model):
    differences: list[Difference]
    """Each once for a conversation. The steps follow the log."""
    changed_files: list[ChangedFile]
    """Instruction files that the log shows with another text than the disk has. The log's is used."""
    edits_without_rule: list[EditWithoutRule]
    skipped: dict[str, int]
    """What was passed over, by a label such as `line:unreadable` or `attachment:date`."""
    notes: list[str]

    @staticmethod
    def of(found: Findings, skipped: Mapping[str, int], notes: Sequence[str], names: PathNames) -> "Ending":
        return Ending(
            differences=[
                Difference(
                    step=list(position),
                    kind=one.kind,
                    path=outer(one.path),
                    cause=clause(one.decision, names) if one.decision else None,
                    modified_since=one.modified_since,
                )
                for position, one in found.differences
            ],
            changed_files=[ChangedFile(path=outer(file.path), missing=file.missing) for file in found.changed],
            edits_without_rule=[
                EditWithoutRule(rule=outer(rule), path=outer(path), steps=list(map(list, positions)))
                for rule, edited in found.absent.items()
                for path, positions in edited.items()
            ],
            skipped=dict(sorted(skipped.items())),
            notes=list(notes),
        )


class Replay(Ending, _Head):
    """It is never held whole: `pieces` writes it."""

    steps: list[ReplayStep]


class Transcripts(Document):
    transcripts: list[Transcript]
    """Newest first."""


class FileUsage(Model):
    path: str
    sessions: int
    loads: int
    """Each time that it entered a context: at a start or a trigger, after a compaction, or in a subagent."""
    edits_without: int


class Usage(Document):
    sessions: int
    tool_calls: int
    differences: int
    files: list[FileUsage]
    """The most loaded first."""
    never_loaded: list[str]

    @classmethod
    def of(cls, summed: usage.Usage, client: str, counter: str) -> "Usage":
        files = [FileUsage.model_validate(vars(file) | {"path": outer(file.path)}) for file in summed.files]
        return cls(
            client=client,
            counter=counter,
            sessions=summed.sessions,
            tool_calls=summed.calls,
            differences=summed.differences,
            files=files,
            never_loaded=[file.path for file in files if not file.loads],
        )


def pieces(
    setup: Setup, transcript: store.Transcript, steps: Iterable[moments.Moment], ending: Callable[[], Ending]
) -> Iterator[str]:
    """The text of a `Replay`, with each step on a line of its own."""
    launch = setup.launch
    head = _Head(
        client=launch.client.version,
        counter=launch.counter.name,
        mode=launch.mode,
        transcript=Transcript.of(transcript),
    )
    yield f'{{{_fields(head)}, "steps": '
    yield from _steps(steps)
    yield f",\n{_fields(ending())}}}\n"


def _steps(steps: Iterable[moments.Moment]) -> Iterator[str]:
    yield "["
    for number, moment in enumerate(steps):
        yield f'{"," * bool(number)}\n{{{json.dumps(_step(moment))[1:-1]}, "subagent": '
        yield from ["null"] if moment.subagent is None else _steps(moment.subagent)
        yield "}"
    yield "]"


def _step(moment: moments.Moment) -> dict[str, Any]:
    """Return all of a `ReplayStep` but its subagent."""
    own: dict[str, Any] = {name: getattr(moment, name) for name in ("time", "inferred", "failed", "automatic")}
    own["absent"] = list(map(outer, moment.absent))
    own["context"] = [{**item_json(item), "inferred": moment.is_inferred(item)} for item in moment.step.context]
    return {**step_figures_json(moment.step), **own}


def _fields(model: Model) -> str:
    return json.dumps(model.model_dump(by_alias=True))[1:-1]
