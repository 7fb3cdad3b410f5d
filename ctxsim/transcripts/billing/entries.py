"""What one record of a log puts in context, counted from its text. No text is kept."""

import re
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from ctxsim.transcripts import attachments
from ctxsim.transcripts.records import Record, listed, text, words

Count = Callable[[str], int]

_PIXELS_PER_TOKEN = 750
"""From Anthropic's docs on images."""
_TAGS = 12
"""Around a tool's result, or a text that Claude Code attaches."""
_OWN_WORDS = re.compile(r"<(system-reminder|local-command-|task-notification)|\[Request interrupted")
_LISTED_NAME = re.compile(r"- (\S+?):?(?: |$)")


class TokenCause(StrEnum):
    OWN = "own"
    INSTRUCTIONS = "instructions"
    LISTINGS = "listings"
    MCP = "mcp"
    HOOKS = "hooks"
    PROMPTS = "prompts"
    REPLIES = "replies"
    FILES_READ = "files_read"
    RESULTS = "results"


class LedgerEntry(NamedTuple):
    cause: TokenCause
    kind: str
    """Such as `skill`, `agent`, `mcp_server`, `hook`, `summary`, `file` or `tool`."""
    name: str
    """The skill, agent, server, hook, path or tool. Empty for a prompt, a reply and Claude Code's own words."""
    tokens: int


class Call(NamedTuple):
    tool: str
    subject: str
    """The path that is read, or the skill or the agent that is called."""


def call_of(block: Record) -> Call:
    tool, given = text(block, "name"), block.get("input")
    if tool in ("Agent", "Task"):
        return Call("Agent", text(given, "subagent_type") or "general-purpose")
    return Call(tool, text(given, "skill").removeprefix("/") if tool == "Skill" else text(given, "file_path"))


def called_by(call: Call) -> tuple[str, str] | None:
    """Return the kind and the name of the skill, agent or MCP server that a call uses."""
    if server := server_of(call.tool):
        return "mcp_server", server
    return (call.tool.lower(), call.subject) if call.tool in ("Skill", "Agent") else None


def server_of(tool: str) -> str | None:
    """Return the server of a tool that is named `mcp__SERVER__TOOL`."""
    return tool.split("__")[1] if tool.startswith("mcp__") else None


def server_key(name: str) -> str:
    """Return a server's name as it is spelt in the names of its tools."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def of_user_record(record: Record, calls: Mapping[str, Call], count: Count) -> Iterator[LedgerEntry]:
    """`calls` has the latest tool calls by their ids. An entry for each result comes first."""
    message = record.get("message")
    for block in listed(message, "content"):
        if text(block, "type") == "tool_result":
            tokens = count(words(block)) + _picture(record.get("toolUseResult")) + _TAGS
            yield _result(calls.get(text(block, "tool_use_id")), tokens)
    if not (content := words(message)):
        return
    if record.get("isCompactSummary"):
        yield LedgerEntry(TokenCause.REPLIES, "summary", "", count(content))
    elif record.get("isMeta") and listed(message, "content"):  # a skill's text comes in blocks
        call = calls.get(text(record, "sourceToolUseID"))
        yield LedgerEntry(TokenCause.INSTRUCTIONS, "skill_body", call.subject if call else "", count(content))
    else:
        yield _typed(content, count, is_own=bool(record.get("isMeta")))


def of_attachment(record: Record, count: Count) -> Iterator[LedgerEntry]:
    """Newer versions log the whole text that an attachment becomes. The rest of that is Claude Code's own wording."""
    given = record.get("attachment")
    found = list(_attached(given, count)) if isinstance(given, dict) and text(given, "type") else []
    yield from found
    if rendered := "\n".join(words(part) for part in listed(record, "rendered")):
        wording = count(rendered) - sum(entry.tokens for entry in found)
    else:
        wording = _TAGS if found else 0
    if wording > 0:
        yield LedgerEntry(TokenCause.OWN, "reminder", "", wording)


def _result(call: Call | None, tokens: int) -> LedgerEntry:
    if call and call.tool == "Read":
        return LedgerEntry(TokenCause.FILES_READ, "file", call.subject, tokens)
    if call and server_of(call.tool):
        return LedgerEntry(TokenCause.MCP, "tool", call.tool, tokens)
    return LedgerEntry(TokenCause.RESULTS, "tool", call.tool if call else "", tokens)


