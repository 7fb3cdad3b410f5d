"""HTML and SVG in which a plain string is always text.

Jupyter strips `<style>` and `<svg>` from a notebook that is not trusted yet. So styles are inline, charts are images,
and each colour is readable on white and on black.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import chain, repeat
from urllib.parse import quote

from ctxsim.report.escaping import printable
from ctxsim.report.wording import counted

WIDTH = 720
GREY, RULE = "#767b82", "rgba(128,128,128,0.3)"
RED, GREEN = "#dc4a42", "#2b9150"
ROWS = 40
"""A longer table is cut."""
_CHARACTERS = 50_000
_GAP, _SHORT = 16, 12
_TAG = re.compile("<[^>]*>")
_CELL = f"border:0;border-bottom:1px solid {RULE};vertical-align:top"


class Markup(str):
    """A string that is not escaped again. As the last value of a cell, it draws itself."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(self)


def joined(*parts: str) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(printable(part)) for part in parts))


def tag(name: str, *children: str, **attributes: object) -> Markup:
    """Return an element. In an attribute's name, an underscore becomes a hyphen, and one at the end is removed."""
    pairs = (
        f' {key.rstrip("_").replace("_", "-")}="{joined(f"{value:.1f}" if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
    )
    return Markup(f"<{name}{''.join(pairs)}>" + ("" if name == "img" else f"{joined(*children)}</{name}>"))


def page(*parts: str) -> Markup:
    # Without these classes, MathJax takes the `$` of a name like `$shop.$id.tsx` for a formula.
    style = f"max-width:{WIDTH}px;font-size:13px;line-height:1.45;overflow-wrap:break-word"
    return tag("div", *parts, class_="ctxsim tex2jax_ignore mathjax_ignore", style=style)


def heading(title: str, remark: str = "") -> Markup:
    return tag("div", tag("b", title), " ", faint(remark), style="margin:10px 0 4px;overflow-wrap:anywhere")


def line(*parts: str) -> Markup:
    return tag("div", *parts, style="margin:4px 0;overflow-wrap:anywhere")


def faint(*parts: str) -> Markup:
    return tag("span", *parts, style="opacity:0.7")


def coloured(text: str, colour: str) -> Markup:
    return tag("b", text, style=f"color:{colour}")


def notes(remarks: Iterable[str]) -> Markup:
    return joined(*(line(faint(remark)) for remark in dict.fromkeys(remarks)))


def folded(title: str, *parts: str) -> Markup:
    return tag("details", tag("summary", title, style="cursor:pointer"), *parts)


def swatch(colour: str) -> Markup:
    return tag("span", style=f"border-left:9px solid {colour};margin-right:6px;font-size:8px;vertical-align:middle")


def data_address(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8,{quote(text, safe=' =:/,', errors='surrogateescape')}"


def picture(svg: Markup, description: str) -> Markup:
    source = data_address("image/svg+xml", svg)
    return tag("img", src=source, alt=description, style="display:block;max-width:100%;margin:6px 0")


def preformatted(text: str) -> Markup:
    rows = text[:_CHARACTERS].replace("\r\n", "\n").expandtabs(4).split("\n")
    style = f"max-height:320px;overflow:auto;margin:4px 0;padding:8px;border:1px solid {RULE};white-space:pre-wrap"
    shown = tag("pre", Markup("\n".join(map(joined, rows))), style=f"{style};font-size:12px;line-height:1.4")
    return joined(shown, _more(len(text) - _CHARACTERS, "character"))


def table(
    columns: Sequence[str],
    rows: Sequence[Sequence[str | int]],
    limit: int = ROWS,
    attributes: Iterable[Mapping[str, str]] = (),
) -> Markup:
    """Return a table of the first `limit` rows. `attributes` are those of each row's element.

    A column is aligned to the right if it holds numbers, or if its title starts with `>`.
    """
    if not rows:
        return Markup()
    right = [title.startswith(">") or isinstance(cell, int) for title, cell in zip(columns, rows[0], strict=True)]
    widest = _text_column_width([columns, *rows[:limit]], right)

    def cell(name: str, column: int, value: str | int) -> Markup:
        text = f"{value:,}" if isinstance(value, int) else value
        style = f"{_CELL};padding:3px 0 3px {_GAP if column else 0}px"
        if right[column]:
            return tag(name, text, style=f"{style};text-align:right;white-space:nowrap")
        return tag(name, tag("div", text, style=f"max-width:{widest}px"), style=f"{style};text-align:left")

    def row(name: str, cells: Iterable[str | int], **own: str) -> Markup:
        return tag("tr", *(cell(name, *pair) for pair in enumerate(cells)), **own, style="background:none")

    head = tag("thead", row("th", (title.removeprefix(">") for title in columns)), style="border:0")
    marked = zip(rows[:limit], chain(attributes, repeat({})), strict=False)
    body = tag("tbody", *(row("td", cells, **own) for cells, own in marked))
    style = "width:100%;margin:4px 0 8px;border-collapse:collapse;table-layout:auto;font-size:13px;color:inherit"
    # On a narrow screen the table scrolls by itself. With a width of its own, it would widen the text around it.
    whole = tag("div", tag("table", head, body, style=style), style="width:0;min-width:100%;overflow-x:auto")
    return joined(whole, _more(len(rows) - limit, "row"))


def _text_column_width(rows: Sequence[Sequence[str | int]], right: Sequence[bool]) -> int:
    """Return the width in pixels for each column of long texts. Numbers and short words get their space first."""
    lengths = [max(len(_TAG.sub("", str(cell))) for cell in column) for column in zip(*rows, strict=True)]
    fixed = [length for length, side in zip(lengths, right, strict=True) if side or length <= _SHORT]
    room = WIDTH - _GAP * (len(lengths) - 1) - 8 * sum(fixed)
    return max(room // max(len(lengths) - len(fixed), 1), 10 * _SHORT)


def _more(count: int, noun: str) -> Markup:
    return line(faint(f"and {counted(count, f'more {noun}')}")) if count > 0 else Markup()
