"""A conversation's log, and those of its subagents."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ctxsim.engine import events
from ctxsim.engine.event_base import Event, ToolCall
from ctxsim.transcripts import reader, records
from ctxsim.transcripts.logged import LoggedEvent, LoggedRound, LoggedStart, OtherCall, as_one_reply
from ctxsim.transcripts.records import Record, SkipCounts, text
from ctxsim.transcripts.relocation import Relocation

Parts = Iterator[LoggedStart | LoggedRound]
Progress = Callable[[int, int], None]


class LogFiles:
    """Each log is read once."""

    def __init__(self, path: str, relocate: Relocation) -> None:
        self._path, self._relocate = path, relocate
        self.skipped: SkipCounts = Counter()

    def main(self, progress: Progress | None = None, observe: Callable[[Record], Record] | None = None) -> Parts:
        """`observe` is given each record, and returns it."""
        lines = records.read(self._path, self.skipped, progress=progress)
        return reader.read(map(observe, lines) if observe else lines, self._relocate, self.skipped)

    def replies_of_subagents(self) -> Iterator[Record]:
        for path in sorted(self._folder.rglob("agent-*.jsonl")):
            yield from records.read(str(path), Counter(), holding=b'"assistant"') if path.is_file() else ()

    def of_subagent(self, logged: LoggedEvent) -> Parts:
        """Yield a subagent's parts, or only a start if its log is missing."""
        agent = self._agents_by_call.get(logged.call_id, f"agent-{logged.agent_id}")
        # Each log is given out once, so that one that names itself cannot loop.
        path = self._unread.pop(agent, None)
        if path is None:
            self.skipped[records.NO_SUBAGENT_LOG] += 1
        lines = records.read(str(path), self.skipped) if path else ()
        return reader.read(lines, self._relocate, self.skipped, logged.call_id)

    def has_subagent(self, logged: LoggedEvent) -> bool:
        """A subagent that began and then failed has a log."""
        return isinstance(logged.event, events.Subagent) and (
            not logged.failed or logged.call_id in self._agents_by_call
        )

    def before_edits(self) -> Iterator[tuple[str, str | None]]:
        """Yield each Markdown file as the main conversation's writes and edits found it, or None if they made it."""
        for record in records.read(self._path, Counter(), holding=b'.md"'):
            match record.get("toolUseResult"):
                case {"filePath": str(path), "type": "create"}:
                    yield self._relocate(path, text(record, "cwd")), None
                case {"filePath": str(path), "originalFile": str(before)}:
                    yield self._relocate(path, text(record, "cwd")), before

    def events(self, parts: Parts | None = None) -> Iterator[Event]:
        """Yield what the simulation can play on any files. A call that failed is left out, unless it is a read.

        A subagent is an event of its own, before the other calls of its reply, so that its steps are shown.
        """
        for part in parts or self.main():
            if isinstance(part, LoggedStart):
                yield from [part.event] if part.event else ()
                continue
            calls, prompts = list[ToolCall](), list[Event]()
            for logged in part.events:
                if self.has_subagent(logged):
                    inner = self.events(self.of_subagent(logged))
                    yield events.Subagent(logged.event.subject, filter(events.can_be_in_subagent, inner))
                elif not isinstance(logged.event, ToolCall):
                    prompts.append(logged.event)
                elif not isinstance(logged.event, OtherCall) and (
                    not logged.failed or isinstance(logged.event, events.Read)
                ):
                    calls.append(logged.event)
            yield from (*as_one_reply(calls), *prompts)

    def look_again(self) -> None:
        """Forget which subagents have logs, since the conversation goes on."""
        for name in ("_unread", "_agents_by_call"):
            vars(self).pop(name, None)

    @cached_property
    def _folder(self) -> Path:
        return Path(self._path).with_suffix("") / "subagents"

    @cached_property
    def _unread(self) -> dict[str, Path]:
        return {path.stem: path for path in self._folder.glob("agent-*.jsonl") if path.is_file()}

    @cached_property
    def _agents_by_call(self) -> dict[str, str]:
        found = {}
        for path in self._folder.glob("agent-*.meta.json"):
            with suppress(OSError, ValueError):
                found[text(json.loads(path.read_bytes()), "toolUseId")] = path.name.removesuffix(".meta.json")
        return found