def _typed(content: str, count: Count, *, is_own: bool = False) -> LedgerEntry:
    if content.startswith("<task-notification"):
        return LedgerEntry(TokenCause.RESULTS, "tool", "background tasks", count(content))
    if is_own or (_OWN_WORDS.match(content) and content.rstrip().endswith((">", "]"))):
        return LedgerEntry(TokenCause.OWN, "reminder", "", count(content))
    return LedgerEntry(TokenCause.PROMPTS, "prompt", "", count(content))


def _picture(result: object) -> int:
    match result:
        case {"type": "image", "file": {"dimensions": {"displayWidth": int(width), "displayHeight": int(height)}}}:
            return abs(width * height) // _PIXELS_PER_TOKEN
    return 0


def _attached(given: Record, count: Count) -> Iterator[LedgerEntry]:
    match given["type"]:
        case "instructions":
            for file in listed(given, "files"):
                yield LedgerEntry(
                    TokenCause.INSTRUCTIONS, "startup_file", text(file, "path"), count(text(file, "content"))
                )
        case "nested_memory":
            yield LedgerEntry(
                TokenCause.INSTRUCTIONS, "file", text(given, "path"), count(text(given.get("content"), "content"))
            )
        case "invoked_skills":
            for skill in listed(given, "skills"):
                yield LedgerEntry(
                    TokenCause.INSTRUCTIONS, "skill_body", text(skill, "name"), count(text(skill, "content"))
                )
        case "skill_listing":
            yield from _skills(text(given, "content"), listed(given, "names"), count)
        case "agent_listing_delta":
            for name, line in pairs(given, "addedTypes", "addedLines"):
                yield LedgerEntry(TokenCause.LISTINGS, "agent", name, count(line))
        case "deferred_tools_delta":
            for name, line in pairs(given, "addedNames", "addedLines"):
                server, tokens = server_of(name), count(line + "\n")
                yield (
                    LedgerEntry(TokenCause.MCP, "mcp_server", server, tokens)
                    if server
                    else LedgerEntry(TokenCause.OWN, "tools", "", tokens)
                )
        case "mcp_instructions_delta":
            for name, block in pairs(given, "addedNames", "addedBlocks"):
                yield LedgerEntry(TokenCause.MCP, "mcp_server", server_key(name), count(block))
        case "hook_success" | "hook_additional_context" | "hook_blocking_error":
            yield from _hook(given, count)
        case "file":
            file = given["content"].get("file") if isinstance(given.get("content"), dict) else None
            lines = enumerate(text(file, "content").split("\n"), 1)
            numbered = "\n".join(f"{number}\t{line}" for number, line in lines)
            yield LedgerEntry(TokenCause.FILES_READ, "file", text(given, "filename"), count(numbered))
        case "edited_text_file":
            yield LedgerEntry(TokenCause.FILES_READ, "file", text(given, "filename"), count(text(given, "snippet")))
        case "queued_command":
            yield _typed(words(given, "prompt"), count)


def pairs(given: Record, names: str, texts: str) -> Iterator[tuple[str, str]]:
    for name, content in zip(listed(given, names), listed(given, texts), strict=False):
        if isinstance(name, str) and isinstance(content, str):
            yield name, content


def _skills(listing: str, names: list[object], count: Count) -> Iterator[LedgerEntry]:
    """A description may have lines that look like entries, so the logged `names` decide, where there are any."""
    entries: list[tuple[str, list[str]]] = []
    known = sorted((name for name in names if isinstance(name, str)), key=len, reverse=True)
    for line in listing.split("\n"):
        if known:
            name = next((name for name in known if line == f"- {name}" or line.startswith(f"- {name}: ")), None)
        else:
            name = found[1] if (found := _LISTED_NAME.match(line)) else None
        if name:
            entries.append((name, [line]))
        elif entries:
            entries[-1][1].append(line)
    return (LedgerEntry(TokenCause.LISTINGS, "skill", name, count("\n".join(lines) + "\n")) for name, lines in entries)


def _hook(given: Record, count: Count) -> Iterator[LedgerEntry]:
    for part in attachments.hook_texts(given):
        if path := attachments.agents_md_path(given, part):
            yield LedgerEntry(TokenCause.INSTRUCTIONS, "file", path, count(part))
        else:
            yield LedgerEntry(
                TokenCause.HOOKS, "hook", text(given, "hookName") or text(given, "hookEvent"), count(part)
            )
