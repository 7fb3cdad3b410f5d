import json
from pathlib import Path

import jsonschema
import pytest

from tests.support.trees import commit, fingerprint, git, lay_out

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/schemas/diff.json").read_text())
RULE = ".claude/rules/api.md"
FILES = {
    ".gitignore": "CLAUDE.local.md\n",
    "CLAUDE.md": "Money is cents.\n",
    RULE: "---\npaths: api/**\n---\nValidate input.\n",
    "api/a.ts": "x\n",
    "api/b.py": "x\n",
    "web/c.ts": "x\n",
}
LONGER = {"CLAUDE.md": "Money is cents.\n\nTimes are in UTC, and are formatted only at the edge.\n"}


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "my répo", FILES)


@pytest.fixture
def diff(cli, repo):
    """The JSON, with paths from the top of the repository."""

    def diff(*words, cwd="."):
        result = cli("diff", "-C", repo / cwd, "--json", *words)
        assert result.status == 0, result.err
        jsonschema.validate(result.json, SCHEMA)
        return json.loads(result.out.replace(f"{repo}/", "").replace(str(repo), "."))

    return diff


def changes(document, *keys):
    return [tuple(change[key] for key in ("path", "change", "when", *keys)) for change in document["changes"]]


def test_head_against_the_working_tree_is_the_default(diff, cli, repo):
    assert diff()["changes"] == []
    start = cli("show", "-C", repo, "--json").json["steps"][0]["tokens"]
    lay_out(repo, LONGER | {"web/CLAUDE.md": "Not yet added.\n"})
    document, now = diff(), cli("show", "-C", repo, "--json").json["steps"][0]["tokens"]
    assert changes(document) == [("CLAUDE.md", "changed", "startup"), ("web/CLAUDE.md", "added", "lazy")]
    assert (document["changes"][0]["tokens_before"], document["changes"][0]["tokens_after"]) == (start, now)
    assert (document["before"]["revision"], document["after"]["revision"]) == ("HEAD", None)


def test_two_revisions_need_no_checkout_and_ignore_the_working_tree(diff, repo):
    commit(repo, {RULE: "---\npaths: '*.ts'\n---\nValidate input.\n"})
    lay_out(repo, LONGER)
    before = fingerprint(repo)
    for words in (["HEAD~1", "HEAD"], ["HEAD~1..HEAD"], ["HEAD~1.."]):
        assert changes(diff(*words), "gained", "lost") == [(RULE, "changed", "lazy", ["web/c.ts"], ["api/b.py"])]
    assert fingerprint(repo) == before


def test_three_dots_start_where_the_branch_left(diff, repo):
    git(repo, "branch", "topic")
    commit(repo, LONGER)
    git(repo, "switch", "--quiet", "topic")
    (repo / RULE).unlink()
    commit(repo, {})
    assert changes(diff("main...topic"), "lost") == [(RULE, "removed", "lazy", ["api/a.ts", "api/b.py"])]
    assert len(diff("main..topic")["changes"]) == 2


