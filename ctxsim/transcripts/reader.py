"""Grouping a log's records into starts and rounds."""

import re
from collections.abc import Iterable, Iterator

from ctxsim.engine import events
from ctxsim.transcripts import attachments, store, tool_calls
from ctxsim.transcripts.logged import LoggedEvent, LoggedRound, LoggedStart, OtherCall
from ctxsim.transcripts.preserved import RecentRecords
from ctxsim.transcripts.records import (
    LOGS_EVERYTHING,
    LOGS_LAZY_FILES,
    OTHER_TOOL,
    Record,
    SkipCounts,
    listed,
    text,
    words,
)
from ctxsim.transcripts.relocation import Relocation

_EXIT_RECORD = "cost-state"
_MOST_HELD = 100
"""Events and starts that may wait for the model's next reply."""
_NOT_A_PROMPT = re.compile(
    r"<(command-name|local-command-|bash-|task-notification)|\[Request interrupted|/(compact|clear)(\s|$)"
)


def read(
    records: Iterable[Record], relocate: Relocation, skipped: SkipCounts, delegated_by: str | None = None
) -> Iterator[LoggedStart | LoggedRound]:
    """Yield the start, and then the rest. For a subagent's log, `delegated_by` is the id of the call that began it."""
    reader = LogReader(relocate, skipped, delegated_by)
    for record in records:
        reader.take(record)
        yield from reader.ready
        reader.ready.clear()
    yield from (part for part in reader.held if isinstance(part, LoggedStart) or part.events)


