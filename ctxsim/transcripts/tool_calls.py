"""Reading a tool call and its result from a log."""

import re

from ctxsim.engine import events
from ctxsim.engine.event_base import Event
from ctxsim.transcripts.logged import LoggedEvent, OtherCall
from ctxsim.transcripts.records import Record, listed, text, words
from ctxsim.transcripts.relocation import Relocation

_LINE_NUMBER = re.compile(r"^ *[0-9]+[\t→]", re.MULTILINE)
_WHOLE_NUMBER = re.compile(r"\s*([+-]?[0-9]{1,15})(\.0*)?\s*")


def logged_call(block: Record, record: Record, relocate: Relocation) -> LoggedEvent:
    """Read a `tool_use` block of `record`."""
    given, folder = block.get("input"), text(record, "cwd")
    event = _event(text(block, "name"), given, folder, relocate)
    call = LoggedEvent(event, text(record, "timestamp") or None, relocate(folder), call_id=text(block, "id"))
    call.uuid = text(record, "uuid")
    if isinstance(event, events.Read) and isinstance(given, dict):
        numbers = {key: _whole_number(given[key]) for key in ("offset", "limit") if key in given}
        # Claude Code ignores a number below 1 (tests/transcripts/partial-and-parallel).
        call.event = events.Read(event.path, **{key: value for key, value in numbers.items() if value and value > 0})
        call.is_malformed = None in numbers.values()
    elif isinstance(event, events.Edit):
        call.replacements = [
            (text(edit, "old_string"), text(edit, "new_string"), -1 if edit.get("replace_all") else 1)
            for edit in listed(given, "edits") or [given]
            if isinstance(edit, dict)
        ]
        call.sent = "".join(old + new for old, new, _ in call.replacements)
    elif isinstance(event, events.Write):
        call.sent = text(given, "content") or text(given, "new_source")
    return call


def add_result(call: LoggedEvent, block: Record, outcome: object) -> None:
    """Add a `tool_result` block, and the `toolUseResult` beside it, which a subagent's log lacks."""
    call.failed = block.get("is_error") is True
    if call.failed and call.is_malformed:  # It was refused before it began, so it triggers nothing.
        call.event = OtherCall(events.Read.tool)
    has_media = any(text(part, "type") in ("image", "document") for part in listed(block, "content"))
    call.result = None if has_media else words(block)
    call.agent_id = text(outcome, "agentId")
    match outcome:
        case {"originalFile": str(before)}:
            call.found = before
        case {"type": "text", "file": {"content": str(content)} as file}:
            call.result, call.found = content, content if is_whole(file) else None
        case {"type": "file_unchanged"}:
            call.result = ""
        case _ if isinstance(call.event, events.Read) and call.result and not call.failed:
            call.result = unnumbered(call.result)


def is_whole(file: Record) -> bool:
    return file.get("numLines") == file.get("totalLines")


def unnumbered(lines: str) -> str:
    return _LINE_NUMBER.sub("", lines)


def _whole_number(value: object) -> int | None:
    """Claude Code also takes one that is written as a string."""
    found = _WHOLE_NUMBER.fullmatch(str(value)) if isinstance(value, str | int | float) else None
    return int(found[1]) if found else None


def _event(tool: str, given: object, folder: str, relocate: Relocation) -> Event:
    written = text(given, "file_path") or text(given, "notebook_path") or text(given, "path")
    path = relocate(written, folder)
    if "\0" in path:
        return OtherCall(tool)
    match tool, given:
        case "Read", _ if written:
            return events.Read(path)
        case "Write", {"content": str(content)} if written:
            return events.Write(path, content)
        case "NotebookEdit", _ if written:
            return events.Write(path)
        case "Edit" | "MultiEdit", _ if written:
            return events.Edit(path)
        case "Grep", _:
            return events.Grep(path)
        case "Glob", _:
            return events.Glob(path)
        case "Bash", {"command": str(command)}:
            return events.Bash(relocate.in_text(command, shell=True))
        case "Skill", {"skill": str(name)}:
            return events.Skill(name, text(given, "args"))
        case "Agent" | "Task", _:
            return events.Subagent(text(given, "subagent_type") or "general-purpose")
    return OtherCall(tool)
