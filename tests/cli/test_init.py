"""`init`, `test`, and the hooks that they set up."""

import json
import shlex
from pathlib import Path

import jsonschema
import pytest
import yaml

from ctxsim import CtxsimError, Project, init, run_scenarios
from ctxsim.report import team_setup
from tests.support.trees import commit, fingerprint, git, lay_out

TOP = Path(__file__).parents[2]
PUBLISHED = {hook["id"]: hook for hook in yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_bytes())}
RULE = ".claude/rules/api.md"
PUSH = "Pushing to `main` is forbidden."
FILES = {
    ".gitignore": "CLAUDE.local.md\n",
    "CLAUDE.md": f"Money is cents. {PUSH}\n",
    RULE: "---\npaths: api/**\n---\nValidate input.\n",
    "api/a.ts": "x\n",
}
LONG = "Page through every list with a cursor. " * 20


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "shop", FILES)


def document(result, name):
    jsonschema.validate(result.json, json.loads((TOP / f"docs/schemas/{name}.json").read_bytes()))
    return result.json


def failing_hooks(cli, repo):
    """Run the set-up that `init` prints on what is staged."""
    git(repo, "add", "--update")
    [source] = yaml.safe_load(init(Project(repo)).pre_commit)["repos"]
    commands = {hook["id"]: [*shlex.split(hook["entry"])[1:], *hook.get("args", ())] for hook in source["hooks"]}
    return {name: status for name, words in commands.items() if (status := cli(*words, "-C", repo).status)}


def test_the_budgets_and_the_scenario_hold_today_and_catch_a_change(cli, repo, home):
    lay_out(home, {".claude/CLAUDE.md": LONG})
    lay_out(repo, {"CLAUDE.local.md": LONG})
    made = document(cli("init", "-C", repo, "--json"), "init")
    assert [Path(path).name for path in made["written"]] == ["ctxsim.toml", "context.ctxsim.yaml"]
    assert made["startup_tokens"] == Project(repo, project_only=True).start().context.tokens
    assert made["budgets"] == {"start": 100, "read": 100}
    commit(repo, {})
    assert failing_hooks(cli, repo) == {}
    lay_out(repo, {"CLAUDE.md": FILES["CLAUDE.md"] + LONG})
    assert failing_hooks(cli, repo) == {"ctxsim": 1}
    lay_out(repo, {"CLAUDE.md": "Money is cents.\n"})
    assert failing_hooks(cli, repo) == {"ctxsim-loss": 1}
    lay_out(repo, FILES | {RULE: "Validate input.\n"})
    assert failing_hooks(cli, repo) == {"ctxsim-test": 1}


@pytest.mark.parametrize("own", ["ctxsim.toml", "pyproject.toml"])
def test_nothing_is_replaced(cli, repo, own):
    lay_out(repo, {own: "" if own == "ctxsim.toml" else "[tool.ctxsim]\n", "tests/own.ctxsim.yaml": "events: []\n"})
    before, result = fingerprint(repo), cli("init", "-C", repo)
    assert (result.status, fingerprint(repo) == before) == (0, True)
    assert result.out.startswith(f"Nothing was written.\nLeft as it is: {own} and tests/own.ctxsim.yaml.")


@pytest.mark.parametrize(("files", "cwd"), [({}, "."), (FILES, "."), (FILES, "api")])
@pytest.mark.parametrize("has_git", [False, True])
def test_init_works_in_any_folder(cli, tmp_path, files, cwd, has_git):
    folder = (commit if has_git else lay_out)(tmp_path / "shop", files) / cwd
    assert cli("init", "-C", folder).status == 0
    top = tmp_path / "shop" if has_git else folder
    assert ('\nlaunch_folders = ["api"]' in (top / "ctxsim.toml").read_text()) == (top != folder)
    assert cli("test", "-C", top).out == "Scenarios: 1 passed, 0 failed\n"
    assert cli("check", "--project-only", "-C", top).status == 0


def test_the_api_writes_only_when_asked(repo):
    before, setup = fingerprint(repo), init(Project(repo, client="2.1.240"))
    assert fingerprint(repo) == before
    assert all("--client" in text for text in (setup.pre_commit, setup.workflow))
    setup.apply()
    assert [result.passed for result in run_scenarios(Project(repo)).values()] == [True]
    with pytest.raises(CtxsimError, match="no file was changed"):
        setup.apply()
    with pytest.raises(CtxsimError, match="files on disk"):
        init(Project.from_files(FILES))


def test_the_hooks_pass_on_a_first_commit_and_fail_on_an_untracked_import(cli, tmp_path):
    repo = lay_out(tmp_path / "new", FILES)
    git(repo, "init", "--quiet")
    git(repo, "add", "--all")
    assert failing_hooks(cli, repo) == {}
    lay_out(commit(repo, {}), {"CLAUDE.md": FILES["CLAUDE.md"] + "\n@api/schema.ts\n", "api/schema.ts": "x\n"})
    assert failing_hooks(cli, repo) == {"ctxsim": 1}
    assert "git does not track api/schema.ts" in " ".join(cli("check", "--tracked-only", "-C", repo).out.split())


def test_text_that_moves_to_an_untracked_file_is_lost_to_the_commit(cli, repo):
    lay_out(repo, {"CLAUDE.md": "Money is cents.\n", "api/CLAUDE.md": PUSH})
    assert failing_hooks(cli, repo) == {"ctxsim-loss": 1}
    git(repo, "add", "--all")
    assert failing_hooks(cli, repo) == {}


def test_the_published_hooks_run_and_are_those_that_init_prints(cli, repo):
    commit(repo, {RULE: FILES[RULE].replace("api/", "./api/")})
    assert [cli(*shlex.split(hook["entry"])[1:], "-C", repo).status for hook in PUBLISHED.values()] == [1, 0, 0, 0]
    assert all("pre-commit" in hook["stages"] and not hook["pass_filenames"] for hook in PUBLISHED.values())
    assert {name: PUBLISHED[name]["entry"] for name in team_setup.HOOKS} == team_setup.HOOKS
    [source] = yaml.safe_load(team_setup.pre_commit(("https://example.org/c.git", "abc"), []))["repos"]
    assert (source["rev"], [hook["id"] for hook in source["hooks"]]) == ("abc", list(team_setup.HOOKS))


def test_the_manual_shows_the_workflow_that_init_prints():
    assert team_setup.workflow(None, []) in (TOP / "docs/testing.md").read_text(encoding="utf-8")


def test_test_says_why_each_scenario_fails(cli, repo):
    assert "There is no scenario" in cli("test", "-C", repo).out
    scenarios = {
        "a": f"events: []\nexpect: {{loaded: {RULE}}}",
        "b": "events: []",
        "c": "events: []\nexpect: {text: cents}",
    }
    lay_out(repo, {f"{name}.ctxsim.yaml": text for name, text in scenarios.items()})
    result = cli("test", "-C", repo)
    assert (result.status, result.out.partition("\n")[0]) == (1, "Scenarios: 1 passed, 2 failed")
    assert [text for text in (f"{RULE} is loaded", "tests nothing") if text not in result.out] == []
    assert [one["passed"] for one in document(cli("test", "-C", repo, "--json"), "test")["scenarios"]] == [
        False,
        False,
        True,
    ]
    assert [cli("test", "-C", repo, name).status for name in ("c.ctxsim.yaml", "gone.yaml")] == [0, 2]
