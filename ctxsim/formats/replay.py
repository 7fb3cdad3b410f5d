"""The JSON of `replay`. It is written while the transcript is read, and never held whole."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ctxsim.analysis.names import PathNames
from ctxsim.engine.items import Item
from ctxsim.formats.account import AccountJson, account_json, request_json
from ctxsim.formats.document import DocumentJson, Model
from ctxsim.formats.timeline import item_json, step_figures_json
from ctxsim.formats.timeline_shapes import ItemJson, StepFiguresJson
from ctxsim.formats.transcript_lists import TranscriptJson, transcript_json
from ctxsim.paths.native import outer
from ctxsim.report import replay
from ctxsim.report.reasons import clause
from ctxsim.transcripts.player import Player
from ctxsim.transcripts.steps import DifferenceKind, Outcome, ReplayedStep

_WrittenItems = dict[tuple[int, bool], tuple[Item, str]]
"""The JSON of items, by their id and whether they are inferred. Each item is held, so that its id stays its own."""


class ReplayItemJson(ItemJson):
    inferred: bool
    """The transcript does not show it: only the simulation says that it is there."""


class ReplayCallJson(Model):
    event: str
    failed: bool
    absent: list[str]
    subagent_steps: int
    """How many of the step's `subagent` are this call's."""


class ReplayStepJson(StepFiguresJson):
    context: list[ReplayItemJson]
    """In a long conversation, one item whose reason is `earlier` stands for the older prompts and results."""
    time: str | None
    inferred: bool
    """The transcript does not show the event itself, only its effects."""
    failed: bool
    """Of parallel calls, at least one failed."""
    absent: list[str]
    """For a write or an edit: the instructions for its file that the model did not have when it made the call."""
    calls: list[ReplayCallJson] | None
    """For a `parallel` event: each of its calls."""
    subagent: list["ReplayStepJson"] | None
    """The steps of parallel subagents follow each other, and each begins with its `start`."""


class ReplayDifferenceJson(Model):
    step: list[int]
    """Its index in `steps`, and then in each `subagent`."""
    kind: DifferenceKind
    path: str
    cause: str | None
    """Why the simulation loaded the file, or skipped it."""
    modified_since: bool
    """The file on disk is newer than the step."""


class ChangedFileJson(Model):
    path: str
    missing: bool


class EditWithoutRuleJson(Model):
    rule: str
    path: str
    steps: list[list[int]]


class _HeadJson(DocumentJson):
    mode: str
    transcript: TranscriptJson


class _EndJson(Model):
    account: AccountJson
    differences: list[ReplayDifferenceJson]
    """Each once for a conversation. The steps follow the transcript."""
    changed_files: list[ChangedFileJson]
    """Instruction files that the transcript shows with another text than the disk has. The transcript's is used."""
    edits_without_rule: list[EditWithoutRuleJson]
    skipped: dict[str, int]
    """What was skipped, by a label such as `line:unreadable` or `attachment:date`."""
    notes: list[str]


class ReplayJson(_EndJson, _HeadJson):
    steps: list[ReplayStepJson]


def replay_json_text(player: Player, steps: Iterable[ReplayedStep]) -> Iterator[str]:
    """Yield the text of a `ReplayJson` in pieces, with each of the player's `steps` on a line of its own."""
    launch, transcript = player.setup.launch, transcript_json(player.transcript)
    head = _HeadJson(
        client=launch.client.version,
        model=player.setup.model.name,
        counter=launch.counter.name,
        mode=launch.mode,
        transcript=transcript,
    )
    yield f'{{{_fields(head)}, "steps": '
    yield from _steps(steps)
    end = _end(player)
    yield f',\n"account": {{{_fields(end.account, "requests")}, "requests": ['
    for number, request in enumerate(player.books.account.requests):
        yield f"{', ' if number else ''}{{{_fields(request_json(request))}}}"
    yield f"]}}, {_fields(end, 'account')}}}\n"


def _steps(steps: Iterable[ReplayedStep]) -> Iterator[str]:
    yield "["
    written: _WrittenItems = {}
    for number, played in enumerate(steps):
        context, written = _context(played, written)
        yield f'{"," if number else ""}\n{{{json.dumps(_step(played))[1:-1]}, "context": [{context}], "subagent": '
        yield from ["null"] if played.subagent is None else _steps(played.subagent)
        yield "}"
    yield "]"


def _context(played: ReplayedStep, earlier: _WrittenItems) -> tuple[str, _WrittenItems]:
    """Most items were in the step before, and their text is used again."""
    texts, written = list[str](), _WrittenItems()
    for item in played.step.context:
        key = id(item), played.is_inferred(item)
        written[key] = earlier.get(key) or (item, json.dumps({**item_json(item), "inferred": key[1]}))
        texts.append(written[key][1])
    return ", ".join(texts), written


def _step(played: ReplayedStep) -> dict[str, Any]:
    """Return all of a `ReplayStepJson` but its context and its subagent."""
    return {
        **step_figures_json(played.step),
        "time": played.time,
        "inferred": played.inferred,
        "failed": played.failed,
        "calls": list(map(_call, played.outcomes)) if len(played.outcomes) > 1 else None,
        "absent": list(map(outer, played.absent)),
    }


def _call(outcome: Outcome) -> dict[str, Any]:
    return {
        "event": str(outcome.event.with_paths(outer)),
        "failed": outcome.failed,
        "absent": list(map(outer, outcome.absent)),
        "subagent_steps": len(outcome.subagent or ()),
    }


def _end(player: Player) -> _EndJson:
    totals, names = player.totals, PathNames.of(player.setup)
    return _EndJson(
        account=account_json(player.books.account),
        differences=[
            ReplayDifferenceJson(
                step=list(number),
                kind=difference.kind,
                path=outer(difference.path),
                cause=clause(difference.decision, names) if difference.decision else None,
                modified_since=difference.modified_since,
            )
            for number, difference in totals.differences
        ],
        changed_files=[ChangedFileJson(path=outer(file.path), missing=file.missing) for file in totals.changed],
        edits_without_rule=[
            EditWithoutRuleJson(rule=outer(edit.rule), path=outer(edit.path), steps=list(map(list, edit.steps)))
            for edit in totals.edits_without_rule
        ],
        skipped=dict(sorted(player.skipped.items())),
        notes=replay.notes(player),
    )


def _fields(model: Model, *left_out: str) -> str:
    return json.dumps(model.model_dump(by_alias=True, exclude=set(left_out)))[1:-1]
