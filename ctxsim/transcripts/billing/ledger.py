"""A conversation's requests, each with what the API billed and what the log says was in it."""

import json
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from ctxsim import tokens
from ctxsim.transcripts.billing import cache, entries, usage
from ctxsim.transcripts.billing.cache import CacheMiss
from ctxsim.transcripts.billing.entries import Call, LedgerEntry, TokenCause
from ctxsim.transcripts.billing.usage import Usage
from ctxsim.transcripts.records import Record, listed, preserved_ids, text, words

LISTED_KINDS = ("skill", "agent", "mcp_server")
_MOST_CHARACTERS_PER_TOKEN = 6
_AROUND_CALL, _AROUND_ARGUMENT = 25, 14
"""The tokens of a tool call beyond its input as JSON, from the `output_tokens` of short replies (docs/replay.md)."""
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_MOST_ARRIVALS, _START_OF_PROMPT = 5, 1_000
_MOST_RECENT = 200
"""Records that a compaction may keep, and calls that may wait for their results."""


class Request(NamedTuple):
    """One request of a real conversation."""

    number: int
    """From 1. Requests whose size is not logged are left out."""
    time: str | None
    model: str
    usage: Usage
    counts: tuple[int, ...]
    """The values of `split`. A long log has many requests, so they are stored without the keys."""
    compacted: bool
    """Whether it is the first request after a compaction."""
    cache_miss: CacheMiss | None
    """The likely cause, if over half of its input was written to the cache again."""

    @property
    def billed(self) -> int:
        """Its input tokens, as the API reported them."""
        return self.usage.input

    @property
    def output(self) -> int:
        return self.usage.output

    @property
    def split(self) -> Mapping[TokenCause, int]:
        """The tokens that the log shows in it, by their cause."""
        return dict(zip(TokenCause, self.counts, strict=True))

    @property
    def unexplained(self) -> int:
        """Below 0 if more was counted than billed."""
        return self.billed - sum(self.counts)


class Arrivals(NamedTuple):
    """What came with one request."""

    prompts: Sequence[str]
    """The start of each."""
    largest: Sequence[LedgerEntry]
    """Of the things with a name."""


@dataclass
class Listing:
    """An entry for a skill, an agent or an MCP server, and the indexes of the requests that held it."""

    entry: LedgerEntry
    start: int
    end: int | None = None


@dataclass
class _OpenReply:
    id: str
    uuid: str
    counts: tuple[int, ...]
    arrivals: Arrivals | None
    texts: list[str] = field(default_factory=list)
    output: int = 0
    framing: int = 0
    is_booked: bool = False
    is_unfinished: bool = False
    """Older versions log the output tokens of a reply's first moments, with a `stop_reason` of null."""

    def size(self, count: entries.Count) -> int:
        written = "".join(self.texts)
        if self.is_unfinished or self.output * _MOST_CHARACTERS_PER_TOKEN < len(written):
            return max(self.output, count(written) + self.framing)
        return self.output


