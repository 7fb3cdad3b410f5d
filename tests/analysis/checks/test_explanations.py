"""The example of each code gives that finding, and no other."""

import pytest

from ctxsim import Project
from ctxsim.analysis.checks.codes import CODES
from ctxsim.report.checks.explanations import explanation
from tests.analysis.checks.support import project_of
from tests.support.trees import commit, git


def numbered(given, number):
    if isinstance(given, list):
        return [numbered(piece, number) for piece in given]
    return given.replace("{n}", str(number)) if isinstance(given, str) else given


def project(example, folder):
    if example.worktree:
        commit(folder / "main", example.files)
        git(folder / "main", "worktree", "add", "--quiet", "../feature")
        return Project(folder / "feature")
    if example.before:
        git(commit(folder, example.before), "rm", "-r", "--quiet", ".")
        return Project(commit(folder, example.files))
    numbers = range(1, example.copies + 1)
    files = {numbered(path, n): numbered(given, n) for path, given in example.files.items() for n in numbers}
    return project_of(files, env=example.env, **({"client": example.client} if example.client else {}))


@pytest.mark.parametrize("code", CODES)
def test_the_example_gives_its_finding(code, tmp_path):
    assert [finding.code for finding in project(explanation(code), tmp_path).check()] == [code]


def test_explain_prints_the_reason_and_the_example(cli):
    result = cli("check", "--explain", "dead-script")
    assert result.status == 0
    assert result.out.startswith("dead-script  warning\nInstructions name a script")
    assert '  package.json, in an earlier commit\n    {"scripts": {"lint": "eslint ."}}\n' in result.out
    assert cli("check", "--explain", "dead-script", "--json").json["reason"] == explanation("dead-script").reason


def test_a_wrong_code_gets_one_sentence(cli):
    result = cli("check", "--explain", "dead-pth")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert "dead-path" in result.err


def test_sarif_has_the_same_text(cli, tmp_path):
    for rule in cli("check", "--format", "sarif", "-C", tmp_path).json["runs"][0]["tool"]["driver"]["rules"]:
        about = explanation(rule["id"])
        assert about.reason in rule["fullDescription"]["text"]
        assert rule["help"]["text"].replace("{{", "{").replace("}}", "}") == about.text
