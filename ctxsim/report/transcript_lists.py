"""The answers of `replay --list` and `replay --all` in words."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.paths import native
from ctxsim.report.replay import FILES_MAY_DIFFER
from ctxsim.report.wording import counted
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import ProjectUsage


class TranscriptRow(NamedTuple):
    modified: str
    session: str
    client: str
    size: str
    folder: str
    """Empty for the launch folder."""


class TranscriptList(NamedTuple):
    title: str
    rows: Sequence[TranscriptRow]


class UsageRow(NamedTuple):
    label: str
    figures: tuple[int, ...]
    is_warning: bool


class UsageReport(NamedTuple):
    title: str
    columns: Sequence[str]
    groups: Mapping[str, Sequence[UsageRow]]
    """By their titles. None is empty."""
    notes: Sequence[str]


def listing(transcripts: Sequence[Transcript], names: PathNames) -> TranscriptList:
    order = ", newest first" if len(transcripts) > 1 else ""
    rows = [_transcript_row(transcript, names) for transcript in transcripts]
    return TranscriptList(counted(len(transcripts), "transcript") + order, rows)


def usage(total: ProjectUsage, names: PathNames) -> UsageReport:
    groups: dict[str, list[UsageRow]] = {}
    for file in total.files:
        row = UsageRow(names(file.path), (file.sessions, file.loads, file.edits_without), file.edits_without > 0)
        groups.setdefault("Loaded" if file.loads else "Never loaded", []).append(row)
    notes = ["`missed` counts the edits of files that it covers, made while it was not in context."]
    if total.differences:
        differences = counted(total.differences, "difference")
        notes.append(f"{differences} between the simulation and the logs; `ctxsim replay SESSION` shows a session's.")
    title = f"{counted(total.sessions, 'session')}, {counted(total.calls, 'tool call')}"
    return UsageReport(title, ("sessions", "loads", "missed"), groups, [*notes, FILES_MAY_DIFFER])


def _transcript_row(transcript: Transcript, names: PathNames) -> TranscriptRow:
    folder = names(native.inner(transcript.folder))
    return TranscriptRow(
        f"{datetime.fromisoformat(transcript.modified).astimezone():%Y-%m-%d %H:%M}",
        transcript.session,
        transcript.client or "unknown",
        f"{transcript.size / 1e6:,.1f} MB",
        "" if folder == "." else folder,
    )
