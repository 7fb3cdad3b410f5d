"""Each way to install gives a working command, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.trees import commit

pytestmark = pytest.mark.install
CHECKOUT = Path(__file__).parent.parent
# Taken before the scratch home is in place, since pip's own settings may lie in the real one.
FOR_PIP = dict(os.environ)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, CHECKOUT], check=True, env=FOR_PIP)
    return folder


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_the_installed_command_does_the_main_job(built, tmp_path, source):
    requirement = f"git+{CHECKOUT.as_uri()}" if source == "git" else next(built.glob(source))
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run(
        [tmp_path / "venv/bin/pip", "install", "--quiet", requirement], check=True, env=FOR_PIP, cwd=tmp_path
    )
    rule = "---\npaths: src/**\n---\nRule.\n"
    project = commit(
        tmp_path / "proj", {"CLAUDE.md": "@a.md", "a.md": "A.", ".claude/rules/r.md": rule, "src/x.py": ""}
    )

    def run(*words):
        return subprocess.check_output([tmp_path / "venv/bin/ctxsim", *words, "--project-only"], cwd=project, text=True)

    context = json.loads(run("src/x.py", "--json"))["steps"][-1]["context"]
    assert [item["text"].strip() for item in context if item["kind"] == "instructions"] == ["@a.md", "A.", "Rule."]
    assert json.loads(run("check", "--json"))["findings"] == []
    run("map", "--html", "map.html")
    assert "<script" in (project / "map.html").read_text(encoding="utf-8")
    assert next(tmp_path.glob("venv/lib/*/site-packages/ctxsim/py.typed"))
