"""The requests of a real conversation: the chart, one request in figures, and the words that go with them."""

from collections.abc import Iterator, Sequence

from ctxsim.report.account import CACHE_MISSES, logged_time
from ctxsim.report.html import request_chart
from ctxsim.report.html.markup import Markup, heading, joined, line, notes, page, picture, swatch, table
from ctxsim.report.html.request_chart import BILLED, CACHE_MISS, COMPACTION, FIGURES, figures
from ctxsim.report.html.view import View
from ctxsim.report.wording import clipped, counted, signed
from ctxsim.transcripts.billing.ledger import Request

NOTHING_TO_DRAW = "No reply in this transcript says how large its request was, so there is nothing to draw."
MARKED = "Compactions and cache misses"
COLUMNS = ("cause", ">tokens", ">change")


def view(requests: Sequence[Request], remarks: Sequence[str]) -> View:
    """Return the whole conversation, its last request and its marks."""
    if not requests:
        return View(page(heading(NOTHING_TO_DRAW), notes(remarks)), None)
    chart = request_chart.picture(requests)
    marked = [(f"request {request.number:,}", marks(request)) for request in requests if marks(request)]
    parts = (_overview(requests, chart), _details(requests, len(requests)), table((MARKED, ""), marked))
    return View(page(*parts, notes((*chart_notes(requests), *remarks))), chart)


def at(requests: Sequence[Request], number: int, shown: tuple[int, int], remarks: Sequence[str]) -> Markup:
    """Return the chart from the first to the last request of `shown`, and the figures of request `number`."""
    part = requests[shown[0] - 1 : shown[1]]
    overview = _overview(part, request_chart.picture(part, number))
    return page(overview, _details(requests, number), notes((*chart_notes(part), *remarks)))


def totals(requests: Sequence[Request]) -> dict[str, str]:
    """Return the main figures, by the words that follow them."""
    compactions = sum(request.compacted for request in requests)
    misses = sum(request.cache_miss is not None for request in requests)
    return {
        "request" if len(requests) == 1 else "requests": f"{len(requests):,}",
        "tokens in the largest": f"{max(request.billed for request in requests):,}",
        COMPACTION if compactions == 1 else "compactions": f"{compactions:,}",
        CACHE_MISS if misses == 1 else "cache misses": f"{misses:,}",
    }


def description(requests: Sequence[Request]) -> str:
    """Say what the chart shows, for a reader who cannot see it."""
    first, last = requests[0], requests[-1]
    return (
        f"Tokens in context by cause, from {first.billed:,} in request {first.number:,} "
        f"to {last.billed:,} in request {last.number:,}"
    )


def about(request: Request) -> str:
    return f"{logged_time(request.time, 'seconds') or 'unknown time'} · {clipped(request.model, 60) or 'unknown model'}"


def marks(request: Request) -> str:
    """Say why a request is marked. Return nothing if it is not."""
    sentences = ["The first request after a compaction."] if request.compacted else []
    if request.cache_miss:
        sentences.append(f"It missed the cache, likely after {CACHE_MISSES[request.cache_miss]}.")
    return " ".join(sentences)


def figure_rows(requests: Sequence[Request], number: int) -> Iterator[tuple[str, str, str]]:
    """Yield the name and the tokens of each of a request's figures, and their change since the request before."""
    now = figures(requests[number - 1])
    before = figures(requests[number - 2]) if number > 1 else now
    for name, value, earlier in zip(FIGURES, now, before, strict=True):
        yield name, f"{value:,}", signed(value - earlier) if value != earlier else ""


def chart_notes(requests: Sequence[Request]) -> Iterator[str]:
    yield "The line is what the API billed. The bands are estimates, and what they leave over is unexplained."
    if any(request.unexplained < 0 for request in requests):
        yield "Where more was counted than billed, the unexplained part lies below zero."
    if (span := request_chart.span(requests)) > 1:
        yield f"Each column shows the largest of {counted(span, 'request')}."


def _overview(requests: Sequence[Request], chart: Markup) -> Markup:
    summary = " · ".join(f"{figure} {label}" for label, figure in totals(requests).items())
    return joined(heading("The context over time", summary), picture(chart, description(requests)))


def _details(requests: Sequence[Request], number: int) -> Markup:
    request = requests[number - 1]
    rows = [
        (joined(swatch("transparent" if name == BILLED else FIGURES[name]), name), *cells)
        for name, *cells in figure_rows(requests, number)
    ]
    return joined(heading(f"Request {number:,}", about(request)), line(marks(request)), table(COLUMNS, rows))
