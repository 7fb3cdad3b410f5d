"""The terminal, the language server and the widgets show the same rows and figures for the same events."""

import re
from html.parser import HTMLParser

import pytest
import yaml

from ctxsim import Project, Read, Subagent
from tests.editor.client import Client
from tests.support.trees import lay_out

FILES = {
    ".git/HEAD": "ref: refs/heads/main\n",
    "CLAUDE.md": "# Shop\n\n@docs/style.md\n",
    "docs/style.md": "Money is in cents.\n",
    ".claude/rules/api.md": "---\npaths: '**/*.ts'\n---\nValidate each request.\n",
    ".claude/skills/ship/SKILL.md": "---\ndescription: Release it.\n---\nTag the commit: !`git describe`\n",
    ".claude/skills/plan/SKILL.md": "---\ndescription: Plan it.\n---\nList the steps.\n",
    ".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\nBe thorough.\n",
    "apps/shop/api/CLAUDE.md": "Handlers live here.\n",
    "apps/shop/api/orders.ts": "export const orders = [];\n",
    "apps/shop/web/CLAUDE.md": "Colours come from the theme.\n",
    "apps/shop/web/cart.ts": "export const cart = null;\n",
}
ENTRIES = [
    "read:api/orders.ts",
    "skill:ship",
    {"subagent": "reviewer", "events": [{"read": "web/cart.ts"}]},
    "compact",
]
EVENTS = ["read:api/orders.ts", "skill:ship", Subagent("reviewer", [Read("web/cart.ts")]), "compact"]
SIZE = r"(?:at least )?[\d,]+|unknown"
FATES = {"+": "added", " ": "added", "=": "kept", "-": "dropped"}


@pytest.fixture
def folder(tmp_path):
    """The launch is two folders below the top, where a short label would be easy to get wrong."""
    return lay_out(tmp_path / "repository", FILES) / "apps/shop"


def in_terminal(cli, folder):
    """Return, for each step with a subagent's before its parent, the rows and the total."""
    (folder / "events.yaml").write_text(yaml.safe_dump(ENTRIES))
    steps, rows = [], []
    for line in cli("run", folder / "events.yaml", "-C", folder, "--project-only").out.splitlines():
        if total := re.fullmatch(rf" +(?:.* tokens; now|.*instruction files?(?: and the rest)?) +({SIZE})", line):
            steps.append((rows, total[1]))
            rows = []
        elif row := re.fullmatch(rf"(?:    )?([-+= ]) (?:└ )?(\S.*?)  .*?({SIZE})(?: [█-▏]+)?", line):
            rows += [] if row[2].startswith("with Claude Code") else [(FATES[row[1]], row[2], row[3])]
    return steps


def in_editor(folder, scratch):
    def size(text):
        return "unknown" if text.startswith("an unknown") else re.match(SIZE, text)[0]

    def rows(children):
        for child in children:
            if fate := set(child["tags"]) & set(FATES.values()):
                yield fate.pop(), child["label"], size(child["description"])

    def steps(listed):
        for step in listed:
            yield from steps([child for child in step["children"] if child["description"].endswith("in all")])
            yield list(rows(step["children"])), size(step["description"].split(" · ")[-1])

    client = Client(scratch, "--project-only").start(options={"protocol": 1})
    try:
        added = [{"uri": folder.as_uri(), "name": folder.name}]
        client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
        timeline = {"settings": {}, "expect": [], "moves": [{"event": entry, "expect": []} for entry in ENTRIES]}
        return list(steps(client.view("timeline", folder=folder, timeline=timeline)))
    finally:
        client.stop()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.rows, self.text = {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        data = dict(attributes)
        if "data-fate" in data:
            row = data["data-fate"], data["data-label"], data["data-size"]
            self.rows.setdefault(data.get("data-subagent-step"), []).append(row)

    def handle_data(self, data):
        self.text += data


def in_widget(folder):
    widget, steps = Project(folder, project_only=True).timeline(*EVENTS), []
    for widget.step in range(len(EVENTS) + 1):
        page = Page(widget._result.value)
        assert all(label in page.text and size in page.text for rows in page.rows.values() for _, label, size in rows)
        own, inner_totals = page.rows.pop(None), re.findall(rf"({SIZE}) tokens in its own context", page.text)
        steps += zip(page.rows.values(), inner_totals, strict=True)
        steps.append((own, re.search(rf"({SIZE}) tokens in context", page.text)[1]))
    return steps


def test_all_three_show_the_same_rows_and_figures(cli, folder, tmp_path_factory):
    terminal = in_terminal(cli, folder)
    assert in_editor(folder, tmp_path_factory.mktemp("editor")) == terminal
    assert in_widget(folder) == terminal

    start, _, skill, subagent_start, subagent_read, _, compaction = (rows for rows, _ in terminal)
    assert ("added", "../../CLAUDE.md") in [row[:2] for row in start]
    [(_, label, size)] = skill
    assert (label, size.startswith("at least")) == ("skill ship", True)
    assert "prompt of agent reviewer" in [label for _, label, _ in subagent_start]
    assert [label for _, label, _ in subagent_read[:3]] == [
        "web/cart.ts",
        "web/CLAUDE.md",
        "../../.claude/rules/api.md",
    ]
    assert ("kept", "skill ship", size) in compaction
