"""What the API billed for a real conversation, in words."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ctxsim.analysis import prices
from ctxsim.report.wording import clipped, counted, listed
from ctxsim.transcripts.billing.account import Account
from ctxsim.transcripts.billing.cache import CacheMiss
from ctxsim.transcripts.billing.entries import LedgerEntry, TokenCause
from ctxsim.transcripts.billing.ledger import Arrivals, Request

CAUSES: Mapping[TokenCause, str] = {
    TokenCause.OWN: "Claude Code's own prompt and tools",
    TokenCause.INSTRUCTIONS: "instructions",
    TokenCause.LISTINGS: "listings of skills and agents",
    TokenCause.MCP: "MCP",
    TokenCause.HOOKS: "hooks",
    TokenCause.PROMPTS: "prompts",
    TokenCause.REPLIES: "the model's replies",
    TokenCause.FILES_READ: "files read",
    TokenCause.RESULTS: "other results",
}
UNEXPLAINED = "unexplained"
CACHE_MISSES: Mapping[CacheMiss, str] = {
    CacheMiss.COMPACTION: "a compaction",
    CacheMiss.MODEL_CHANGED: "a change of model",
    CacheMiss.EXPIRED: "a pause that outlasted the cache",
    CacheMiss.VERSION_CHANGED: "a new version of Claude Code",
    CacheMiss.TOOLS_CHANGED: "a change of the tools",
    CacheMiss.SYSTEM_CHANGED: "a change of the system prompt",
    CacheMiss.MESSAGES_CHANGED: "a change of earlier messages",
    CacheMiss.UNKNOWN: "something that the transcript does not show",
}
REQUEST_COLUMNS = ("own", "instr", "lists", "MCP", "hooks", "prmpt", "reply", "files", "other", "?")
"""Short names for the causes, and for what is unexplained."""
_ENTRIES = {
    "skill": "the listing's entry for {}",
    "agent": "the listing's entry for {}",
    "skill_body": "the skill {}",
    "mcp_server": "the MCP server {}",
    "hook": "the hook {}",
    "tool": "results of {}",
}
_MOST_CAUSES = 3
_MOST_LARGEST, _SHOWN_OF_PROMPT = 5, 300


class SplitRow(NamedTuple):
    label: str
    first: int
    since: int
    last: int
    share: str


class AccountReport(NamedTuple):
    headline: str
    split_title: str
    split_columns: Sequence[str]
    split: Sequence[SplitRow]
    """The last row is the billed total. Empty if the transcript has no sizes."""
    largest_title: str
    largest: Sequence[tuple[str, int]]
    misses_title: str
    misses: Sequence[str]


class RequestRow(NamedTuple):
    number: int
    billed: int
    figures: Sequence[str]
    """One for each of `REQUEST_COLUMNS`."""
    remark: str


def report(account: Account, name: Callable[[str], str], subagents_without_log: int) -> AccountReport:
    """`name` gives a path of the transcript as it is shown."""
    is_compacted = any(request.compacted for request in account.requests)
    missed = sum(request.cache_miss is not None for request in account.requests)
    return AccountReport(
        _headline(account, at_least=bool(subagents_without_log or account.unpriced_models or account.without_usage)),
        "Tokens by cause, since the last compaction" if is_compacted else "Tokens by cause",
        ("at first", "added", "at last", "share"),
        list(_split(account)),
        "The largest in the last request",
        [(_label(entry, name), entry.tokens) for entry in account.largest[:_MOST_LARGEST]],
        f"{counted(missed, 'request')} missed the cache",
        list(_misses(account.requests)),
    )


def missing_usage(account: Account) -> Iterator[str]:
    if account.without_usage:
        replies = "1 reply has" if account.without_usage == 1 else f"{account.without_usage:,} replies have"
        yield f"{replies} no usage in the transcript, so what the API billed for them is left out."


def missing_prices(account: Account) -> Iterator[str]:
    if models := account.unpriced_models:
        yield f"There is no list price for {listed([model or 'a model without a name' for model in models])}."


def notes(account: Account) -> Iterator[str]:
    yield from missing_usage(account)
    yield from missing_prices(account)
    if account.cost:
        yield "Costs are at Anthropic's list prices, from {} ({}). A subscription pays otherwise.".format(
            *prices.source()
        )


def request_rows(account: Account) -> Iterator[RequestRow]:
    for request in account.requests:
        remark = f"missed the cache after {CACHE_MISSES[request.cache_miss]}" if request.cache_miss else ""
        figures = [_short(tokens) for tokens in (*request.counts, request.unexplained)]
        yield RequestRow(request.number, request.billed, figures, remark or ("compacted" if request.compacted else ""))


def causes_of(request: Request) -> list[tuple[str, int]]:
    """Return each cause that has tokens in a request, and then what is unexplained."""
    counted_ones = [(CAUSES[cause], tokens) for cause, tokens in request.split.items() if tokens]
    return [*counted_ones, (UNEXPLAINED, request.unexplained)]


def arrival_lines(arrivals: Arrivals, name: Callable[[str], str]) -> list[str]:
    prompts = (f"Prompt: {clipped(' '.join(prompt.split()), _SHOWN_OF_PROMPT)}" for prompt in arrivals.prompts)
    return [*prompts, *(f"+{entry.tokens:,}: {_label(entry, name)}" for entry in arrivals.largest)]


def logged_time(logged: str | None, precision: str = "minutes") -> str | None:
    """Return a time of the transcript in UTC, or as it stands if it has no zone. None if it is no time."""
    try:
        time = datetime.fromisoformat(logged or "")
        plain = (time.astimezone(UTC) if time.tzinfo else time).replace(tzinfo=None).isoformat(" ", precision)
    except (ValueError, OverflowError):
        return None
    return f"{plain} UTC" if time.tzinfo else plain


def dollars(amount: float) -> str:
    return f"${amount:,.2f}"


def _headline(account: Account, *, at_least: bool) -> str:
    if not account.requests:
        return "The transcript does not say what the API billed."
    requests = counted(len(account.requests), "request")
    billed = f"The API billed {counted(account.billed, 'input token')} for the last of {requests}."
    if not account.cost:
        return billed
    delegated = f", {dollars(account.subagent_cost)} of it in subagents" if account.subagent_requests else ""
    return f"{billed} In all they cost {'at least ' if at_least else ''}{dollars(account.cost)}{delegated}."


def _split(account: Account) -> Iterator[SplitRow]:
    if not account.requests:
        return

    def row(label: str, since: int, last: int) -> SplitRow:
        return SplitRow(label, last - since, since, last, f"{last / account.billed:.0%}")

    latest = account.requests[-1]
    for cause, tokens in latest.split.items():
        if tokens or account.growth[cause]:
            yield row(CAUSES[cause], account.growth[cause], tokens)
    yield row(UNEXPLAINED, account.unexplained, latest.unexplained)
    yield row("billed", account.billed - account.first, account.billed)


def _label(entry: LedgerEntry, name: Callable[[str], str]) -> str:
    return _ENTRIES[entry.kind].format(entry.name) if entry.kind in _ENTRIES else name(entry.name)


def _misses(requests: Sequence[Request]) -> Iterator[str]:
    written = Counter[CacheMiss]()
    for request in requests:
        if request.cache_miss:
            written[request.cache_miss] += request.usage.cache_write
    for cause, tokens in written.most_common(_MOST_CAUSES):
        numbers = [str(request.number) for request in requests if request.cache_miss is cause]
        which = f"{'request' if len(numbers) == 1 else 'requests'} {listed(numbers, 3)}"
        yield f"{which}: {tokens:,} tokens written again, likely after {CACHE_MISSES[cause]}"
    if len(written) > _MOST_CAUSES:
        yield "The table of requests has the others."


def _short(tokens: int) -> str:
    if abs(tokens) < 1_000:
        return str(tokens)
    return f"{tokens / 1_000:.1f}k" if abs(tokens) < 9_950 else f"{tokens / 1_000:.0f}k"
