"""Runs the `python` and `console` blocks of the README and docs/, in a checkout of the example monorepo."""

import contextlib
import io
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml
from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser

from ctxsim.cli.main import main
from ctxsim.engine.instructions.memory import project_name
from ctxsim.paths import native
from tests.support import machine, trees

EXAMPLES = Path(__file__).parent / "docs/examples"
SHOWN_HOME = "/home/dev"


def set_up(namespace):
    namespace["_exits"] = exits = contextlib.ExitStack()
    folder = Path(exits.enter_context(tempfile.TemporaryDirectory())).resolve()
    patch = exits.enter_context(pytest.MonkeyPatch.context())
    home = machine.isolate(folder, patch)
    files = yaml.safe_load((EXAMPLES / "monorepo.yaml").read_text(encoding="utf-8"))["files"]
    slug = project_name(str(home / "proj"))
    trees.lay_out(home, {n[2:].replace("-home-dev-proj", slug): text for n, text in files.items() if n[0] == "~"})
    trees.commit(home / "proj", {name: text for name, text in files.items() if not name.startswith(("~", ".git/"))})
    patch.chdir(home / "proj")


def output_of(command):
    command = command.replace("docs/examples", shlex.quote(str(EXAMPLES)))
    if command.startswith("ctxsim") and not re.search("[|<>;&$]", command):
        with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(printed):
            main(shlex.split(command, comments=True)[1:])
        return printed.getvalue()
    program = shlex.join([sys.executable, "-m", "ctxsim", "--managed-dir", native.managed_dir()])
    script = f'ctxsim() {{ {program} "$@"; }}; exec 2>&1; {command}'
    return subprocess.run(["sh", "-c", script], stdout=subprocess.PIPE, text=True).stdout


def run_console(example):
    """Each `$ ` line must print what follows it. A line of `...` stands for any lines."""
    home = str(Path.home())
    for transcript in re.split(r"^\$ ", example.parsed, flags=re.MULTILINE)[1:]:
        command, *expected = transcript.rstrip("\n").split("\n")
        printed = output_of(command).replace(home, SHOWN_HOME).replace(project_name(home), project_name(SHOWN_HOME))
        pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else re.escape(line) + r"\n" for line in expected)
        if not re.fullmatch(pattern + r"\n*", printed):
            return f"`{command}` printed:\n{printed}"
    return None


pytest_collect_file = Sybil(
    parsers=[PythonCodeBlockParser(), CodeBlockParser("console", run_console)],
    patterns=["README.md", "docs/*.md"],
    excludes=["*/README.md"],
    setup=set_up,
    teardown=lambda namespace: namespace["_exits"].close(),
).pytest()
