import subprocess
import sys

import pytest

from ctxsim import CtxsimError, Project
from ctxsim.api.launch.config import Budgets, Config, Ignore
from tests.support.trees import commit, lay_out

WHOLE = """\
schema = 1
clients = ["2.1.240"]
launch_folders = [".", "./apps/café web/"]
approve_imports = true
memory_folders = ["docs/memory"]

[budgets]
start = 5000
read = 3000
paths = { "src/**" = 10 }

[[ignore]]
codes = ["long-file"]
paths = ["vendor"]
"""
OUTSIDE = {"CLAUDE.md": "@../shared.md", "../shared.md": "Shared."}


def config_of(text, name="ctxsim.toml"):
    return Project.from_files({name: text})._inputs.config


@pytest.mark.parametrize("saved", [WHOLE, "\ufeff" + WHOLE, WHOLE.replace("\n", "\r\n")])
def test_every_key_is_read_however_the_file_is_saved(saved):
    assert config_of(saved) == Config(
        clients=("2.1.240",),
        launch_folders=(".", "apps/café web"),
        options={"approve_imports": True},
        memory_folders=("docs/memory",),
        budgets=Budgets(5000, 3000, {"src/**": 10}),
        ignore=(Ignore(("long-file",), ("vendor",)),),
    )


@pytest.mark.parametrize(
    "text",
    [
        "[tool.ctxsim.budgets]\nstart = 7",
        '[tool."ctxsim"]\nbudgets.start = 7',
        "[tool]\nctxsim = { budgets = { start = 7 } }",
        "[tool]\nctxsim.budgets.start = 7",
    ],
)
def test_pyproject_holds_the_same_keys(text):
    assert config_of(text, "pyproject.toml").budgets.start == 7


def test_a_pyproject_without_the_table_is_not_ours_to_judge():
    assert config_of('dependencies = ["ctxsim"]\n[broken', "pyproject.toml") == Config()


def test_ctxsim_toml_beats_pyproject():
    files = {"ctxsim.toml": "", "pyproject.toml": "[tool.ctxsim]\napprove_imports = true"}
    assert Project.from_files(files)._inputs.config == Config()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("launch-folders = []", "there is no key `launch-folders`; did you mean `launch_folders`?"),
        ("[budgets]\nstrat = 1", "there is no key `budgets.strat`; did you mean `start`?"),
        ("[budgets]\nstart = true", "`budgets.start` must be a whole number, 0 or more, not true."),
        ('[budgets.paths]\nsrc = "one"', '`budgets.paths."src"` must be a whole number'),
        ('clients = "2.1.240"', '`clients` must be a list, not "2.1.240".'),
        ('clients = ["new"]', "`clients[0]` must be a version"),
        ('launch_folders = ["a/../../b"]', "must be a path inside the repository"),
        ("later = 1\nschema = 2", "`schema` must be 1, the only format"),
        ("[ignore]", "`ignore` must be a list, not a table."),
        ("a = ", "it is not valid TOML"),
        ("a = 1".encode("utf-16"), "it is not UTF-8"),
        ("a = " + "[" * 5000, "it is nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(text, said):
    with pytest.raises(CtxsimError, match=r"^/home/dev/proj/ctxsim\.toml: ") as refusal:
        config_of(text)
    assert said in str(refusal.value)


def test_import_approval_is_a_default_that_an_option_beats():
    project = Project.from_files(OUTSIDE | {"ctxsim.toml": "approve_imports = true"})
    assert "/home/dev/shared.md" in project.start().context.paths
    assert "/home/dev/shared.md" not in project.with_options(approve_imports=False).start().context.paths
    assert "/home/dev/shared.md" not in project.with_files({"ctxsim.toml": None}).start().context.paths


def test_it_is_read_at_the_top_of_each_revision_and_after_a_refresh(tmp_path):
    commit(tmp_path, {"ctxsim.toml": "budgets.start = 1", "app/a.py": ""})
    project = Project(tmp_path / "app")
    assert project._inputs.config.budgets.start == 1
    lay_out(tmp_path, {"ctxsim.toml": "budgets.start = 2"})
    assert project.refresh()._inputs.config.budgets.start == 2
    assert project.at("HEAD")._inputs.config.budgets.start == 1


def test_no_parser_is_imported_without_a_configuration(tmp_path):
    lay_out(tmp_path, {"pyproject.toml": "[tool.ruff]"})
    code = "import sys, ctxsim; ctxsim.Project(project_only=True).start(); sys.exit('tomllib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        (".ctxsim.toml", b"[budgets]\nstart = 1\n", r"\.ctxsim.toml is not read under that name"),
        ("Ctxsim.toml", b"[budgets]\nstart = 1\n", "rename it to ctxsim.toml"),
        ("pyproject.toml", "[tool.ctxsim.budgets]\nstart = 1\n".encode("utf-16"), "pyproject.toml: it is not UTF-8"),
    ],
)
def test_a_configuration_that_would_be_passed_over_is_named(name, data, expected):
    with pytest.raises(CtxsimError, match=expected):
        Project.from_files({name: data}).check()


def test_tokens_may_be_written_as_for_a_flag():
    written = 'window = "200k"\n[budgets]\nstart = "10k"\nread = "1,500"\npaths = {a = "1M"}\n'
    project = Project.from_files({"ctxsim.toml": written})
    assert tuple(project._inputs.config.budgets) == (10_000, 1_500, {"a": 1_000_000})
    assert project.start().context.budget.window == 200_000


def test_a_higher_budget_for_some_paths_wins_over_that_for_all_reads():
    files = {f"{folder}/{name}": "Keep it short. " * 10 for folder in ("api", "web") for name in ("CLAUDE.md", "a.ts")}
    budgets = '[budgets]\nread = 5\npaths = {"api/**" = 500}\n'
    [finding] = [one for one in Project.from_files(files | {"ctxsim.toml": budgets}).check() if "budget" in one.code]
    assert ("web/a.ts" in finding.message, "api/" in finding.message, "other" in finding.message) == (
        True,
        False,
        False,
    )
