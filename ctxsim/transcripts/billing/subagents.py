"""The requests of a conversation's subagents, and what they called."""

from collections import Counter
from dataclasses import dataclass, field

from ctxsim.transcripts.billing import entries, usage
from ctxsim.transcripts.billing.usage import Usage
from ctxsim.transcripts.records import Record, listed, text


@dataclass
class SubagentRequests:
    by_reply: dict[str, tuple[str, Usage]] = field(default_factory=dict)
    """The model and the usage of each."""
    called: Counter[tuple[str, str]] = field(default_factory=Counter)

    def take_from_main_log(self, record: Record) -> None:
        """Older versions write a subagent's records into the main log, as they are or inside a `progress` record."""
        match record:
            case {"isSidechain": True}:
                self.take(record)
            case {"type": "progress", "data": {"type": "agent_progress", "message": dict(inner)}}:
                self.take(inner)

    def take(self, record: Record) -> None:
        if not usage.is_reply(record):
            return
        message = record.get("message")
        if reported := usage.of_reply(record):
            _, earlier = self.by_reply.get(usage.reply_id(record), ("", reported))
            final = reported._replace(output=max(reported.output, earlier.output))
            self.by_reply[usage.reply_id(record)] = text(message, "model"), final
        calls = (entries.call_of(block) for block in listed(message, "content") if text(block, "type") == "tool_use")
        self.called.update(filter(None, map(entries.called_by, calls)))
