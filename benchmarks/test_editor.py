"""The server's answers on a 20,000-file workspace, as an editor waits for them: over the real standard streams."""

from itertools import count, cycle

import pytest

from benchmarks import trees
from tests.editor.client import Client

KEYSTROKES = {
    "pattern": (".claude/rules/rule7.md", "---\npaths:\n  - 'packages/**/file{0}*.ts'\n---\nA rule.\n"),
    "rule": (".claude/rules/rule7.md", "{text}{0}"),
    "root": ("CLAUDE.md", "{text}{0}"),
    "nested": ("packages/group0/package1/CLAUDE.md", "{text}{0}"),
}
"""A file, and its text after each keystroke."""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return trees.write(tmp_path_factory.mktemp("workspace"))


@pytest.fixture
def editor(workspace, tmp_path):
    client = Client(tmp_path).start(workspace, options={"protocol": 1})
    yield client
    client.stop()


def test_file_switch(benchmark, editor, workspace):
    """Open a file that has not been open, and get the Context view and the status bar for it."""
    files = cycle(workspace / name for name in list(trees.files())[::-37] if not name.endswith((".md", ".png")))

    def switch():
        file = next(files)
        editor.open(file)
        answer = editor.view("context", folder=workspace, opened=file)
        editor.close(file)
        return answer

    assert benchmark.pedantic(switch, rounds=200, warmup_rounds=2)["rows"][1]["children"]


@pytest.mark.parametrize("where", KEYSTROKES)
def test_keystroke(benchmark, editor, workspace, where):
    """Change an instruction file's unsaved text, and get both its findings and the Context view."""
    name, template = KEYSTROKES[where]
    file, subject, typed = workspace / name, next((workspace / "packages/group0/package1").rglob("*.ts")), count()
    text = file.read_text()
    editor.diagnostics(file, editor.open(file))

    def keystroke():
        editor.diagnostics(file, editor.type(file, template.format(next(typed), text=text)))
        editor.heard.clear()
        return editor.view("context", folder=workspace, file=subject)

    assert benchmark.pedantic(keystroke, rounds=100, warmup_rounds=2)["rows"][1]["children"]
