"""The JSON of `replay --list` and `replay --all`."""

from collections.abc import Iterable
from typing import Any

from ctxsim.formats.document import DocumentJson, Model
from ctxsim.paths.native import outer
from ctxsim.report.transcript_lists import turn_off
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import ProjectUsage


class TranscriptJson(Model):
    path: str
    session: str
    folder: str
    """The launch folder, as the transcript has it."""
    client: str | None
    """The version that wrote it."""
    started: str | None
    modified: str
    bytes: int


class TranscriptsJson(DocumentJson):
    transcripts: list[TranscriptJson]
    """Newest first."""


class FileUsageJson(Model):
    path: str
    sessions: int
    loads: int
    """Each time that it entered a context: at a start or a trigger, after a compaction, or in a subagent."""
    edits_without: int


class UnusedJson(Model):
    kind: str
    """`skill`, `agent` or `mcp_server`."""
    name: str
    tokens: int
    """In one request."""
    sessions: int
    cost: float
    """In US dollars, over those sessions."""
    turn_off: str


class UsageJson(DocumentJson):
    sessions: int
    tool_calls: int
    differences: int
    files: list[FileUsageJson]
    """The most loaded first."""
    never_loaded: list[str]
    unused: list[UnusedJson]
    """What was listed and never called, the largest first."""


def transcript_json(transcript: Transcript) -> TranscriptJson:
    return TranscriptJson(
        path=transcript.path,
        session=transcript.session,
        folder=transcript.folder,
        client=transcript.client,
        started=transcript.started,
        modified=transcript.modified,
        bytes=transcript.size,
    )


def transcripts_json(transcripts: Iterable[Transcript], client: str, model: str, counter: str) -> dict[str, Any]:
    document = TranscriptsJson(
        client=client, model=model, counter=counter, transcripts=list(map(transcript_json, transcripts))
    )
    return document.model_dump(by_alias=True)


def usage_json(usage: ProjectUsage, client: str, model: str, counter: str) -> dict[str, Any]:
    files = [
        FileUsageJson(path=outer(file.path), sessions=file.sessions, loads=file.loads, edits_without=file.edits_without)
        for file in usage.files
    ]
    document = UsageJson(
        client=client,
        model=model,
        counter=counter,
        sessions=usage.sessions,
        tool_calls=usage.calls,
        differences=usage.differences,
        files=files,
        never_loaded=[file.path for file in files if not file.loads],
        unused=[UnusedJson(**one._asdict(), turn_off=turn_off(one.kind, one.name)) for one in usage.listings.unused],
    )
    return document.model_dump(by_alias=True)
