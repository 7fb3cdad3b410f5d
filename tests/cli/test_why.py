import json
from pathlib import Path

import jsonschema
import pytest

from tests.support.trees import commit, git, lay_out

SCHEMAS = Path(__file__).parents[2] / "docs/schemas"
FILES = {
    "CLAUDE.md": "# Shop\n\nAlways use\ntabs.\n\n<!-- use tabs, we said -->\n",
    ".claude/rules/api.md": "---\npaths: src/**\n---\nNever USE TABS.\n",
    "src/CLAUDE.md": "Use tabs here.\n",
    "src/a.py": "# use tabs\n",
    "AGENTS.md": "Use tabs, tools.\n",
}


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "my répo", FILES, "Start")


def valid(result, schema):
    jsonschema.validate(result.json, json.loads((SCHEMAS / f"{schema}.json").read_text()))
    return result.json


def test_a_file_after_events(cli, repo):
    answer = valid(cli("why", "-C", repo, ".claude/rules/api.md", "read:src/a.py", "--json"), "why")
    rule = f"{repo}/.claude/rules/api.md"
    assert (answer["path"], answer["loaded"], answer["reason"]) == (rule, True, "path_glob_match")
    assert answer["chain"] == [{"path": rule, "line": 2}]


def test_the_terminal_view_of_a_file_that_is_not_loaded(cli, repo):
    result = cli("why", "-C", repo, ".claude/rules/api.md")
    assert result.status == 0
    assert "  .claude/rules/api.md:2  paths: src/**\n" in result.out
    assert "`read:src/a.py` would load it" in result.out


@pytest.mark.parametrize("word", ["CLAUDE.md:6", "CLAUDE.md:6:3"])
def test_a_line(cli, repo, word):
    answer = cli("why", "-C", repo, word, "--json").json
    assert (answer["line"], answer["loaded"], answer["reason"]) == (6, False, "comment")


def test_a_name_that_ends_like_a_line_number(cli, repo):
    lay_out(repo, {"notes:3": "x\n"})
    assert cli("why", "-C", repo, "notes:3", "--json").json["line"] is None


def test_a_scenario_can_be_asked(cli, tmp_path):
    (tmp_path / "s.json").write_text(json.dumps({"files": FILES, "events": ["read:src/a.py"]}))
    assert cli("why", "src/CLAUDE.md", "--events", tmp_path / "s.json", "--json").json["loaded"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "needs a file"),
        (["read:a"], "is an event"),
        (["compact"], "is an event"),
        (["--text", " "], "blank"),
        (["CLAUDE.md:99"], "no line 99"),
        (["CLAUDE.md:1-3"], "`ctxsim why CLAUDE.md:1`"),
    ],
)
def test_wrong_use(cli, repo, words, said):
    result = cli("why", "-C", repo, *words)
    assert result.status == 2
    assert said in result.err


def test_a_phrase_is_found_in_load_order_loaded_or_not(cli, repo):
    matches = valid(cli("why", "-C", repo, "--text", "use tabs", "--json"), "why-text")["matches"]
    assert [(one["path"].removeprefix(f"{repo}/"), one["line"], one["reason"]) for one in matches] == [
        ("CLAUDE.md", 3, "session_start"),
        ("CLAUDE.md", 6, "comment"),
        ("src/CLAUDE.md", 1, "waiting"),
        (".claude/rules/api.md", 4, "waiting"),
        ("AGENTS.md", 1, "blocked_by_claude_md"),
    ]
    assert matches[0]["text"] == "Always use tabs."


def test_the_terminal_view_of_a_phrase(cli, repo):
    out = cli("why", "-C", repo, "--text", "never use", "read:src/a.py").out
    summary, match = out.split("\n\n")
    assert summary == "1 line with “never use”, 1 in context."
    assert match.startswith(".claude/rules/api.md:4  in context\n  Never USE TABS.\n  its pattern `src/**` matches")
    assert ", test: Start\n" in out
    assert "No instruction line" in cli("why", "-C", repo, "--text", "spaces").out


def test_a_match_shows_its_whole_cause_when_the_file_name_has_a_colon(cli, tmp_path):
    lay_out(tmp_path, {".claude/rules/to do: a.md": "<!-- Tabs. -->\n\nTabs.\n"})
    lines = cli("why", "-C", tmp_path, "--text", "tabs").out.splitlines()
    assert "  it is in an HTML comment, which Claude Code removes." in lines
    assert "  it loads at the start, as project instructions." in lines


def history(cli, folder):
    matches = cli("why", "-C", folder, "--text", "rule", "--json").json["matches"]
    return [(one["line"], one["commit"]["subject"] if one["commit"] else one["history"]) for one in matches]


def test_each_line_has_its_own_commit_even_where_the_file_is_edited(cli, tmp_path):
    commit(tmp_path, {"CLAUDE.md": "Rule one.\nRule two.\n"}, "First")
    commit(tmp_path, {"CLAUDE.md": "Rule one.\nRule 2.\n"}, "Second")
    lay_out(tmp_path, {"CLAUDE.md": "Rule zero.\r\nRule one.\r\nRule 2.\r\n", "CLAUDE.local.md": "My rule.\n"})
    assert history(cli, tmp_path) == [(1, "not_committed"), (2, "First"), (3, "Second"), (1, "not_committed")]


def test_without_history(cli, tmp_path):
    lay_out(tmp_path, {"CLAUDE.md": "Rule.\n"})
    assert history(cli, tmp_path) == [(1, "unknown")]
    git(tmp_path, "init", "--quiet")
    assert history(cli, tmp_path) == [(1, "not_committed")]


def test_a_shallow_clone_does_not_blame_its_first_commit(cli, repo, tmp_path):
    commit(repo, {"other": ""})
    git(tmp_path, "clone", "--quiet", "--depth=1", repo.as_uri(), "shallow")
    assert "or earlier" in cli("why", "-C", tmp_path / "shallow", "--text", "Shop").out
    assert "or earlier" not in cli("why", "-C", repo, "--text", "Shop").out


def test_the_repositorys_configuration_runs_nothing(cli, tmp_path):
    repo = commit(tmp_path / "repo", {"CLAUDE.md": "Rule.\n", ".gitattributes": "*.md diff=x filter=x\n"}, "First")
    for key in ("diff.x.textconv", "filter.x.clean", "filter.x.smudge", "core.fsmonitor"):
        git(repo, "config", key, f"touch {tmp_path}/ran; cat")
    git(repo, "config", "blame.ignoreRevsFile", "absent")
    lay_out(repo, {"CLAUDE.md": "Rule.\nMore.\n"})
    assert history(cli, repo) == [(1, "First")]
    assert not (tmp_path / "ran").exists()
