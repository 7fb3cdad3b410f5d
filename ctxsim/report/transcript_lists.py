"""The answers of `replay --list` and `replay --all` in words."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.paths import native
from ctxsim.report.account import dollars
from ctxsim.report.replay import FILES_MAY_DIFFER
from ctxsim.report.wording import counted
from ctxsim.transcripts.billing.unused import ListingUse
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import ProjectUsage

UNUSED_COLUMNS = ("sessions", "tokens", "cost")
_LISTED = {"skill": "skill", "agent": "agent", "mcp_server": "MCP server"}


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


class UnusedGroup(NamedTuple):
    title: str
    rows: Sequence[tuple[str, int, int, str]]
    """A name, and a figure for each of `UNUSED_COLUMNS`. The last row is their sum."""
    advice: Sequence[str]


class UsageReport(NamedTuple):
    title: str
    columns: Sequence[str]
    groups: Mapping[str, Sequence[UsageRow]]
    """By their titles. None is empty."""
    unused: Sequence[UnusedGroup]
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
        notes.append(
            f"{differences} between the simulation and the transcripts; `ctxsim replay SESSION` shows a session's."
        )
    title = f"{counted(total.sessions, 'session')}, {counted(total.calls, 'tool call')}"
    return UsageReport(
        title, ("sessions", "loads", "missed"), groups, list(_unused(total.listings)), [*notes, FILES_MAY_DIFFER]
    )


def turn_off(kind: str, name: str) -> str:
    """Return the setting that takes a skill, an agent or an MCP server out of the context."""
    if kind == "agent":
        return f'"permissions": {{"deny": [{json.dumps(f"Agent({name})")}]}}'
    if kind == "mcp_server":
        return f'"deniedMcpServers": [{{"serverName": {json.dumps(name)}}}]'
    if ":" in name:
        return "disable its plugin in /plugin, if you need none of its parts"
    return f'"skillOverrides": {{{json.dumps(name)}: "off"}}'


def _unused(listings: ListingUse) -> Iterator[UnusedGroup]:
    unused = listings.unused
    for kind, noun in _LISTED.items():
        if found := [one for one in unused if one.kind == kind]:
            rows = [(one.name, one.sessions, one.tokens, dollars(one.cost)) for one in found]
            tokens, cost = sum(one.tokens for one in found), sum(one.cost for one in found)
            examples = {kind == "skill" and ":" in one.name: one.name for one in reversed(found)}
            yield UnusedGroup(
                f"Never called: {len(found):,} of {counted(listings.listed[kind], noun)}",
                [*rows, ("together", max(one.sessions for one in found), tokens, dollars(cost))],
                [f"To turn {name} off: {turn_off(kind, name)}." for _, name in sorted(examples.items())],
            )


def _transcript_row(transcript: Transcript, names: PathNames) -> TranscriptRow:
    folder = names(native.inner(transcript.folder))
    return TranscriptRow(
        f"{datetime.fromisoformat(transcript.modified).astimezone():%Y-%m-%d %H:%M}",
        transcript.session,
        transcript.client or "unknown",
        f"{transcript.size / 1e6:,.1f} MB",
        "" if folder == "." else folder,
    )