class LogReader:
    def __init__(self, relocate: Relocation, skipped: SkipCounts, delegated_by: str | None) -> None:
        self._relocate, self._skipped, self._delegated_by = relocate, skipped, delegated_by
        self.ready: list[LoggedStart | LoggedRound] = []
        self.held: list[LoggedStart | LoggedRound] = [LoggedStart(None, None, None)]
        """What has happened since the model's latest reply began. Later records still add to it."""
        self._seen: set[int] = set()
        self._recent = RecentRecords()
        self._version: str | None = None
        self._time: str | None = None
        self._reply: str | None = None
        self._model: str | None = None
        self._has_exited = False

    def take(self, record: Record) -> None:
        kind, uuid = text(record, "type"), text(record, "uuid")
        if not uuid or kind not in ("user", "assistant", "attachment", "system"):
            self._has_exited |= kind == _EXIT_RECORD and bool(self._seen)
            self._skipped[f"record:{kind}"] += 1
        elif record.get("isSidechain") and self._delegated_by is None:
            self._skipped["record:sidechain"] += 1
        elif hash(uuid) in self._seen:
            self._skipped["record:repeated"] += 1
        else:
            self._advance(record)
            self._seen.add(hash(uuid))
            self._recent.add(uuid)
            if kind == "assistant":
                self._take_reply(record)
            elif kind == "user":
                self._take_user_record(record)
            elif kind == "attachment":
                self._take_attachment(record)
            else:
                self._take_system_record(record)

    def _advance(self, record: Record) -> None:
        self._time = text(record, "timestamp") or self._time
        earlier, self._version = self._version, store.version_of(record) or self._version
        if not self._seen:
            self.held = [LoggedStart(None, self._time, self._version)]
        elif self._has_exited or earlier not in (None, self._version):
            self._has_exited = False
            self._add_start(events.Resume()).inferred = True

    def _take_reply(self, record: Record) -> None:
        message = record.get("message")
        if text(message, "model") == "<synthetic>":  # Claude Code's own words, for which no request was made
            return
        # Each block of a reply has a record of its own, and results may come between them.
        if (reply := text(message, "id") or record["uuid"]) != self._reply:
            self._model = store.model_of(record) or self._model
            self._release(answered=True)
            self._reply = reply
        for block in listed(message, "content"):
            # A fork's log begins with the call that made it.
            if text(block, "type") == "tool_use" and text(block, "id") != self._delegated_by:
                logged = tool_calls.logged_call(block, record, self._relocate)
                if isinstance(logged.event, OtherCall):
                    self._skipped[OTHER_TOOL + logged.event.called] += 1
                self._add(logged)

    def _take_user_record(self, record: Record) -> None:
        message = record.get("message")
        results = [block for block in listed(message, "content") if text(block, "type") == "tool_result"]
        for block in results:
            if logged := self._call_with_id(text(block, "tool_use_id")):
                tool_calls.add_result(logged, block, record.get("toolUseResult"))
        if results:
            return
        content = words(message)
        if record.get("isCompactSummary"):
            if start := self._held_start(events.Compact):
                start.summary = content
        elif not record.get("isMeta"):
            self._take_prompt(content)
        elif not listed(message, "content"):  # a remark of Claude Code's; a skill's text comes in blocks
            self._skipped["record:remark"] += 1
        elif logged := self._call_with_id(text(record, "sourceToolUseID")) or self._typed_skill():
            logged.body = content

    def _take_prompt(self, content: str) -> None:
        self._reply = None
        if self._delegated_by is not None or _NOT_A_PROMPT.match(content):
            return
        is_skill = content.startswith("<command-message>")
        if is_skill:
            content = " ".join(re.findall(r"<command-(?:name|args)>([^<]*)", content)).strip()
        prompt = events.Prompt(self._relocate.in_text(content))
        self._add(LoggedEvent(prompt, self._time, body="" if is_skill else None, uuid=self._recent.latest))

    def _take_system_record(self, record: Record) -> None:
        if text(record, "subtype") != "compact_boundary":
            self._skipped[f"system:{text(record, 'subtype')}"] += 1
            return
        self._release(answered=False)
        about = record.get("compactMetadata")
        start = self._add_start(events.AutoCompact() if text(about, "trigger") == "auto" else events.Compact())
        start.preserved = self._recent.preserved_by(about)
        start.lacks_preserved = bool(start.preserved) and self._seen.isdisjoint(map(hash, start.preserved))

    def _take_attachment(self, record: Record) -> None:
        given = record["attachment"] if isinstance(record.get("attachment"), dict) else {}
        relocate, last = self._relocate, self.held[-1:]
        compaction = next(
            (part for part in last if isinstance(part, LoggedStart) and isinstance(part.event, events.Compact)), None
        )
        if loads := attachments.lazy_files(given, relocate):
            self._recent.add_files(loads)
            (compaction.brought_back if compaction else self._current_round().loads).extend(loads)
            return
        match given:
            case {"type": "instructions"}:
                self._take_startup_files(given)
            case {"type": "file", "filename": str(path)} if path and "\0" not in path:
                file = attachments.attached(given, relocate)
                self._recent.add_files([file])
                (compaction.brought_back if compaction else self._current_round().attached).append(file)
            case {"type": "compact_file_reference", "filename": str(path)} if compaction:
                compaction.brought_back.append(relocate(path))
            case {"type": "invoked_skills", "skills": list(skills)} if compaction:
                compaction.skills += ((text(skill, "name"), text(skill, "content")) for skill in skills)
            case {"type": "edited_text_file", "filename": str(path), "snippet": str(lines)}:
                self._current_round().notices.append((relocate(path), tool_calls.unnumbered(lines)))
            case {"type": "hook_success" | "hook_additional_context" | "hook_blocking_error"}:
                self._take_hook(given)
            case {"type": "queued_command"}:
                self._take_prompt(words(given, "prompt"))
            case _:
                self._skipped[f"attachment:{text(given, 'type')}"] += 1

    def _take_startup_files(self, given: Record) -> None:
        start = self._held_start()
        if given.get("changed") and not (start and start.event == events.Resume()):
            # It is logged after the prompt that follows the resume.
            start = LoggedStart(events.Resume(), self._time, self._version)
            self.held.insert(len(self.held) - isinstance(next(reversed(self.held), None), LoggedRound), start)
        if start is None:
            self._skipped["attachment:instructions"] += 1
            return
        start.startup, start.inferred = attachments.startup_files(given, self._relocate), False
        start.removed = [self._relocate(path) for path in listed(given, "removed") if isinstance(path, str)]

    def _take_hook(self, given: Record) -> None:
        event = text(given, "hookEvent")
        holder: LoggedStart | LoggedEvent | None
        if text(given, "hookName") == "SessionStart:resume":
            holder = self._held_start(events.Resume) or self._add_start(events.Resume())
            holder.inferred = False
        elif event in ("SessionStart", "SubagentStart"):
            holder = self._held_start() or self._latest_event()
        else:
            holder = self._call_with_id(text(given, "toolUseID")) or self._latest_event() or self._held_start()
        if holder:
            holder.hooks += ((event, part) for part in attachments.hook_texts(given))
        else:
            self._skipped[f"attachment:{given['type']}"] += 1

    def _add_start(self, event: events.Event) -> LoggedStart:
        self._make_room()
        self.held.append(start := LoggedStart(event, self._time, self._version))
        self._reply = None
        return start

    def _add(self, logged: LoggedEvent) -> None:
        self._make_room()
        self._current_round().events.append(logged)

    def _make_room(self) -> None:
        if len(self.held) + len(self._held_events()) >= _MOST_HELD:
            self._release(answered=False)

    def _release(self, *, answered: bool) -> None:
        """Only once a request has been `answered` does the lack of startup files mean that there were none."""
        version = tuple(map(int, (self._version or "0").split(".")))
        last = self._held_start()
        if answered and last and last.startup is None and version >= LOGS_EVERYTHING:
            last.startup = []
        # Files that came without an event go with the next one.
        waiting = [part for part in self.held[-1:] if isinstance(part, LoggedRound) and not part.events]
        for part in self.held:
            part.model = self._model
            part.complete = version >= (LOGS_LAZY_FILES if self._delegated_by is None else LOGS_EVERYTHING)
            if isinstance(part, LoggedStart) or part.events:
                self.ready.append(part)
        self.held = [*waiting]

    def _current_round(self) -> LoggedRound:
        if self.held and isinstance(last := self.held[-1], LoggedRound):
            return last
        self.held.append(new := LoggedRound())
        return new

    def _held_start(self, kind: type[events.Event] | type[object] = object) -> LoggedStart | None:
        """Return the latest start, if it has had no reply yet and is of this kind."""
        last = next((part for part in reversed(self.held) if isinstance(part, LoggedStart)), None)
        return last if last and isinstance(last.event, kind) else None

    def _held_events(self) -> list[LoggedEvent]:
        return [logged for part in self.held if isinstance(part, LoggedRound) for logged in part.events]

    def _call_with_id(self, call_id: str) -> LoggedEvent | None:
        return next((logged for logged in reversed(self._held_events()) if call_id and logged.call_id == call_id), None)

    def _latest_event(self) -> LoggedEvent | None:
        return next(reversed(self._held_events()), None)

    def _typed_skill(self) -> LoggedEvent | None:
        """Return the latest event, if it is a `/name` whose text has yet to come."""
        return logged if (logged := self._latest_event()) and logged.body == "" else None
