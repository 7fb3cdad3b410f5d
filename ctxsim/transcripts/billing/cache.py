"""Why a request wrote its input to the prompt cache again."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from ctxsim.transcripts.billing.usage import Usage
from ctxsim.transcripts.records import Record, text


class CacheMiss(StrEnum):
    """The likely cause."""

    COMPACTION = "compaction"
    MODEL_CHANGED = "model_changed"
    EXPIRED = "expired"
    VERSION_CHANGED = "version_changed"
    TOOLS_CHANGED = "tools_changed"
    SYSTEM_CHANGED = "system_changed"
    MESSAGES_CHANGED = "messages_changed"
    UNKNOWN = "unknown"


class Sent(NamedTuple):
    """What decides whether the cache of one request serves the next."""

    model: str
    version: str
    time: str | None
    lifetime: timedelta


def sent(record: Record, usage: Usage | None, before: Sent | None) -> Sent:
    lifetime = before.lifetime if before else timedelta(minutes=5)
    if usage and usage.cache_write:
        lifetime = timedelta(hours=1) if usage.cache_write_1h else timedelta(minutes=5)
    model, time = text(record.get("message"), "model"), text(record, "timestamp") or None
    return Sent(model, text(record, "version"), time, lifetime)


def miss(record: Record, usage: Usage, before: Sent, earlier_input: int, *, compacted: bool) -> CacheMiss | None:
    """Return None unless over half of the input is written, and that is not just because it is new."""
    if usage.cache_write * 2 <= usage.input or (usage.cache_read * 2 >= earlier_input and not compacted):
        return None
    now = sent(record, usage, before)
    if compacted:
        return CacheMiss.COMPACTION
    if now.model != before.model:
        return CacheMiss.MODEL_CHANGED
    if _pause(before.time, now.time) > before.lifetime:
        return CacheMiss.EXPIRED
    if now.version != before.version:
        return CacheMiss.VERSION_CHANGED
    match record["message"].get("diagnostics"):  # the API's own explanation, where Claude Code has asked for one
        case {"cache_miss_reason": {"type": "tools_changed" | "system_changed" | "messages_changed" as reason}}:
            return CacheMiss(reason)
    return CacheMiss.UNKNOWN


def _pause(earlier: str | None, later: str | None) -> timedelta:
    try:
        return datetime.fromisoformat(later or "") - datetime.fromisoformat(earlier or "")
    except (TypeError, ValueError):  # a time is missing, or only one has a zone
        return timedelta()