class RequestLedger:
    """Give it each record of one conversation's log, in order."""

    def __init__(
        self,
        counter: tokens.Counter,
        unlogged: Sequence[LedgerEntry] = (),
        tokenizer_of: Callable[[str], str] | None = None,
    ) -> None:
        """`unlogged` is what every request holds and the log may not show: the overhead, and the startup files."""
        self._counter, self._unlogged, self._tokenizer_of = counter.with_small_cache(), unlogged, tokenizer_of
        self.requests: list[Request] = []
        self.without_usage = 0
        """The replies that do not say how large their request was."""
        self.most_billed: Counter[str] = Counter()
        """The largest request to each model."""
        self.listings: list[Listing] = []
        self.called: Counter[tuple[str, str]] = Counter()
        """How often each skill, agent and MCP server was called, by kind and name."""
        self.held: Counter[tuple[TokenCause, str, str]] = Counter()
        """The tokens in the latest request, by the cause, kind and name of their entries."""
        self.replies: set[int] = set()
        """The hashes of their ids."""
        self.arrivals: list[Arrivals] | None = None
        """One for each request. They hold text, so they are kept only if the caller puts a list here."""
        self._prompts: deque[str] = deque(maxlen=_MOST_ARRIVALS)
        self._totals = dict.fromkeys(TokenCause, 0)
        self._waiting: list[LedgerEntry] = []
        """What has come or gone since the latest request."""
        self._recent: deque[tuple[str, list[LedgerEntry]]] = deque(maxlen=_MOST_RECENT)
        self._calls: dict[str, Call] = {}
        self._results: dict[str, LedgerEntry] = {}
        """Those since the last compaction, by the id of their call."""
        self._seen: set[int] = set()
        self._branches: dict[int, int] = {}
        """For the parent of each prompt since the last compaction: the length of `_history` before that prompt."""
        self._history: list[LedgerEntry] = []
        self._reply: _OpenReply | None = None
        self._sent: cache.Sent | None = None
        self._is_at_start, self._has_compacted = True, False

    def take(self, record: Record) -> None:
        kind, uuid = text(record, "type"), text(record, "uuid")
        if not uuid or record.get("isSidechain") or hash(uuid) in self._seen:
            return
        self._seen.add(hash(uuid))
        if usage.is_reply(record):
            self._take_reply(record)
        elif kind == "user":
            self._take_user_record(record)
        elif kind == "attachment":
            self._add(uuid, entries.of_attachment(record, self._counter.count))
        elif text(record, "subtype") == "compact_boundary":
            self._compact(record.get("compactMetadata"))
        elif text(record, "subtype") == "microcompact_boundary":
            self._clear_results(uuid, listed(record.get("microcompactMetadata"), "compactedToolIds"))

    def _take_user_record(self, record: Record) -> None:
        found = list(entries.of_user_record(record, self._calls, self._counter.count))
        blocks = (block for block in listed(record.get("message"), "content") if text(block, "type") == "tool_result")
        self._results.update(zip((text(block, "tool_use_id") for block in blocks), found, strict=False))
        if any(entry.cause is TokenCause.PROMPTS for entry in found):
            self._end_reply()
            self._follow_rewind(text(record, "parentUuid"))
            if self.arrivals is not None:
                self._prompts.append(words(record.get("message"))[:_START_OF_PROMPT])
            for name in re.findall(r"<command-name>/?([^<]+)", words(record.get("message"))):
                self.called["skill", name] += 1
        self._add(record["uuid"], found)

    def _follow_rewind(self, parent: str) -> None:
        """A prompt that takes the place of an earlier one drops all that followed that one."""
        if not parent:
            return
        length = self._branches.setdefault(hash(parent), len(self._history))
        if length < len(self._history):
            dropped, self._history[length:] = self._history[length:], []
            self._branches = {known: at for known, at in self._branches.items() if at <= length}
            self._book(entry._replace(tokens=-entry.tokens) for entry in dropped)

    def _take_reply(self, record: Record) -> None:
        if self._reply is None or self._reply.id != usage.reply_id(record):
            self._begin_reply(record)
        assert self._reply
        if reported := usage.of_reply(record):
            self._take_usage(record, reported, self._reply)
        message = record.get("message")
        self._reply.is_unfinished = isinstance(message, dict) and message.get("stop_reason", "") is None
        for block in listed(message, "content"):
            if text(block, "type") == "tool_use":
                given = block.get("input")
                self._take_call(text(block, "id"), entries.call_of(block))
                self._reply.texts.append(_as_json(given))
                self._reply.framing += _AROUND_CALL + _AROUND_ARGUMENT * (len(given) if isinstance(given, dict) else 0)
            else:
                self._reply.texts.append(text(block, "text") or text(block, "thinking"))

    def _begin_reply(self, record: Record) -> None:
        self._end_reply()
        if self._is_at_start:
            has_startup_files = any(entry.kind == "startup_file" for entry in self._waiting)
            self._book(entry for entry in self._unlogged if not (has_startup_files and entry.kind == "startup_file"))
            self._is_at_start = False
        for cause, kind, name, count in self._waiting:
            self.held[cause, kind, name] += count
        arrivals = None if self.arrivals is None else self._arrived()
        self._waiting.clear()
        self._reply = _OpenReply(usage.reply_id(record), record["uuid"], tuple(self._totals.values()), arrivals)
        self.replies.add(hash(self._reply.id))
        self.without_usage += 1
        model = text(record.get("message"), "model")
        if self._tokenizer_of and model:
            self._counter = self._counter.for_tokenizer(self._tokenizer_of(model))

    def _arrived(self) -> Arrivals:
        named = (entry for entry in self._waiting if entry.name and entry.tokens > 0)
        found = Arrivals(tuple(self._prompts), nlargest(_MOST_ARRIVALS, named, key=lambda entry: entry.tokens))
        self._prompts.clear()
        return found

    def _take_usage(self, record: Record, reported: Usage, reply: _OpenReply) -> None:
        reply.output = max(reply.output, reported.output)
        if reply.is_booked:  # a later record of a reply has the final figures
            self.requests[-1] = self.requests[-1]._replace(usage=reported._replace(output=reply.output))
            return
        missed = None
        if self._sent:
            missed = cache.miss(record, reported, self._sent, self.requests[-1].billed, compacted=self._has_compacted)
        self._sent = now = cache.sent(record, reported, self._sent)
        number = len(self.requests) + 1
        self.requests.append(Request(number, now.time, now.model, reported, reply.counts, self._has_compacted, missed))
        if self.arrivals is not None and reply.arrivals:
            self.arrivals.append(reply.arrivals)
        self.most_billed[now.model] = max(self.most_billed[now.model], reported.input)
        reply.is_booked, self._has_compacted = True, False
        self.without_usage -= 1

    def _end_reply(self) -> None:
        """Add the latest reply, which the next request holds."""
        reply, self._reply = self._reply, None
        if reply:
            self._add(reply.uuid, [LedgerEntry(TokenCause.REPLIES, "reply", "", reply.size(self._counter.count))])

    def _take_call(self, call_id: str, call: Call) -> None:
        if len(self._calls) >= _MOST_RECENT:
            del self._calls[next(iter(self._calls))]
        self._calls[call_id] = call
        if called := entries.called_by(call):
            self.called[called] += 1

    def _clear_results(self, uuid: str, call_ids: Iterable[object]) -> None:
        """Some versions take old results out of the history, and log which."""
        cleared = (self._results.pop(call, None) for call in call_ids if isinstance(call, str))
        self._add(uuid, (entry._replace(tokens=-entry.tokens) for entry in cleared if entry))

    def _compact(self, about: object) -> None:
        self._end_reply()
        kept = preserved_ids(about)
        staying = [(uuid, found) for uuid, found in self._recent if uuid in kept]
        self._waiting = [LedgerEntry(*key, -count) for key, count in self.held.items()]
        self._totals, self._history, self._branches = dict.fromkeys(TokenCause, 0), [], {}
        self._is_at_start = self._has_compacted = True
        self._recent.clear()
        self._results.clear()
        for listing in self.listings:
            listing.end = len(self.requests) if listing.end is None else listing.end
        for uuid, found in staying:
            self._add(uuid, found)

    def _add(self, uuid: str, found: Iterable[LedgerEntry]) -> None:
        if added := list(found):
            self._recent.append((uuid, added))
            self._history += added
            self.listings += (Listing(entry, len(self.requests)) for entry in added if entry.kind in LISTED_KINDS)
            self._book(added)

    def _book(self, found: Iterable[LedgerEntry]) -> None:
        for entry in found:
            self._totals[entry.cause] += entry.tokens
            self._waiting.append(entry)
