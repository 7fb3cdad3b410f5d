"""What can stand in a file's place on a real disk."""

import builtins
import os
import subprocess
import sys

import pytest

from ctxsim import Project
from ctxsim.git import command as git
from tests.support import hostile
from tests.support.trees import commit

PLACES = ["CLAUDE.md", hostile.RULE, hostile.SKILL, hostile.SETTINGS, ".mcp.json", "src/CLAUDE.md", "a.md"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    files = dict.fromkeys(PLACES, "{}") | {".claude/CLAUDE.md": "Sound. @../a.md", hostile.TARGET: "x"}
    monkeypatch.chdir(commit(tmp_path / "project", files))
    return tmp_path / "project"


def only_the_sound_file_loads(cli):
    assert all(cli(*words).status in (0, 1) for words in hostile.COMMANDS if words[0] != "why")
    context = cli(hostile.TARGET, "--json").json["steps"][-1]["context"]
    return [item["text"] for item in context if item["kind"] == "instructions"] == ["Sound. @../a.md"]


def test_a_fifo_is_never_opened(cli, project):
    for name in PLACES:
        (project / name).unlink()
        os.mkfifo(project / name)
    assert only_the_sound_file_loads(cli)


@pytest.mark.parametrize("error", [PermissionError, FileNotFoundError], ids=["unreadable", "vanished"])
def test_a_file_that_cannot_be_opened_is_skipped(cli, project, monkeypatch, error):
    def failing(path, *more, real=builtins.open, **options):
        if path in [str(project / name) for name in PLACES]:
            raise error(path)
        return real(path, *more, **options)

    monkeypatch.setattr(builtins, "open", failing)
    assert only_the_sound_file_loads(cli)


def test_a_session_keeps_what_it_saw_of_a_file_that_vanishes(project):
    session = Project(project).start()
    (project / "CLAUDE.md").unlink()
    assert str(project / "CLAUDE.md") in [item.path for item in session.apply("compact").context]


@pytest.mark.parametrize("words", [["check"], ["--project-only"]])
def test_an_ignore_file_that_git_waits_on_is_named(cli, project, monkeypatch, words):
    monkeypatch.setattr(git, "PATIENCE", 0.2)
    os.mkfifo(project / ".gitignore")
    result = cli(*words)
    assert result.status == 2
    assert f"{project}/.gitignore is not a regular file" in result.err


def test_git_that_is_merely_slow_is_waited_for(cli, project, monkeypatch):
    monkeypatch.setattr(git, "PATIENCE", 0.001)
    assert cli("map", "--project-only").status == 0


@pytest.mark.parametrize("words", [[], ["--json"], ["check"], ["map", "--json"], ["--help"]])
def test_a_closed_pipe_is_silent_and_no_success(project, words):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "ctxsim", *words, "--project-only"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.stderr == b""
    assert done.returncode == 141 or words == ["--help"]  # argparse drops the error of an unbuffered write
