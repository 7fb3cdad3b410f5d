"""Bars, columns and lines, as SVG."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from ctxsim.report.html import svg
from ctxsim.report.html.markup import GREY, RED, WIDTH, Markup, tag

Parts = Mapping[str, int]
"""The pieces of one stack, by their names in the legend."""
Colours = Mapping[str, str]
"""The colour of each name, in the order of stacking."""

BLUE, TEAL, PURPLE, ORANGE, PINK, OLIVE = "#3d85dd", "#1fa99b", "#9b72e3", "#e8902e", "#dd5f97", "#8fa63c"
_BAR, _PITCH, _LONGEST_LABEL = 18, 26, 220
_LEFT, _TOP, _BOTTOM = 64, 26, 196
_COLUMNS = 100


class Bar(NamedTuple):
    label: str
    parts: Parts
    total: str
    """The text beside the bar."""
    full: int | None = None
    """The value that fills its row. Bars without one share a scale."""
    limit: int | None = None


class Level(NamedTuple):
    """A line across the columns."""

    value: int
    name: str


def bars(rows: Sequence[Bar], colours: Colours, limit_name: str | None = None) -> Markup:
    """Draw a bar for each row. `limit_name` is what the legend calls the mark of a limit."""
    labels = [svg.fitted(row.label, _LONGEST_LABEL) for row in rows]
    left = max(map(svg.measure, labels)) + 14
    room = WIDTH - left - max(svg.measure(row.total) for row in rows) - 16
    shared = max((max(sum(row.parts.values()), row.limit or 0) for row in rows if row.full is None), default=0)
    shapes = []
    for number, (row, label) in enumerate(zip(rows, labels, strict=True)):
        x, y, unit = left, number * _PITCH + 4, room / max(row.full or shared, sum(row.parts.values()), 1)
        shapes += [svg.text(0, y + 13, label), svg.box(left, y, room, _BAR, "rgba(128,128,128,0.1)")]
        for name, colour in _used(colours, [row.parts]).items():
            shapes.append(svg.box(x, y, max(row.parts[name] * unit, 1), _BAR, colour))
            x += row.parts[name] * unit
        if row.limit is not None:
            shapes.append(svg.box(left + row.limit * unit - 1, y - 4, 3, _BAR + 8, RED))
        shapes.append(svg.text(WIDTH - 2, y + 13, row.total, "end"))
    legend = {**_used(colours, [row.parts for row in rows]), **({limit_name: RED} if limit_name else {})}
    return svg.figure(len(rows) * _PITCH, legend, *shapes)


def columns(
    stacks: Sequence[Parts],
    colours: Colours,
    marks: Mapping[int, str],
    chosen: int | None = None,
    level: Level | None = None,
) -> Markup:
    """Draw a column for each step. With too many steps, neighbours share a column, which shows the tallest."""
    totals, span = [sum(parts.values()) for parts in stacks], -(-len(stacks) // _COLUMNS)
    height, grid = svg.value_axis(max(*totals, level.value if level else 0), _LEFT, _TOP, _BOTTOM, "tokens")
    pitch = (WIDTH - _LEFT) / -(-len(stacks) // span)
    width, shapes = min(pitch * 0.8, 56), [grid]

    def left(step: int) -> float:
        return _LEFT + step // span * pitch

    if chosen is not None:
        shapes.append(svg.box(left(chosen), _TOP - 6, pitch, _BOTTOM - _TOP + 26, "rgba(128,128,128,0.22)"))
    for first in range(0, len(stacks), span):
        parts, below = stacks[max(range(len(stacks))[first : first + span], key=totals.__getitem__)], 0
        for name, colour in _used(colours, [parts]).items():
            top = height(below + parts[name])
            shapes.append(svg.box(left(first) + (pitch - width) / 2, top, width, height(below) - top, colour))
            below += parts[name]
    numbered = (step for step in svg.ticks(len(stacks) - 1, 20) if step < len(stacks))
    shapes += (
        svg.text(min(left(step) + pitch / 2, WIDTH - 14), _BOTTOM + 15, f"{step}", "middle") for step in numbered
    )
    free = float(_LEFT)
    for step, word in marks.items():
        shapes.append(svg.dashes(left(step), _TOP - 6, left(step), _BOTTOM))
        if (start := min(left(step), WIDTH - svg.measure(word) - 4)) >= free:
            shapes.append(svg.text(start, 12, word))
            free = start + svg.measure(word) + 8
    legend = dict(_used(colours, stacks))
    if level:
        shapes.append(svg.box(_LEFT, height(level.value) - 1, WIDTH - _LEFT, 2, RED))
        legend[level.name] = RED
    return svg.figure(_BOTTOM + 22, legend, *shapes)


def lines(series: Mapping[str, Mapping[float, float]], x: str, y: str) -> Markup:
    across = svg.ticks(max(at for points in series.values() for at in points), 10)
    largest = max(value for points in series.values() for value in points.values())
    height, grid = svg.value_axis(largest, _LEFT, _TOP, _BOTTOM, y)
    unit = (WIDTH - _LEFT - 24) / across[-1]
    shapes = [grid, *(svg.text(_LEFT + at * unit, _BOTTOM + 15, f"{at:,}", "middle") for at in across)]
    shapes.append(svg.text(WIDTH - 2, _BOTTOM + 32, x, "end"))
    colours = dict(zip(series, cycle((BLUE, ORANGE, TEAL, PINK, PURPLE, OLIVE, RED, GREY))))
    for name, points in series.items():
        places = " ".join(f"{_LEFT + at * unit:.0f},{height(value):.1f}" for at, value in sorted(points.items()))
        shapes.append(tag("polyline", points=places, fill="none", stroke=colours[name], stroke_width=2))
    return svg.figure(_BOTTOM + 32, colours, *shapes)


def _used(colours: Colours, stacks: Sequence[Parts]) -> Colours:
    return {name: colour for name, colour in colours.items() if any(parts.get(name) for parts in stacks)}
