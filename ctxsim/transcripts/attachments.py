"""The attachments of a log that hold files or a hook's output."""

from collections.abc import Mapping

from ctxsim.engine.items import Scope
from ctxsim.transcripts import tool_calls
from ctxsim.transcripts.logged import LoggedAttachment, LoggedFile
from ctxsim.transcripts.records import AGENTS_MD_HOOKS, HEADED_BY_PATH, Record, listed, text
from ctxsim.transcripts.relocation import Relocation

_SCOPES: Mapping[str, Scope] = {"Managed": "managed", "User": "user", "Local": "local", "AutoMem": "auto_memory"}
_PLAIN_OUTPUT_ENTERS = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")


def startup_files(attachment: Record, relocate: Relocation) -> list[LoggedFile]:
    return [
        LoggedFile(relocate(text(file, "path")), text(file, "content"), _SCOPES.get(text(file, "type"), "project"))
        for file in listed(attachment, "files")
        if text(file, "path")
    ]


def lazy_files(attachment: Record, relocate: Relocation) -> list[LoggedFile]:
    match attachment:
        case {"type": "nested_memory", "path": str(path), "content": {"content": str(content)} as file} if path:
            raw = text(file, "rawContent") or (None if file.get("contentDiffersFromDisk") else content)
            parent = relocate(text(file, "parent")) if text(file, "parent") else None
            scope = _SCOPES.get(text(file, "type"), "project")
            return [LoggedFile(relocate(path), content, scope, raw, parent, by_pattern=bool(file.get("globs")))]
        case {"type": "hook_additional_context", "hookName": str(name)} if name in AGENTS_MD_HOOKS:
            # A nested AGENTS.md comes from a built-in plugin, so it is logged as a hook's output.
            headed = (HEADED_BY_PATH.fullmatch(part) for part in hook_texts(attachment))
            return [LoggedFile(relocate(found[1]), found[2], by_plugin=True) for found in headed if found]
    return []


def agents_md_path(attachment: Record, part: str) -> str | None:
    """Return the path of the nested AGENTS.md that a part of a hook's output is, if it is one."""
    found = HEADED_BY_PATH.fullmatch(part) if text(attachment, "hookName") in AGENTS_MD_HOOKS else None
    return found[1] if found else None


def attached(attachment: Record, relocate: Relocation) -> LoggedAttachment:
    path = relocate(text(attachment, "filename"))
    match attachment.get("content"):
        case {"file": {"content": str(content)} as file}:
            return LoggedAttachment(path, content, tool_calls.is_whole(file))
    return LoggedAttachment(path, None, whole=False)


def hook_texts(attachment: Record) -> list[str]:
    """Return what a hook's record put in context."""
    if attachment["type"] == "hook_additional_context":
        parts = listed(attachment, "content")
    elif attachment["type"] == "hook_blocking_error":
        parts = [text(attachment.get("blockingError"), "blockingError")]
    else:
        parts = [attachment.get("content")] if text(attachment, "hookEvent") in _PLAIN_OUTPUT_ENTERS else []
    return [part for part in parts if isinstance(part, str) and part]
