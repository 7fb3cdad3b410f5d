"""The server's answers on a 20,000-file workspace, as an editor waits for them: over the real standard streams."""

from itertools import count, cycle

import psutil
import pytest

from benchmarks import trees
from tests.editor.client import Client
from tests.editor.conftest import SHOP
from tests.support.trees import lay_out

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


def test_memory_over_ten_thousand_edits(tmp_path):
    """Each edit changes the text and the pattern of a 5 KB rule, and waits for its findings, lenses and the view."""
    name, body = ".claude/rules/api.md", "".join(f"Rule {line} keeps the handlers thin.\n\n" for line in range(150))
    top = lay_out(tmp_path / "shop", SHOP)
    editor, rule = Client(tmp_path).start(top, options={"protocol": 1}), top / name
    editor.open(rule)
    server, megabytes = psutil.Process(editor.process.pid), {}
    for number in range(1, 10_001):
        editor.diagnostics(rule, editor.type(rule, f"---\npaths: api/**/*{number}*.ts\n---\n{body}{number}\n"))
        editor.about(rule, "codeLens")
        editor.view("context", folder=top, file=top / "api/orders.ts")
        editor.heard.clear()
        if number % 1000 == 0:
            megabytes[number] = round(server.memory_info().rss / 1e6, 1)
    editor.stop()
    print(f"\nResident megabytes by edits: {megabytes}")
    assert megabytes[10_000] < megabytes[1000] + 2


def test_burst(benchmark, editor, workspace):
    """Send 500 changes without a pause, and get the findings of the last."""
    file, typed = workspace / "CLAUDE.md", count()
    text = file.read_text()
    editor.diagnostics(file, editor.open(file))

    def burst():
        *_, last = (editor.type(file, f"{text}{next(typed)}") for _ in range(500))
        editor.diagnostics(file, last)
        editor.heard.clear()

    benchmark.pedantic(burst, rounds=5)
