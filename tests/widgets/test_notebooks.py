"""Every notebook runs, and what is committed of it is fit to read."""

import re

import nbformat
import pytest

from notebooks.refresh import FOLDER, WIDGET, run
from tests.support.trees import commit, fingerprint
from tests.widgets.support import FILES, Page

NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture(autouse=True)
def _no_download(monkeypatch):
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR", raising=False)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def conclusion(notebook):
    return notebook.cells[-1].outputs[0].data["text/markdown"]


@each_notebook
def test_it_runs_to_the_committed_conclusion(path, home):
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("No notebook may count this.\n")
    committed, fresh = nbformat.read(path, as_version=4), run(nbformat.read(path, as_version=4))
    assert [output for output in outputs(fresh) if output.get("name") == "stderr"] == []
    if "Counters that are missing" in conclusion(committed):  # Its figures depend on what is installed.
        assert "`tiktoken:o200k_base`." in conclusion(fresh).partition("missing")[2]
    else:
        assert conclusion(fresh) == conclusion(committed), f"Run: python notebooks/refresh.py notebooks/{path.name}"


@each_notebook
def test_it_reads_well_without_a_kernel(path):
    notebook, text = nbformat.read(path, as_version=4), path.read_text(encoding="utf-8")
    nbformat.validate(notebook)
    assert notebook.cells[0].source.partition("\n")[0].endswith("?")
    assert any(Page(output.get("data", {}).get("text/html", "")).pictures for output in outputs(notebook))
    assert WIDGET not in text
    assert len(text) < 200_000
    assert not re.search(rf"/tmp/|/root/|/Users/|/home/(?!dev\b)|{re.escape(str(FOLDER.parent))}/", text)


def audit(folder):
    notebook = nbformat.read(FOLDER / "6-audit.ipynb", as_version=4)
    notebook.cells[1].source = notebook.cells[1].source.replace("PATH = None", f"PATH = {str(folder)!r}")
    return conclusion(run(notebook))


def test_the_audit_needs_only_a_path_and_speaks_of_that_folder(tmp_path):
    files = {name: text for name, text in FILES.items() if ".git/" not in name and "AGENTS" not in name}
    folder = commit(
        tmp_path / "my shop", files | {"CLAUDE.md": "Top.\n", "web/CLAUDE.md": "Long. " * 500 + "\n@gone.md\n"}
    )
    commit(folder, {"api/orders.ts": "// changed\n"})
    commit(folder, {"web/theme.ts": "// changed\n"})
    before, said = fingerprint(folder), audit(folder / "api")
    assert "the folder's 3 files" in said
    assert "Over 2 conversations" in said
    assert "Errors: 0." in said
    assert "**Next:** shorten `../.claude/rules/api.md`." in said
    assert fingerprint(folder) == before
