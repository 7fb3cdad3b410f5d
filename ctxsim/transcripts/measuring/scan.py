"""One pass over a log, for what hooks, MCP servers and summaries took. Of the texts, only hooks' commands are kept."""

import json
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from ctxsim import tokens
from ctxsim.engine.config import json_files
from ctxsim.engine.hooks import hook_output
from ctxsim.transcripts import attachments
from ctxsim.transcripts.billing import entries, usage
from ctxsim.transcripts.billing.entries import TokenCause
from ctxsim.transcripts.billing.ledger import RequestLedger
from ctxsim.transcripts.records import Record, listed, text, words

_TOOLS = ("Read", "Edit", "Write", "NotebookEdit", "Bash", "Grep", "Glob", "Skill", "Agent")
"""The tools whose calls are simulated."""
_AROUND_COMPACT = re.compile(r"[ \n](?=(?:Pre|Post)Compact \[)")
_COMPACT_HOOK = re.compile(r"((?:Pre|Post)Compact) \[(.*?)\] (?:completed successfully|failed)(?:: (.*))?", re.DOTALL)
_NOT_SETUP = (TokenCause.PROMPTS, TokenCause.REPLIES, TokenCause.FILES_READ, TokenCause.RESULTS)


class Moment(NamedTuple):
    """A hook event, and what a matcher sees of it."""

    event: str
    subject: str | None = None


class ServerPart(NamedTuple):
    tokens: int
    is_in_first_request: bool


class FirstRequest(NamedTuple):
    billed: int
    said: int
    """The prompt, and all else that belongs to this conversation and not to the set-up."""
    hooks: int


