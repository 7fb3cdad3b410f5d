"""What `verify` refuses. The program that it is given is a script that only notes that it was run."""

import json

import pytest

from ctxsim import CtxsimError, Project
from tests.support.trees import lay_out

HOOK = {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}
PASSED = "is not Claude Code"
"""What `verify` says of the script, once no guard has stopped it."""


@pytest.fixture
def attempt(cli, home, tmp_path):
    """Returns the complaint. Paths start at the folder that holds `home`, `managed` and `proj`."""
    program, ran = tmp_path / "claude", tmp_path / "ran"
    program.write_text(f"#!/bin/sh\n: > '{ran}'\necho 1.0.0\n")
    program.chmod(0o755)

    def run(files, *words):
        texts = {
            path: given if isinstance(given, str) else json.dumps(given, indent=1) for path, given in files.items()
        }
        lay_out(home.parent, {"proj/CLAUDE.md": "root\n", **texts})
        result = cli("verify", "-C", home.parent / "proj", "--claude", program, *words)
        assert (result.status, result.out) == (2, "")
        assert ran.exists() == (PASSED in result.err)
        return result.err

    return run


@pytest.mark.parametrize(
    "settings",
    [
        {"hooks": HOOK},
        {"apiKeyHelper": "true"},
        {"awsAuthRefresh": "true"},
        {"otelHeadersHelper": "true"},
        {"policyHelper": {"path": "/usr/bin/true"}},
        {"disableAllHooks": False},
        {"disableSkillShellExecution": False},
        {"agent": "main"},
        {"sandbox": {"enabled": True}},
        {"autoMemoryDirectory": "~/notes"},
        {"forceLoginMethod": "gateway"},
    ],
    ids=lambda settings: next(iter(settings)),
)
@pytest.mark.parametrize("path", ["managed-settings.json", "managed-settings.d/10-team.json"])
def test_managed_settings_that_outrank_the_safeguards(attempt, path, settings):
    assert f"{path}:2 sets `{next(iter(settings))}`" in attempt({f"managed/{path}": settings})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ANTHROPIC_BASE_URL", "http://127.0.0.1:9"),
        ("ANTHROPIC_BASE_URL", ""),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:9"),
        ("https_proxy", "http://127.0.0.1:9"),
        ("CLAUDE_CONFIG_DIR", "/srv/config"),
        ("CLAUDE_CONFIG_DIR", ""),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", ""),
        ("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", 0),
    ],
)
def test_managed_variables(attempt, name, value):
    assert f":3 sets `{name}`" in attempt({"managed/managed-settings.json": {"env": {name: value}}})


def test_managed_settings_that_do_no_harm_pass(attempt):
    env = {"NO_PROXY": "localhost", "HTTP_PROXY": "", "DISABLE_AUTO_COMPACT": 1, "EDITOR": "vi"}
    env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "true", "CLAUDE_CODE_USE_BEDROCK": "0"}
    settings = {"claudeMd": "Be brief.", "hooks": {}, "disableAllHooks": True, "sandbox": {"network": {}}, "env": env}
    assert PASSED in attempt({"managed/managed-settings.json": settings})


def test_the_same_settings_pass_where_verify_can_override_them(attempt):
    settings = {"hooks": HOOK, "apiKeyHelper": "true", "env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}}
    assert PASSED in attempt({"home/.claude/settings.json": settings, "proj/.claude/settings.json": settings})


def test_managed_settings_that_cannot_be_read(attempt):
    assert "managed-settings.json" in attempt({"managed/managed-settings.json": '{"hooks": '}, "--client", "2.1.240")


def test_managed_servers(attempt):
    assert "managed-mcp.json names MCP servers" in attempt({"managed/managed-mcp.json": {"mcpServers": {}}})


@pytest.mark.parametrize(
    "path",
    [
        "home/.claude/settings.json",
        "proj/.claude/settings.json",
        "proj/.claude/settings.local.json",
        "managed/managed-settings.json",
    ],
)
def test_another_provider_in_any_layer(attempt, path):
    # The wrong type voids the file for the simulation, which must not hide the rest from the guard.
    settings = {"env": {"CLAUDE_CODE_USE_VERTEX": "1"}} | ({} if "managed" in path else {"cleanupPeriodDays": "x"})
    assert f"{path}:3 sets `CLAUDE_CODE_USE_VERTEX`, which selects another provider" in attempt({path: settings})


def test_another_provider_in_the_arguments(attempt):
    given = json.dumps({"env": {"CLAUDE_CODE_USE_BEDROCK": 1}})
    assert "selects another provider" in attempt({}, "--", "--settings", given)


@pytest.mark.parametrize(
    "event",
    [
        "write:a",
        "edit:a",
        "bash:ls",
        "skill:a",
        "subagent:Explore",
        "prompt:/init",
        "touch:a",
        "resume",
        "auto-compact",
    ],
)
def test_events_that_could_change_something(attempt, event):
    assert "plays only read, mention, compact and clear" in attempt({}, "read:CLAUDE.md", event)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--project-only"], "--project-only"),
        (["--managed-dir", "."], "--managed-dir"),
        (["--mode", "terminal"], "--mode terminal"),
        (["--timeout", "0"], "--timeout"),
        (["--timeout", "nan"], "--timeout"),
        (['mention:a" !b'], "double quote"),
        (["--", "--mcp-config", "servers.json"], "does not pass --mcp-config"),
        (["--", "--dangerously-skip-permissions"], "does not pass --dangerously-skip-permissions"),
        (["--claude", "./no-such-program"], "is not a program that can be run"),
        (["--claude", "no-such-program"], "is not on PATH"),
    ],
)
def test_wrong_use(attempt, words, cause):
    assert cause in attempt({}, *words)


def test_files_that_are_not_on_the_disk_are_refused(tmp_path):
    for project in (Project.from_files({}), Project(tmp_path).with_files({"CLAUDE.md": "draft"})):
        with pytest.raises(CtxsimError, match="needs the files on disk"):
            project.verify(claude=str(tmp_path / "nowhere"))
