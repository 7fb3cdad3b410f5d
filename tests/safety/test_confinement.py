"""A stranger's repository can neither show what is outside it nor run a program."""

import json

import pytest

from ctxsim.fs.interface import Link
from tests.support import hostile
from tests.support.trees import commit, git, lay_out

SECRET = "hunter2-secret"
COMMANDS = [
    *hostile.COMMANDS,
    ["why", "--text", "hunter2"],
    ["why", "--text", "Text"],
    ["check", "--since", "HEAD~"],
    ["diff", "HEAD~", "HEAD"],
]


def everything(cli, *options):
    results = [cli(*words, *options, *form) for words in COMMANDS for form in ([], ["--json"])]
    assert sum(result.status != 2 for result in results) > len(COMMANDS)
    return "".join(result.out + result.err for result in results)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(commit(tmp_path / "project", {hostile.TARGET: "x", "CLAUDE.md": "Text.\n"}))
    return tmp_path / "project"


def test_project_only_shows_nothing_from_outside(cli, project, home):
    outside = lay_out(project.parent / "outside", {"s.md": SECRET, "SKILL.md": SECRET, "CLAUDE.md": SECRET})
    lay_out(home, {".claude/CLAUDE.md": SECRET, "s.md": SECRET})
    settings = json.loads(hostile.hook(f"cat {outside}/s.md")) | {"autoMemoryDirectory": str(outside)}
    files = {
        "CLAUDE.md": f"Text. @../outside/s.md @~/s.md @{outside}/s.md @out/s.md\n",
        "out": Link(str(outside)),
        "src/CLAUDE.md": Link("../../outside/s.md"),
        ".claude/rules": Link(str(outside)),
        ".claude/skills/s": Link(str(outside)),
        hostile.SETTINGS: json.dumps(settings),
    }
    commit(project, files)
    assert SECRET in everything(cli)
    assert SECRET not in everything(cli, "--project-only")


def test_no_variable_and_no_account_detail_is_printed(cli, project, home):
    env = {"API_TOKEN": SECRET, "CLAUDE_CODE_DISABLE_AUTO_MEMORY": SECRET}
    servers = {"mcpServers": {"db": {"command": "db", "args": [SECRET], "env": env}}}
    lay_out(home, {".claude.json": json.dumps({"primaryApiKey": SECRET, **servers})})
    settings = json.loads(hostile.hook("echo $API_TOKEN")) | {"env": env}
    commit(project, {hostile.SETTINGS: json.dumps(settings), ".mcp.json": json.dumps(servers)})
    assert SECRET not in everything(cli)


def test_the_configuration_of_a_repository_runs_no_program(cli, project, tmp_path):
    commit(project, {".gitattributes": "* filter=x diff=x\n", "CLAUDE.md": "Text.\nMore.\n"})
    program = lay_out(tmp_path, {"program": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}) / "program"
    program.chmod(0o755)
    keys = "core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.x.command diff.external"
    for key in keys.split():
        git(project, "config", key, str(program))
    (project / "CLAUDE.md").write_text("Text.\nOther.\n")
    assert "Other." in everything(cli) + everything(cli, "--project-only")
    assert not (tmp_path / "ran").exists()
    git(project, "status")
    assert (tmp_path / "ran").exists()
