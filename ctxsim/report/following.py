"""A conversation that still runs, in words: for `replay --follow` and the editor's Live view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.engine.config import model_notes
from ctxsim.engine.items import CONVERSATION_KINDS, FILE_KINDS
from ctxsim.report import account, labels
from ctxsim.report import replay as replay_words
from ctxsim.report.editor.details import Caption
from ctxsim.report.rows import Row, Skipped, rows
from ctxsim.report.running.next_compaction import NextCompaction
from ctxsim.report.timeline import changed_rows
from ctxsim.report.wording import Size, counted
from ctxsim.transcripts import records
from ctxsim.transcripts.following.follower import Follower, LogChange
from ctxsim.transcripts.following.growing import GrowingReplay

STOPPED = "Stopped following."
_CHANGES = {
    "replaced": "The transcript of session {} was replaced. What was read of it no longer counts.",
    "truncated": "The transcript of session {} was cut short. What was read of it no longer counts.",
    "deleted": "The transcript of session {} was deleted.",
    "unreadable": "The transcript of session {} can no longer be read.",
    "switched": "Session {} is now the newest conversation.",
    "newer": "Session {} is newer, and is not followed. Name no transcript to follow the newest.",
}
_BILLED, _NEXT, _UNKNOWN = "In context", "Next compaction", "unknown"
_SHORT_SESSION = 8
_NEAR = 0.9
"""The share of the way to a compaction from which it is close."""


class LiveSection(NamedTuple):
    caption: Caption
    rows: Sequence[Row] = ()
    figures: Sequence[Caption] = ()


class LiveReport(NamedTuple):
    """A tooltip is a whole sentence."""

    billed: LiveSection
    next_compaction: Caption
    is_near: bool
    """Whether the next compaction is close."""
    loaded: LiveSection
    conversation: LiveSection
    dropped: LiveSection | None


class AbsentRules(NamedTuple):
    caption: Caption
    rules: Sequence[Skipped]


def title(replay: GrowingReplay) -> str:
    return replay_words.title(replay.transcript)


def short_title(replay: GrowingReplay) -> str:
    session = f"session {replay.transcript.session[:_SHORT_SESSION]}"
    return f"{session} · {replay.setup_now.model.name}" if replay.latest else session


def change(happened: LogChange) -> str:
    return _CHANGES[happened.kind].format(happened.session)


def gaps(follower: Follower) -> Iterator[str]:
    """Yield a sentence for each thing that is missing now."""
    replay = follower.replay
    if replay is None:
        if follower.named:
            yield f"Waiting for a conversation in {follower.named.path}."
        else:
            yield f"This project has no conversation in {follower.newest.folder}. Waiting for one."
        return
    if replay.tail.has_half_line:
        yield "The transcript's last line is only half written. It is read when it is whole."
    if unreadable := replay.skipped[records.UNREADABLE] + replay.skipped[records.OVERSIZE]:
        yield f"Skipped {counted(unreadable, 'line')} that could not be read."
    if replay.tail.is_behind:
        return
    if replay.latest is None:
        yield "The model has not replied yet, so nothing is known of its context."
        return
    if replay.lacks_usage:
        older = f", so the figures are those of request {replay.request.number:,}" if replay.request else ""
        yield f"The model's latest reply does not say what was billed{older}."
    setup = replay.setup_now
    if setup.model.known_as is None:
        yield (
            f"The model {setup.model.name} is unknown to Claude Code {setup.launch.client.version}, "
            f"so a window of {setup.window:,} is assumed."
        )
    else:
        yield from model_notes.notes(setup, setup.model)


def progress(replay: GrowingReplay) -> str:
    return f"Reading the transcript: {replay.tail.offset / max(replay.tail.size, replay.tail.offset, 1):.0%}."


def status_line(replay: GrowingReplay) -> str:
    return f"{_billed(replay).tooltip} {_next_compaction(replay).tooltip}"


def report(replay: GrowingReplay) -> LiveReport | None:
    """Return None until the model has replied."""
    if replay.latest is None:
        return None
    names, played = PathNames.of(replay.setup_now), replay.latest.played
    own = [item for item in played.step.context if item.kind in CONVERSATION_KINDS]
    loaded = [item for item in played.step.context if item.kind not in CONVERSATION_KINDS]
    billed, limit = _billed_now(replay), replay.setup_now.compaction_point
    return LiveReport(
        LiveSection(_billed(replay), figures=list(_causes(replay))),
        _next_compaction(replay),
        billed is not None and limit is not None and billed >= _NEAR * limit,
        LiveSection(
            Caption("Loaded now", Size.of(loaded).phrase), replay_words.mark_inferred(rows(loaded, names), played)
        ),
        LiveSection(Caption("Prompts, files and results", Size.of(own).phrase), rows(own, names)),
        _dropped(replay, names),
    )


def absent_rules(replay: GrowingReplay, file: str, rules: Sequence[str]) -> AbsentRules | None:
    if not rules:
        return None
    names, name = PathNames.of(replay.setup_now), paths.name(file)
    before = replay.compaction.before if replay.compaction else None
    dropped = set(before.paths) if before else set()

    def why(rule: str) -> str:
        return "the last compaction dropped it" if rule in dropped else "nothing has triggered it yet"

    count = counted(len(rules), "instruction file")
    sentence = f"The model lacks {count} for {names(file)}. An edit that it makes now is made without them."
    return AbsentRules(
        Caption(f"Not loaded for {name}", count, sentence), [Skipped(names(rule), why(rule), rule) for rule in rules]
    )


def _billed_now(replay: GrowingReplay) -> int | None:
    """A request from before the latest compaction says nothing of the context."""
    return replay.request.billed if replay.request and not replay.has_just_compacted else None


def _billed(replay: GrowingReplay) -> Caption:
    if replay.has_just_compacted:
        return Caption(_BILLED, _UNKNOWN, "The conversation was compacted, and no request has been billed since.")
    if replay.request is None:
        return Caption(_BILLED, _UNKNOWN, "No reply in the transcript says what was billed.")
    size = Size(replay.request.billed).phrase
    return Caption(_BILLED, f"{size} billed", f"Request {replay.request.number:,} was billed {size}.")


def _causes(replay: GrowingReplay) -> Iterator[Caption]:
    request = replay.request
    if request is None or replay.has_just_compacted:
        return
    for label, tokens in account.causes_of(request):
        yield Caption(label, f"{tokens:,}", f"{tokens:,} of the {request.billed:,} tokens that were billed: {label}.")


def _next_compaction(replay: GrowingReplay) -> Caption:
    setup = replay.setup_now
    compaction = NextCompaction(setup.compaction_point, setup.window, setup.compacts_on_refusal)
    return Caption(_NEXT, *compaction.words(_billed_now(replay)))


def _dropped(replay: GrowingReplay, names: PathNames) -> LiveSection | None:
    compaction, latest = replay.compaction, replay.latest
    if compaction is None or latest is None:
        return None
    after, now = (
        {item.path for item in step.played.step.context if item.kind in (*FILE_KINDS, "skill")}
        for step in (compaction, latest)
    )
    gone = [
        row._replace(remark="loaded again since") if row.path in now else row
        for row in changed_rows(compaction.played.step, compaction.before, names)
        if row.fate == "dropped" and row.is_setup and row.path not in after
    ]
    when = f"step {compaction.number:,}, {labels.event_title(compaction.played.step.event, names)}"
    return LiveSection(Caption("Dropped by the last compaction", when), gone, [_history(replay)])


def _history(replay: GrowingReplay) -> Caption:
    before, after = (_UNKNOWN if request is None else f"{request.billed:,}" for request in replay.around_compaction)
    sentence = f"A summary took its place. Billed tokens: {before} before the compaction, and {after} after it."
    return Caption("The history", f"billed {before} before, {after} after", sentence)
