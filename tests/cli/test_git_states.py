"""`diff` and `check` in submodules, in sparse, shallow and partial clones, and with links as text."""

import re
import shlex

import pytest

from ctxsim.fs.interface import Link
from tests.support.trees import commit, git, lay_out

FILES = {
    "CLAUDE.md": "Money is cents. @docs/style.md\n\n@shared/notes.md\n\nFor releases, read `docs/release.md`.\n",
    "docs/style.md": "Names are short.\n",
    "docs/release.md": "Tag the commit.\n",
    "lib/notes.md": "Times are in UTC.\n",
    "shared": Link("lib"),
    ".claude/rules/web.md": "---\npaths: web/**/*.ts\n---\nUse the theme.\n",
    "web/AGENTS.md": "Keep components small.\n",
    "web/CLAUDE.md": Link("AGENTS.md"),
    "web/cart.ts": "one\n",
    "api/orders.ts": "two\n",
    "pyproject.toml": "[project]\n",
}
LONG = "Page through every list with a cursor, and never with an offset. " * 5
LOCAL = ("-c", "protocol.file.allow=always")


@pytest.fixture
def origin(tmp_path):
    folder = commit(tmp_path / "origin", FILES)
    git(folder, "config", "uploadpack.allowFilter", "true")
    return folder


@pytest.fixture
def clone(origin, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)

    def clone(*options):
        git(tmp_path, "clone", "--quiet", *options, origin.as_uri(), "clone")
        return tmp_path / "clone"

    return clone


def changed(result):
    assert result.status == 0, result.err
    return [change["path"].partition("/clone/")[2] for change in result.json["changes"]]


def follow_advice(folder, sentence, number=0):
    git(folder, *LOCAL, *shlex.split(re.findall(r"`git ([^`]+)`", sentence)[number]))


@pytest.mark.parametrize("flags", [[], ["--project-only"]])
@pytest.mark.parametrize(
    "options", [["--sparse"], ["--sparse", "--filter=blob:none"], ["--config=core.symlinks=false"]]
)
def test_a_clean_checkout_that_lacks_something_has_no_change(cli, clone, options, flags):
    folder = clone(*options)
    if "--sparse" in options:
        git(folder, "sparse-checkout", "set", ".claude", "api")
    assert changed(cli("diff", "-C", folder, "--json", "--fail-on-loss", "--max-growth", 0, *flags)) == []
    codes = {finding["code"] for finding in cli("check", "-C", folder, "--json", *flags).json["findings"]}
    assert not codes & {"import-missing", "pattern-matches-nothing"}
    lay_out(folder, {"CLAUDE.md": FILES["CLAUDE.md"] + "\n@docs/gone.md\n"})
    assert changed(cli("diff", "-C", folder, "--json", *flags)) == ["CLAUDE.md"]
    assert "docs/gone.md does not exist" in " ".join(cli("check", "-C", folder, *flags).out.split())


def test_a_file_in_the_place_of_a_link_is_a_change_where_git_makes_links(cli, clone):
    folder = clone()
    (folder / "web/CLAUDE.md").unlink()
    lay_out(folder, {"web/CLAUDE.md": "AGENTS.md"})
    assert changed(cli("diff", "-C", folder, "--json")) == ["web/CLAUDE.md"]


def test_a_partial_clone_needs_only_the_instruction_files(cli, origin, clone):
    others = {
        "web/cart.ts": "3\n",
        "api/orders.ts": "4\n",
        "pyproject.toml": "[tool]\n",
        "docs/release.md": "Sign it.\n",
    }
    commit(origin, others | {"api/CLAUDE.md": LONG})
    folder = clone("--filter=blob:none")
    for revisions in (["HEAD~1"], ["HEAD~1", "HEAD"], ["HEAD", "HEAD~1"]):
        result = cli("diff", "-C", folder, "--json", *revisions)
        assert changed(result) == ["api/CLAUDE.md"]
        assert "lacks the text of docs/release.md" in result.json["notes"][0]
        assert all(move["source"].endswith("api/CLAUDE.md") for move in result.json["moves"])
    assert cli("check", "-C", folder, "--since", "HEAD~1").status == 0


@pytest.mark.parametrize(
    ("option", "cause", "cure"),
    [
        ("--depth=1", "it is a shallow clone", 0),
        ("--filter=blob:none", "partial clone lacks docs/style.md as of HEAD~1", 0),
        ("--filter=blob:none", "partial clone lacks docs/style.md as of HEAD~1", 1),
        ("--filter=tree:0", "partial clone lacks the folders of HEAD~1", 0),
    ],
)
def test_a_clone_without_the_history_names_the_cause_and_a_cure_that_works(cli, origin, clone, option, cause, cure):
    commit(origin, {"docs/style.md": LONG})
    folder = clone(option)
    refused = cli("diff", "-C", folder, "HEAD~1")
    assert (refused.status, cause in refused.err, refused.err.count("\n")) == (2, True, 1)
    follow_advice(folder, refused.err, cure)
    assert changed(cli("diff", "-C", folder, "HEAD~1", "--json")) == ["docs/style.md"]


@pytest.fixture
def bumped(origin, tmp_path):
    """The last commit moves a submodule on, to a longer text of a file that CLAUDE.md imports."""
    library = commit(tmp_path / "library", {"rules.md": "Be brief.\n"})
    git(origin, *LOCAL, "submodule", "--quiet", "add", library.as_uri(), "vendor")
    commit(origin, {"CLAUDE.md": "@vendor/rules.md\n"})
    commit(library, {"rules.md": f"Be brief.\n\n{LONG}"})
    git(origin / "vendor", *LOCAL, "pull", "--quiet")
    return commit(origin, {})


@pytest.mark.parametrize("words", [["HEAD~1"], ["HEAD~1", "HEAD"], ["HEAD~1", "--project-only"]])
def test_a_submodule_bump_that_grows_an_import_is_growth(cli, bumped, words):
    result = cli("diff", "-C", bumped, "--max-growth", 10, *words)
    assert (result.status, "vendor/rules.md" in result.out) == (1, True)
    assert "Nothing changes" in cli("diff", "-C", bumped).out


def test_a_bumped_submodule_that_the_clone_lacks_is_named(cli, bumped, clone):
    folder = clone()
    assert cli("diff", "-C", folder, "--json").json["notes"] == []
    [note] = cli("diff", "-C", folder, "HEAD~1", "--json").json["notes"]
    assert "submodule vendor changes and is not checked out" in note
    git(folder, *LOCAL, "submodule", "--quiet", "update", "--init", "--depth=1")
    follow_advice(folder, cli("diff", "-C", folder, "HEAD~1").err)
    assert changed(cli("diff", "-C", folder, "HEAD~1", "--json")) == ["vendor/rules.md"]


def test_an_import_behind_a_broken_link_is_missing(cli, tmp_path):
    folder = commit(tmp_path, {"CLAUDE.md": "@shared/notes.md\n", "shared": Link("gone")})
    assert [one["code"] for one in cli("check", "-C", folder, "--json").json["findings"]] == ["import-missing"]
