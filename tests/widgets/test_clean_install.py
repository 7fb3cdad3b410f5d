"""The notebooks need nothing but the `notebook` extra and a kernel."""

import json
import subprocess
import venv

import nbformat
import pytest

from notebooks.refresh import FOLDER, run

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """It is made before each test's scratch home, so pip still finds its own configuration."""
    folder = tmp_path_factory.mktemp("clean")
    venv.create(folder, with_pip=True)
    python = folder / "bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", f"{FOLDER.parent}[notebook]", "ipykernel"], check=True)
    return python


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_it_runs_in_a_clean_environment(path, python, tmp_path, monkeypatch):
    kernel = tmp_path / "kernels/clean"
    kernel.mkdir(parents=True)
    argv = [str(python), "-I", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "clean", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR", raising=False)
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.kernelspec.name = "clean"
    probe = "from importlib.util import find_spec\n[*filter(find_spec, ['pandas', 'matplotlib', 'numpy', 'pytest'])]"
    notebook.cells.append(nbformat.v4.new_code_cell(probe))
    *_, conclusion, installed = run(notebook).cells
    assert conclusion.outputs[0].data["text/markdown"]
    assert installed.outputs[0].data["text/plain"] == "[]"