class LogScan:
    def __init__(self, counter: tokens.Counter) -> None:
        self._count, self._ledger = counter.with_small_cache().count, RequestLedger(counter)
        self.moments: Counter[Moment] = Counter()
        """How often each came about."""
        self.hook_tokens: defaultdict[Moment, Counter[str]] = defaultdict(Counter)
        """By what the log calls the hook. The key is empty where it names none."""
        self.hook_runs: Counter[tuple[Moment, str]] = Counter()
        self.async_events: set[str] = set()
        self.tool_names: defaultdict[str, dict[str, ServerPart]] = defaultdict(dict)
        """By the server and the tool."""
        self.tool_definitions: defaultdict[str, dict[str, ServerPart]] = defaultdict(dict)
        self.instructions: dict[str, ServerPart] = {}
        self.summaries: list[int] = []
        self.first: FirstRequest | None = None
        """None if the log has no usable size of its first request."""
        self.has_attachments = self.has_tool_search = self.has_definitions = self.starts_with_image = False
        self._has_reply = False
        self._source: str | None = None
        self._authors: dict[tuple[str, str], str] = {}
        """The hook whose JSON held each text, until that text is logged as context."""
        self._calls: dict[str, str] = {}
        self._seen: set[int] = set()

    def take(self, record: Record) -> None:
        kind, uuid = text(record, "type"), text(record, "uuid")
        if not uuid or record.get("isSidechain") or hash(uuid) in self._seen:
            return
        self._seen.add(hash(uuid))
        if not self._has_reply:
            self._ledger.take(record)
        if usage.is_reply(record):
            self._take_reply(record)
        elif kind == "user":
            self._take_user_record(record)
        elif kind == "attachment" and text(record.get("attachment"), "type"):
            self.has_attachments = True
            self._take_attachment(record["attachment"])
        elif text(record, "subtype") == "compact_boundary":
            self._start("compact")
            if text(record.get("compactMetadata"), "trigger") == "manual":
                self.moments.update([Moment("PreCompact", "manual"), Moment("PostCompact", "manual")])

    def _start(self, source: str) -> None:
        self.moments[Moment("SessionStart", source)] += 1
        self._source = source

    def _take_reply(self, record: Record) -> None:
        if not self._has_reply:
            self._has_reply, self.first = True, self._first_request()
            if self._source is None:
                self._start("startup")
        self._source = None
        for block in listed(record.get("message"), "content"):
            if text(block, "type") == "tool_use" and (tool := entries.call_of(block).tool) in _TOOLS:
                self._calls[text(block, "id")] = tool
                self.moments[Moment("PreToolUse", tool)] += 1

    def _first_request(self) -> FirstRequest | None:
        request = next(iter(self._ledger.requests), None)
        if request is None or request.unexplained <= 0:  # a gateway may report a size that cannot be true
            return None
        said = sum(
            size
            for (cause, kind, _), size in self._ledger.held.items()
            if cause in _NOT_SETUP or (cause is TokenCause.INSTRUCTIONS and kind != "startup_file")
        )
        return FirstRequest(request.billed, said, request.split[TokenCause.HOOKS])

    def _take_user_record(self, record: Record) -> None:
        message = record.get("message")
        blocks, content = listed(message, "content"), words(message)
        self.starts_with_image |= not self._has_reply and any(text(block, "type") != "text" for block in blocks)
        results = [block for block in blocks if text(block, "type") == "tool_result"]
        for block in results:
            if tool := self._calls.pop(text(block, "tool_use_id"), None):
                self.moments[Moment("PostToolUseFailure" if block.get("is_error") else "PostToolUse", tool)] += 1
                self.moments[Moment("PostToolBatch")] += not self._calls
        if record.get("isCompactSummary"):
            self.summaries.append(self._count(content))
        elif content.startswith("<local-command-stdout>"):
            parts = _AROUND_COMPACT.split(content.removesuffix("</local-command-stdout>"))
            for found in filter(None, map(_COMPACT_HOOK.fullmatch, parts)):
                self._add_run(Moment(found[1], "manual"), found[2], found[3] or "")
        elif content and not (results or record.get("isMeta") or content.startswith(("<command-name>", "[Request "))):
            self.moments[Moment("UserPromptSubmit")] += 1

    def _take_attachment(self, given: Record) -> None:
        is_first = not self._has_reply
        match given["type"]:
            case "hook_success" | "hook_blocking_error" | "hook_additional_context":
                self._take_hook(given)
            case "async_hook_response":
                self.async_events.add(text(given, "hookEvent"))
            case "deferred_tools_delta":
                self.has_tool_search = True
                for name, line in entries.pairs(given, "addedNames", "addedLines"):
                    if server := entries.server_of(name):
                        self.tool_names[server].setdefault(name, ServerPart(self._count(line + "\n"), is_first))
            case "mcp_instructions_delta":
                for name, block in entries.pairs(given, "addedNames", "addedBlocks"):
                    self.instructions.setdefault(entries.server_key(name), ServerPart(self._count(block), is_first))
            case "prompt_snapshot" if tools := listed(given, "tools"):
                # The tools of a request are logged after its reply.
                is_first, self.has_definitions = not self.has_definitions, True
                for tool in tools:
                    name = text(tool, "name")
                    if (server := entries.server_of(name)) and name not in self.tool_names.get(server, ()):
                        sent = json.dumps(tool.get("schema", tool), ensure_ascii=False, separators=(",", ":"))
                        self.tool_definitions[server].setdefault(name, ServerPart(self._count(sent), is_first))

    def _take_hook(self, given: Record) -> None:
        event, subject = text(given, "hookEvent"), text(given, "hookName").partition(":")[2] or None
        if event == "SessionStart":
            if subject and subject != self._source:
                self._start(subject)
            subject = self._source or ("resume" if self._has_reply else "startup")
        moment, texts = Moment(event, "Agent" if subject == "Task" else subject), attachments.hook_texts(given)
        if given["type"] == "hook_additional_context":
            for part in (part for part in texts if not attachments.agents_md_path(given, part)):
                self.hook_tokens[moment][self._author(event, part)] += self._count(part)
            return
        name = text(given, "command") or text(given.get("blockingError"), "command")
        self._add_run(moment, name, "\n".join(texts))
        output = json_files.object_or_empty(text(given, "stdout"))
        if context := text(output.get("hookSpecificOutput"), "additionalContext"):
            self._authors[event, context] = name

    def _add_run(self, moment: Moment, name: str, output: str) -> None:
        self.hook_runs[moment, name] += 1
        self.hook_tokens[moment][name] += self._count(output) if output else 0

    def _author(self, event: str, context: str) -> str:
        """Context has no name in the log. An earlier record has the JSON that it came in, except at a prompt."""
        for key in [key for key in self._authors if key[0] == event]:
            kept = hook_output.capped(key[1])
            if key[1].strip() == context.strip() or (kept != key[1] and kept in context):
                return self._authors.pop(key)
        return ""