def test_an_import_is_followed_in_each_revision(diff, repo):
    commit(repo, {"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "Old.\n"})
    commit(repo, {"docs/a.md": "New.\n"})
    assert changes(diff("HEAD~1", "HEAD")) == [("docs/a.md", "changed", "startup")]


def test_a_rule_that_loses_its_paths_goes_to_the_start(diff, repo):
    lay_out(repo, {RULE: "---\nglobs: api/**\n---\nValidate input.\n"})
    assert changes(diff()) == [(RULE, "added", "startup"), (RULE, "removed", "lazy")]


def test_what_no_commit_would_hold_is_no_change(diff, repo, home):
    lay_out(home, {".claude/CLAUDE.md": "Mine.\n"})
    lay_out(repo, {"CLAUDE.local.md": "Mine.\n", "CLAUDE.md": "Money is cents.\r\n"})
    assert diff()["changes"] == []


def test_source_files_that_come_and_go_change_no_rule(diff, cli, repo):
    (repo / "api/a.ts").unlink()
    lay_out(repo, {"api/new.ts": ""})
    assert (diff()["changes"], diff()["growth"]) == ([], 0)
    lay_out(repo, {RULE: FILES[RULE] + "Always.\n"})
    assert changes(diff(), "gained", "lost") == [(RULE, "changed", "lazy", ["api/new.ts"], ["api/a.ts"])]
    assert "loses" not in cli("diff", "-C", repo).out


def test_a_renamed_folder_escapes_its_rule(diff, cli, repo):
    git(repo, "mv", "api", "server")
    assert changes(diff(), "lost") == [(RULE, "changed", "lazy", ["api/a.ts", "api/b.py"])]
    assert "reached 2 files, now reaches none" in cli("diff", "-C", repo).out


def test_two_clients_also_without_git(cli, tmp_path):
    folder = lay_out(tmp_path / "plain", {"AGENTS.md": "For tools.\n"})
    document = cli("diff", "-C", folder, "--clients", "2.1.240", "2.1.358", "--json").json
    assert changes(document) == [(f"{folder}/AGENTS.md", "added", "startup")]
    assert (document["before"]["client"], document["client"]) == ("2.1.240", "2.1.358")
    assert "compaction" in document["notes"][0]
    assert "only --clients" in cli("diff", "-C", folder).err


def test_two_clients_at_a_revision(diff, repo):
    (repo / "CLAUDE.md").unlink()
    lay_out(repo, {"AGENTS.md": "For tools.\n"})
    assert diff("HEAD", "--clients", "2.1.240", "2.1.358")["changes"] == []
    assert changes(diff("--clients", "2.1.358", "2.1.240")) == [("AGENTS.md", "removed", "startup")]


def test_each_configured_launch_folder(diff, cli, repo):
    lay_out(repo, {"ctxsim.toml": 'launch_folders = [".", "web", "new"]\n', "web/CLAUDE.md": "Web.\n", "new/a": ""})
    assert changes(diff(), "folder") == [
        ("web/CLAUDE.md", "added", "lazy", "."),
        ("web/CLAUDE.md", "added", "startup", "web"),
    ]
    assert "new is new" in diff()["notes"][0]
    assert "Launched in web\n" in cli("diff", "-C", repo).out
    assert [one["folder"] for one in diff(cwd="api")["folders"]] == ["api"]


@pytest.mark.parametrize(
    ("files", "at"),
    [
        (LONGER, None),
        ({RULE: FILES[RULE] + "Page with a cursor.\n"}, "api/a.ts"),
        ({"n/CLAUDE.md": "N.", "n/a": ""}, "n/a"),
    ],
    ids=["start", "read", "new-folder"],
)
@pytest.mark.parametrize("form", ["terminal", "markdown", "json"])
def test_max_growth_fails_only_above_the_limit(diff, cli, repo, files, at, form):
    lay_out(repo, files)
    document = diff()
    growth, [change] = document["growth"], document["changes"]
    assert (growth, document["folders"][0]["growth_at"]) == (change["tokens_after"] - change["tokens_before"], at)
    within, over = (cli("diff", "-C", repo, "--format", form, "--max-growth", n) for n in (growth, growth - 1))
    assert (within.status, over.status) == (0, 1)
    assert f"over the limit of {growth - 1}" in " ".join((over.out + over.err).split())


def test_a_rule_that_widens_grows_and_text_that_becomes_lazy_does_not(diff, repo):
    lay_out(repo, {RULE: FILES[RULE].replace("api/**", "'*.ts'")})
    assert diff()["folders"][0]["growth_at"] == "web/c.ts"
    commit(repo, LONGER)
    lay_out(repo, {"CLAUDE.md": "Money is cents.\n", "web/CLAUDE.md": "Times are in UTC.\n"})
    assert diff()["growth"] < 0


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["nope"], "has no revision 'nope'"),
        (["nope...HEAD"], "has no revision 'nope'"),
        (["HEAD", "HEAD", "HEAD"], "At most two"),
        (["HEAD", "HEAD", "--clients", "2.1.240", "2.1.358"], "one revision at most"),
        (["--clients", "old", "new"], "not a version of Claude Code"),
        (["--json", "--format", "markdown"], "cannot both"),
        (["--max-growth=-1"], "0 or more"),
    ],
)
def test_wrong_use(cli, repo, words, expected):
    result = cli("diff", "-C", repo, *words)
    assert (result.status, result.out) == (2, "")
    assert expected in result.err


def test_a_launch_folder_that_is_not_there(cli, repo):
    lay_out(repo, {"new/a": "", "ctxsim.toml": 'launch_folders = ["gone"]\n'})
    assert "does not exist in HEAD" in cli("diff", "-C", repo / "new").err
    assert "gone does not exist" in cli("diff", "-C", repo).err


@pytest.mark.parametrize("form", ["terminal", "markdown", "json"])
def test_fail_on_loss_fails_only_if_text_is_lost(cli, repo, form):
    def run(*flags):
        return cli("diff", "-C", repo, "--format", form, *flags)

    commit(repo, {"CLAUDE.md": "Money is cents. Pushing to `main` is forbidden. Times are in UTC.\n"})
    lay_out(repo, {"CLAUDE.md": "Money is cents. Times are in UTC.\n"})
    failed = run("--fail-on-loss")
    assert (run().status, failed.status) == (0, 1)
    assert "Pushing to `main` is forbidden." in failed.out
    assert "Text is lost from 1 paragraph." in failed.out + failed.err
    lay_out(repo, {"api/CLAUDE.md": "Pushing to `main` is forbidden.\n"})
    assert run("--fail-on-loss").status == 0


def test_text_that_another_launch_folder_gets_is_not_lost(diff, repo):
    commit(repo, {"ctxsim.toml": 'launch_folders = ["api", "web"]\n'} | LONGER)
    lay_out(repo, {"CLAUDE.md": FILES["CLAUDE.md"]})
    assert diff()["lost_paragraphs"] == 1
    lay_out(repo, {"web/CLAUDE.md": LONGER["CLAUDE.md"]})
    assert (diff()["lost_paragraphs"], [move["outcome"] for move in diff()["moves"]]) == (0, ["scoped", "moved"])
