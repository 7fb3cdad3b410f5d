"""A conversation's requests as bands that are stacked by cause, under a line for what was billed.

The plot fills the `<svg>` that holds it, and its labels are placed by percentages, so they keep their size on a phone.
"""

from collections.abc import Iterator, Mapping, Sequence

from ctxsim.report.account import CAUSES, UNEXPLAINED
from ctxsim.report.html import charts, svg
from ctxsim.report.html.markup import GREY, RED, RULE, WIDTH, Markup, joined, tag
from ctxsim.transcripts.billing.entries import TokenCause
from ctxsim.transcripts.billing.ledger import Request

BILLED, COMPACTION, CACHE_MISS = "billed", "compaction", "cache miss"
_COLOURS = {
    TokenCause.OWN: "#6b7f99",
    TokenCause.INSTRUCTIONS: charts.BLUE,
    TokenCause.LISTINGS: charts.PURPLE,
    TokenCause.MCP: "#7fb8f0",
    TokenCause.HOOKS: charts.PINK,
    TokenCause.PROMPTS: "#e6c843",
    TokenCause.REPLIES: charts.TEAL,
    TokenCause.FILES_READ: charts.ORANGE,
    TokenCause.RESULTS: "#9c6644",
}
_PALE = "rgba(140,140,140,0.45)"
_MOST_COLUMNS, _MOST_DASHED = 400, 20
_LEFT, _TOP, _WIDE, _HIGH = 64, 34, WIDTH - 84, 220


def _billed_line(path: str) -> Markup:
    """A dark line on a light one can be seen on every band and on every background."""
    common = {"d": path, "fill": "none", "vector_effect": "non-scaling-stroke", "stroke_linejoin": "round"}
    halo = tag("path", **common, stroke="#fff", stroke_width=3.0, class_="halo")
    return joined(halo, tag("path", **common, stroke="#1c2128", stroke_width=1.5, class_=BILLED))


FIGURES: Mapping[str, str] = {
    **{CAUSES[cause]: _COLOURS[cause] for cause in TokenCause},
    UNEXPLAINED: _PALE,
    BILLED: _billed_line("M-5 0H5"),
}
"""The name and the `svg.key` of each of a request's `figures`."""
MARKS: Mapping[str, Markup] = {
    COMPACTION: tag("path", d="M-5-4H5L0 5z", fill=GREY),
    CACHE_MISS: tag("path", d="M-5 0L0-5L5 0L0 5z", fill=RED),
}


def figures(request: Request) -> tuple[int, ...]:
    return (*request.counts, request.unexplained, request.billed)


