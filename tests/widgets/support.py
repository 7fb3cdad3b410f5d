"""A small project, and reading what it draws."""

from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

import ipywidgets

ROOT = "/home/dev/proj"
FILES = {
    "CLAUDE.md": "Run the tests of the package that you changed.\n\n@docs/style.md\n",
    "docs/style.md": "Money is an integer count of cents.\n",
    "AGENTS.md": "For other tools.\n",
    ".claude/rules/api.md": "---\npaths:\n  - api/**/*.ts\n---\nValidate every request body with its schema.\n",
    "api/CLAUDE.md": "Start the database first.\n",
    "web/CLAUDE.md": "Every control works with the keyboard alone, and has a label.\n",
    "lib/AGENTS.md": "Keep this package free of dependencies.\n",
    "api/orders.ts": "export const orders = [];\n",
    "api/users.ts": "export const users = [];\n",
    "web/Cart.tsx": "export const Cart = null;\n",
    "web/theme.ts": "export const theme = {};\n",
    "lib/money.ts": "export const cents = 0;\n",
    ".git/HEAD": "ref: refs/heads/main\n",
}


class Page(HTMLParser):
    """What a browser makes of some HTML. Each picture is parsed as the XML that it must be."""

    def __init__(self, shown):
        super().__init__()
        self.elements, self.rows, self.pictures, self.text = [], [], [], ""
        self._in_cell = False
        self.feed(shown if isinstance(shown, str) else shown._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        if tag == "img":
            self.pictures.append(ElementTree.fromstring(unquote(dict(attrs)["src"].partition(",")[2])))
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.rows[-1][-1] += data

    def row(self, *start):
        return next(row for row in self.rows if tuple(row[: len(start)]) == start)

    @property
    def marked_rows(self):
        """The subagent's step, fate, label and size of each element that stands for a row of the report."""
        keys = ("data-subagent-step", "data-fate", "data-label", "data-size")
        return [tuple(map(attributes.get, keys)) for _, attributes in self.elements if "data-fate" in attributes]

    @property
    def labels(self):
        return [text for picture in self.pictures for text in picture.itertext()]


def walk(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk(child)


def control(panel, description):
    return next(one for one in walk(panel.widget) if getattr(one, "description", None) == description)


def matches(panel, description):
    """The list under a search box."""
    widgets = list(walk(panel.widget))
    return next(one for one in widgets[widgets.index(control(panel, description)) :] if type(one) is ipywidgets.Select)


def pick(panel, description, label):
    control(panel, description).value = label
    matches(panel, description).label = label


def enter(panel, description, text):
    """Type into a box and press Enter, with the message that the browser sends."""
    box = control(panel, description)
    box.value = text
    box._handle_custom_msg({"event": "submit"}, [])


def screen(panel):
    return Page("".join(one.value for one in walk(panel.widget) if isinstance(one, ipywidgets.HTML)))
