"""A repository that is built to hurt gets the right answer, or one sentence that names the file and the limit."""

from typing import NamedTuple

import pytest

from ctxsim.git import command as git
from tests.support import hostile
from tests.support.hostile import RULE, SETTINGS, SKILL, TARGET
from tests.support.trees import commit, lay_out


class Answer(NamedTuple):
    loaded: tuple[str, ...] = ()
    """The files that are in context after a read of the target, beside the target itself."""
    findings: tuple[str, ...] = ()
    check_status: int = 0


ANSWERED = {
    "brace bomb": Answer(findings=("pattern-matches-nothing",)),
    "wildcard bomb": Answer(),
    "exclude bomb": Answer(findings=("exclude-matches-nothing",)),
    "deny bomb": Answer(),
    "YAML aliases": Answer((RULE, SKILL), ("broken-frontmatter", "malformed-definition"), 1),
    "deep JSON": Answer((), ("invalid-settings", "malformed-definition"), 1),
    "link loops": Answer((), ("file-skipped", "rule-link-skipped"), 1),
    "links to devices": Answer((), ("file-skipped", "rule-link-skipped"), 1),
    "names that are not UTF-8": Answer(
        (".claude/rules/\udcff.md", ".claude/skills/\udcfe/SKILL.md"), ("unknown-rule-key",)
    ),
    "lone surrogates": Answer((RULE, SETTINGS, SKILL), ("broken-frontmatter",), 1),
}
REFUSED = {
    "long exclude": (SETTINGS, "too long or too complex"),
    "backtracking matcher": (SETTINGS, "matcher"),
    "repeating matcher": (SETTINGS, "matcher"),
    "deep matcher": (SETTINGS, "matcher"),
    "deep YAML": (RULE, "more than 100 levels deep"),
    "deep quotes": ("CLAUDE.md", "more than 100 levels deep"),
    "deep folders": (".claude/", "more than 200 folders deep"),
}
"""The start of the path that the message names, and the words that name the limit."""


@pytest.fixture
def enter(tmp_path_factory, monkeypatch):
    """Change into a repository whose only commit holds the target, with a hostile tree on top."""

    def enter(name):
        project = commit(tmp_path_factory.mktemp("p"), {TARGET: "x"})
        monkeypatch.chdir(lay_out(project, hostile.TREES[name]()))
        return project

    return enter


def test_every_tree_has_an_expectation():
    assert sorted([*ANSWERED, *REFUSED, "gitignore bomb", *hostile.HEAVY]) == sorted(hostile.TREES)


@pytest.mark.parametrize("name", ANSWERED)
def test_every_command_answers(cli, enter, name):
    project, expected = enter(name), ANSWERED[name]
    documents = {}
    for words in hostile.COMMANDS:
        status = expected.check_status if words == ["check"] else 0
        text, document = cli(*words), cli(*words, "--json")
        assert (text.status, document.status) == (status, status), words
        assert text.out.strip(), words
        documents[words[0]] = document.json

    in_context = {item["path"] for item in documents["show"]["steps"][-1]["context"] if item["path"]}
    assert in_context == {f"{project}/{path}" for path in (*expected.loaded, TARGET)}
    assert len(documents["run"]["steps"]) == 4
    assert {finding["code"] for finding in documents["check"]["findings"]} == set(expected.findings)
    assert documents["why"]["loaded"] is False
    assert documents["map"]["startup_tokens"] == sum(
        item["tokens"] for item in documents["show"]["steps"][0]["context"]
    )
    assert (documents["diff"]["growth"] > 0) == bool(expected.loaded)


@pytest.mark.parametrize("name", REFUSED)
def test_every_command_refuses_in_one_line(cli, enter, name):
    project, (path, limit) = enter(name), REFUSED[name]
    for words in hostile.COMMANDS:
        result = cli(*words)
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1), words
        assert result.err.startswith(f"ctxsim: {project}/{path}"), words
        assert limit in result.err, words


def test_an_ignore_pattern_with_many_wildcards_does_not_hang(cli, enter, monkeypatch):
    """Some versions of git match it at once, and others backtrack without end."""
    monkeypatch.setattr(git, "PATIENCE", 0.2)
    project = enter("gitignore bomb")
    result = cli(TARGET, "--project-only", "--json")
    read = result.json["steps"][-1]["context"][-1]["path"] if result.status == 0 else None
    refusal = (
        f"ctxsim: {project}/.gitignore has a pattern with so many wildcards that git does not finish matching it.\n"
    )
    assert (result.status, read, result.err) in [(0, f"{project}/{TARGET}", ""), (2, None, refusal)]