def span(requests: Sequence[Request]) -> int:
    """Return how many neighbours share a column. It shows the one that was billed most."""
    return -(-len(requests) // _MOST_COLUMNS)


def picture(requests: Sequence[Request], chosen: int | None = None) -> Markup:
    """Return the plot as an image with a legend. `chosen` is the number of a request to point at."""
    cursor = []
    if chosen is not None:
        x = _share(chosen - requests[0].number + 0.5, len(requests))
        cursor = [tag("line", x1=x, x2=x, y1=0, y2="100%", stroke=RED, stroke_width=1.5)]
    inner = tag("svg", plot(requests), *cursor, x=_LEFT, y=_TOP, width=_WIDE, height=_HIGH, overflow="visible")
    used = map(any, zip(*map(figures, requests), strict=True))
    legend = {name: look for (name, look), is_used in zip(FIGURES.items(), used, strict=True) if is_used}
    return svg.figure(_TOP + _HIGH + 38, {**legend, **MARKS}, inner)


def plot(requests: Sequence[Request]) -> Markup:
    """Return the bands, the line, the marks and the axes of requests that follow each other."""
    step = span(requests)
    starts = range(0, len(requests), step)
    shown = [max(requests[start : start + step], key=lambda request: request.billed) for start in starts]
    edges = [f"{_WIDE * start / len(requests):.1f}" for start in (*starts, len(requests))]
    lowest = min(0, *(request.unexplained for request in shown))
    largest = max(max(request.billed, sum(request.counts)) for request in shown)
    gap = svg.ticks(largest - lowest, 6).step
    highest = -(-largest // gap) * gap

    def heights(values: Sequence[int]) -> list[str]:
        return [f"{_HIGH * (highest - value) / (highest - lowest):.1f}" for value in values]

    def band(name: str, colour: str, below: Sequence[int], above: Sequence[int]) -> Markup:
        outline = f"M{_steps(edges, heights(above))}L{_steps(edges[::-1], heights(below)[::-1])}z"
        return tag("path", d=outline, fill=colour, data_band=name) if below != above else Markup()

    bands, counted = [], [0] * len(shown)
    for index, cause in enumerate(TokenCause):
        below, counted = counted, [total + request.counts[index] for total, request in zip(counted, shown, strict=True)]
        bands.append(band(cause, _COLOURS[cause], below, counted))
    billed = [request.billed for request in shown]
    bands.append(band(UNEXPLAINED, _PALE, counted, list(map(max, counted, billed))))
    bands.append(band("overcounted", _PALE, [min(request.unexplained, 0) for request in shown], [0] * len(shown)))
    bands.append(_billed_line(f"M{_steps(edges, heights(billed))}"))
    stretched = tag("svg", *bands, viewBox=f"0 0 {_WIDE} {_HIGH}", preserveAspectRatio="none", overflow="visible")
    return joined(*_token_axis(lowest, highest, gap), stretched, *_request_axis(requests), *_marks(requests))


def _steps(edges: Sequence[str], heights: Sequence[str]) -> str:
    """Return a path, without its first letter, that is level between each two edges."""
    changes = (f"H{edges[at]}V{heights[at]}" for at in range(1, len(heights)) if heights[at] != heights[at - 1])
    return f"{edges[0]} {heights[0]}{''.join(changes)}H{edges[-1]}"


def _token_axis(lowest: int, highest: int, gap: int) -> Iterator[Markup]:
    for value in range(highest, lowest - 1, -gap):
        y = _share(highest - value, highest - lowest)
        yield tag("line", x1=0, x2="100%", y1=y, y2=y, stroke=RULE)
        yield tag("text", f"{value:,}", x=-6, y=y, dy=4, text_anchor="end")
    yield svg.text(-6, -18, "tokens", "end")


def _request_axis(requests: Sequence[Request]) -> Iterator[Markup]:
    first, gap = requests[0].number, svg.ticks(len(requests), 6).step
    for number in range(-(-first // gap) * gap, requests[-1].number + 1, gap):
        x = _share(number - first + 0.5, len(requests))
        yield tag("text", f"{number:,}", x=x, y="100%", dy=16, text_anchor="middle")
    yield tag("text", "request", x="100%", y="100%", dy=32, text_anchor="end")


def _marks(requests: Sequence[Request]) -> Iterator[Markup]:
    """Each kind has a lane above the plot. A column has one mark of a kind, for the first such request in it."""
    step, backwards = span(requests), list(enumerate(requests))[::-1]
    compactions = {at // step: at for at, request in backwards if request.compacted}
    misses = {at // step: at for at, request in backwards if request.cache_miss}
    for name, y, found in ((COMPACTION, -8, compactions), (CACHE_MISS, -21, misses)):
        places = [_share(at + 0.5, len(requests)) for at in sorted(found.values())]
        yield tag("g", *(svg.placed(MARKS[name], x, y) for x in places), data_marks=name)
    for at in compactions.values() if len(compactions) <= _MOST_DASHED else ():
        x = _share(at + 0.5, len(requests))
        yield tag("line", x1=x, x2=x, y1=0, y2="100%", stroke=GREY, stroke_dasharray="4 3")


def _share(part: float, whole: float) -> str:
    return f"{100 * part / whole:.2f}%"
