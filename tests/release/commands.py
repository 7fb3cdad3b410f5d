"""The commands whose JSON is stored, and how to read a command's help."""

import json
import re

from tests.release.released import EDITS, STORED
from tests.support.trees import lay_out

SCENARIO = STORED / "project.yaml"
DOCUMENTS = {
    "show": ("timeline", ["show", "api/orders.ts", "--project-only", "--turns", "3", "--prices", "input=1"]),
    "run": ("run", ["run", SCENARIO, "--all"]),
    "why": ("why", ["why", "docs/commits.md", "--events", SCENARIO]),
    "why-waiting": ("why", ["why", ".claude/rules/api.md", "--project-only"]),
    "why-text": ("why-text", ["why", "--text", "in cents", "--events", SCENARIO]),
    "check": ("check", ["check", "--project-only"]),
    "map": ("map", ["map", "--project-only"]),
    "diff": ("diff", ["diff", "--project-only"]),
}
"""For each file of `0.1.0/output/`, its schema and its command."""


def printed(cli, repository, name):
    """The document, with the repository's folder written as `/shop`."""
    if name == "diff":
        lay_out(repository, EDITS)
    return json.loads(cli(*DOCUMENTS[name][1], "--json").out.replace(str(repository), "/shop"))


def flags(help_text):
    """Each flag that a help text lists, with its choices; else with one `VALUE` for each value that it takes."""
    found = {}
    for entry in re.findall(r"^  (-\S+(?: \S+)*)", help_text, re.MULTILINE):
        words = entry.replace(", ", " ").split()
        values = entry.split(", ")[-1].split()[1:]
        choices = values[0].strip("{}").split(",") if values and values[0][0] == "{" else None
        found |= {word: choices or ["VALUE"] * len(values) for word in words if word[0] == "-"}
    return found
