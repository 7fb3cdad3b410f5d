"""A repository that is built to hurt gets an answer, or one sentence that names the file."""

import pytest

from ctxsim.git import command as git
from tests.support import hostile
from tests.support.trees import commit, lay_out


@pytest.mark.parametrize("name", [name for name in hostile.TREES if name not in hostile.HEAVY])
def test_every_command_answers_or_refuses(cli, tmp_path, monkeypatch, name):
    monkeypatch.setattr(git, "PATIENCE", 0.2)
    project = commit(tmp_path / "project", {hostile.TARGET: "x", ".gitignore": ""})
    (project / ".gitignore").unlink()
    monkeypatch.chdir(lay_out(project, hostile.TREES[name]()))
    for words in hostile.COMMANDS:
        result = cli(*words)
        if result.status == 2:
            assert result.err.count("\n") == 1
            assert project.name in result.err
        else:
            assert result.out
