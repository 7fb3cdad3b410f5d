"""The shapes, axes and legends that charts are made of."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from itertools import count

from ctxsim.report.escaping import printable
from ctxsim.report.html.markup import GREY, RULE, WIDTH, Markup, joined, tag

LINE = 18
"""The height of a line of text."""
Scale = Callable[[float], float]


def figure(height: float, legend: Mapping[str, str], *shapes: Markup) -> Markup:
    """Return an SVG image: `shapes`, which are `height` tall, above a legend of names and their `key`s."""
    x, y, entries = 0.0, height + LINE, []
    for name, colour in legend.items():
        if x and x + 14 + measure(name) > WIDTH:
            x, y = 0, y + LINE
        entries += [key(x + 5, y - 4, colour), text(x + 14, y, name)]
        x += 30 + 1.08 * measure(name)  # Without Helvetica or Arial, the font is wider.
    full = round(y + 6 if legend else height)
    frame = {"xmlns": "http://www.w3.org/2000/svg", "width": WIDTH, "height": full, "viewBox": f"0 0 {WIDTH} {full}"}
    return tag("svg", *shapes, *entries, **frame, font_family="Helvetica,Arial,sans-serif", font_size=12, fill=GREY)


def key(x: float, y: float, look: str) -> Markup:
    """Return what stands beside a name in a legend: a square of a colour, or a shape that is drawn around (0, 0)."""
    return placed(look, x, y) if isinstance(look, Markup) else box(x - 5, y - 5, 10, 10, look)


def placed(shape: Markup, x: float | str, y: float | str) -> Markup:
    """Move a shape. Unlike a transform, this takes percentages."""
    return tag("svg", shape, x=x, y=y, overflow="visible")


def box(x: float, y: float, width: float, height: float, colour: str) -> Markup:
    return tag("rect", x=x, y=y, width=width, height=height, fill=colour)


def text(x: float, y: float, words: str, anchor: str = "start") -> Markup:
    return tag("text", words, x=x, y=y, text_anchor=anchor)


def dashes(x1: float, y1: float, x2: float, y2: float) -> Markup:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=GREY, stroke_width=1.5, stroke_dasharray="4 3")


def measure(words: str) -> float:
    """Estimate the width of a text. The reader's font is not known."""
    return sum(map(_width, printable(words)))


def fitted(words: str, room: float) -> str:
    """Shorten `words` to fit `room`. The end is kept, because that is where paths differ."""
    kept = words[-int(room) :]
    while measure(kept) > room:
        kept = kept[1:]
    return words if kept == words else f"…{kept[1:]}"


def ticks(largest: float, most: int = 7) -> range:
    """Return round whole numbers from 0 to at least `largest`."""
    step = next(step for step in _round_numbers() if step * most >= largest)
    return range(0, int(max(1, -(-largest // step)) * step) + 1, step)


def value_axis(largest: float, left: float, top: float, bottom: float, title: str) -> tuple[Scale, Markup]:
    """Return a function that gives the height of a value, and the grid that shows the heights."""
    marks = ticks(largest)

    def height(value: float) -> float:
        return bottom - (bottom - top) * value / marks[-1]

    lines = (box(left, height(mark), WIDTH - left, 1, RULE) for mark in marks)
    labels = (text(left - 6, height(mark) + 4, f"{mark:,}", "end") for mark in marks)
    return height, joined(*lines, *labels, text(0, 12, title))


def _width(char: str) -> float:
    if unicodedata.east_asian_width(char) in ("W", "F"):
        return 12
    return 9 if char.isupper() or char in "mw" else 3.8 if char in " fijlrt.,'/" else 6.7


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))
