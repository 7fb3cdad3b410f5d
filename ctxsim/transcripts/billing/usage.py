"""The figures that the API reports with a reply."""

from typing import NamedTuple

from ctxsim.transcripts.records import Record, text

_MOST_TOKENS = 10**12


class Usage(NamedTuple):
    uncached: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    """The part of `cache_write` that is kept for an hour."""
    output: int = 0

    @property
    def input(self) -> int:
        return self.uncached + self.cache_read + self.cache_write


def is_reply(record: Record) -> bool:
    """Claude Code logs some words of its own as a reply of `<synthetic>`. No request was made for those."""
    return text(record, "type") == "assistant" and text(record.get("message"), "model") != "<synthetic>"


def reply_id(record: Record) -> str:
    """Each block of a reply has a record of its own, and they share this."""
    return text(record.get("message"), "id") or text(record, "uuid")


def of_reply(record: Record) -> Usage | None:
    """Return None if the record does not say how large its request was."""
    message = record.get("message")
    given = message.get("usage") if isinstance(message, dict) else None
    if not isinstance(given, dict):
        return None
    written = _number(given, "cache_creation_input_tokens")
    usage = Usage(
        _number(given, "input_tokens"),
        _number(given, "cache_read_input_tokens"),
        written,
        min(written, _number(given.get("cache_creation"), "ephemeral_1h_input_tokens")),
        _number(given, "output_tokens"),
    )
    return usage if usage.input else None


def _number(holder: object, key: str) -> int:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if type(value) is int and 0 <= value < _MOST_TOKENS else 0
