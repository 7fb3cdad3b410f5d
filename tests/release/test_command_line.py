"""Commands, flags, exit statuses and check codes, and the other ways in."""

import subprocess
import sys
import tomllib
from importlib import import_module

import pytest
import yaml

import ctxsim
from tests.editor.client import Client
from tests.release.commands import flags
from tests.release.released import REPOSITORY, STORED, stored
from tests.support.trees import lay_out

RELEASED = stored("commands.yaml")


def lost_flags(released, help_text):
    now = flags(help_text)
    return [
        flag
        for flag, values in released.items()
        if flag not in now or not (now[flag] == values or (values and {*values} < {*now[flag]}))
    ]


@pytest.fixture(autouse=True)
def _wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_keeps_its_flags(cli, command):
    result = cli(command, "--help")
    assert result.status == 0
    assert f"ctxsim {command}" in result.out
    assert lost_flags(RELEASED["every command"] | RELEASED["commands"][command], result.out) == []


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("", 0),
        ("--version", 0),
        ("api/orders.ts -- --add-dir docs", 0),
        ("show --subagent reviewer", 0),
        ("show --no-such-flag", 2),
        ("show -C nowhere", 2),
        ("run read:api/orders.ts compact", 0),
        ("run failing.yaml", 1),
        ("run --events nowhere.yaml", 2),
        ("why CLAUDE.md:2", 0),
        ("why api/CLAUDE.md", 0),
        ("check", 0),
        ("check --fail-on warning", 1),
        ("check --fail-on never", 0),
        ("check --since HEAD", 0),
        ("check --since nowhere", 2),
        ("map api", 0),
        ("diff HEAD..main --max-growth 0", 0),
        ("diff main...HEAD", 0),
        ("diff --clients 2.1.240 2.1.358", 0),
        ("diff --max-growth 0", 1),
        ("diff nowhere", 2),
        ("replay", 2),
        ("verify --claude nowhere", 2),
        ("completion bash", 0),
        ("completion zsh", 0),
        ("completion fish", 0),
    ],
)
def test_exit_status(cli, repository, words, status):
    lay_out(repository, {"failing.yaml": "expect: {loaded: api/CLAUDE.md}\n", "web/CLAUDE.md": "More text.\n"})
    assert cli(*words.split()).status == status


def test_every_check_code_keeps_its_severity(cli, repository):
    rules = cli("check", "--format", "sarif").json["runs"][0]["tool"]["driver"]["rules"]
    now = {rule["id"]: rule["defaultConfiguration"]["level"] for rule in rules}
    released = stored("words.yaml")["codes"]
    assert {code: now.get(code) for code in released} == released


def run_module(*words):
    return subprocess.run([sys.executable, "-m", *words], cwd=REPOSITORY, check=True, capture_output=True, text=True)


@pytest.mark.parametrize("command", RELEASED["python -m"])
def test_a_module_runs(command):
    assert lost_flags(RELEASED["python -m"][command], run_module(*command.split(), "--help").stdout) == []


def test_a_module_writes_the_schemas(tmp_path):
    run_module("ctxsim.formats.schemas", tmp_path)
    assert {path.name for path in tmp_path.iterdir()} >= {path.name for path in (STORED / "schemas").iterdir()}


def test_the_import_paths_of_the_notebooks_and_entry_points():
    assert import_module("ctxsim.api.workload").Workload is ctxsim.Workload
    assert callable(import_module("ctxsim.cli.main").main)
    assert callable(import_module("ctxsim.pytest_plugin").pytest_addoption)


def test_the_package_keeps_its_entry_points_and_extras():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    assert project["scripts"]["ctxsim"] == "ctxsim.cli.main:main"
    assert project["entry-points"]["pytest11"]["ctxsim"] == "ctxsim.pytest_plugin"
    assert {"exact", "notebook"} <= set(project["optional-dependencies"])


def test_the_pre_commit_hooks_keep_their_ids():
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    assert {"ctxsim", "ctxsim-fix"} <= {hook["id"] for hook in hooks}


def test_the_server_answers_the_released_extension(repository, tmp_path_factory):
    client = Client(tmp_path_factory.mktemp("editor")).start(repository, options={"protocol": 1})
    file = (repository / "api/orders.ts").as_uri()

    def ask(name, **more):
        return client.request(f"ctxsim/{name}", {"folder": repository.as_uri(), **more})

    try:
        assert {"folder", "title", "rows", "status"} <= set(ask("context", opened=file))
        assert "Validate each request." in ask("preview", file=file)["text"]
        assert {"text", "headings"} <= set(ask("why", about=(repository / "CLAUDE.md").as_uri()))
        assert "2.1.240" in [choice.get("value") for choice in ask("choices", kind="client")]
        lay_out(repository, {"a.ctxsim.yaml": "events: [compact]\n"})
        timeline = ask("openScenario", file=(repository / "a.ctxsim.yaml").as_uri())
        assert all("label" in row for row in ask("timeline", timeline=timeline))
        assert "compact" in ask("saveScenario", timeline=timeline)["text"]
        assert ask("choose", launch={"client": "2.1.240"}) is None
    finally:
        client.stop()
