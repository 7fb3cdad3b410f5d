"""The page of `replay --html`: one file, which loads nothing else.

The chart and the last request are drawn here, so they need no script. The script shows any other request, from figures
that are packed into the page. Of a log's text, only the session id, the names of models and any `arrivals` get there:
escaped here, or shown through `textContent`.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ctxsim.report.escaping import printable
from ctxsim.report.html import replay, request_chart, standalone, svg
from ctxsim.report.html.markup import Markup, joined, tag
from ctxsim.report.html.request_chart import FIGURES, MARKS
from ctxsim.report.wording import counted
from ctxsim.transcripts.billing.ledger import Request

_MARKED_ROWS = 50


def page(
    session: str, requests: Sequence[Request], remarks: Sequence[str], arrivals: Sequence[Sequence[str]] = ()
) -> str:
    """Return the page of a conversation that has a request. `arrivals` has lines on what came with each."""
    last, totals = requests[-1], replay.totals(requests)
    marked = [request for request in requests if replay.marks(request)]
    came = ["\n".join(map(printable, lines)) for lines in arrivals]
    more = len(marked) - _MARKED_ROWS
    return standalone.filled(
        __name__,
        title=joined(f"The context of conversation {session[:8]}"),
        started=joined(replay.about(requests[0])),
        totals=_lines(tag("div", tag("dt", label), tag("dd", figure)) for label, figure in totals.items()),
        description=joined(replay.description(requests)),
        plot=request_chart.plot(requests),
        legend=_lines(tag("span", _key(look), name) for name, look in {**FIGURES, **MARKS}.items()),
        count=str(last.number),
        number=f"{last.number:,}",
        about=joined(replay.about(last)),
        marks=joined(replay.marks(last)),
        arrivals=joined(*(tag("div", line) for lines in arrivals[-1:] for line in lines)),
        figures=_lines(_figure_row(*row) for row in replay.figure_rows(requests, last.number)),
        marked_title=replay.MARKED,
        marked=_lines(map(_marked_row, marked[:_MARKED_ROWS])),
        more=f"and {counted(more, 'more mark')}" if more > 0 else "" if marked else "There are none.",
        notes=_lines(tag("p", note) for note in (*replay.chart_notes(requests), *remarks)),
        data=_packed(requests, came),
    )


def _packed(requests: Sequence[Request], arrivals: Sequence[str]) -> str:
    """Return every request, as deflated JSON in base64. Most figures change little, so their changes are stored."""
    columns = zip(*map(request_chart.figures, requests), strict=True)
    data = {
        "changes": [[now - before for before, now in pairwise((0, *column))] for column in columns],
        "about": [printable(replay.about(request)) for request in requests],
        "marks": [replay.marks(request) for request in requests],
        "arrivals": arrivals,
    }
    return b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()


def _figure_row(name: str, tokens: str, change: str) -> Markup:
    return tag("tr", tag("th", _key(FIGURES[name]), name, scope="row"), tag("td", tokens), tag("td", change))


def _marked_row(request: Request) -> Markup:
    button = tag("button", f"Request {request.number:,}", type="button", value=request.number)
    return tag("li", button, tag("span", replay.marks(request)))


def _key(look: str) -> Markup:
    return tag("svg", svg.key(6, 6, look), width=12, height=12, class_="key", aria_hidden="true")


def _lines(parts: Iterable[Markup]) -> str:
    return "\n".join(parts)
