"""Scenarios, configuration and snapshots as 0.1.0 read and wrote them, and the pytest plugin that uses them."""

import re

import pytest

from ctxsim import Project
from tests.release.released import FILES, STORED, stored
from tests.support.trees import lay_out

CONFIG = (STORED / "config.toml").read_text()
AS_TABLE = "[tool.ctxsim]\n" + re.sub(r"^(\[+)", r"\1tool.ctxsim.", CONFIG, flags=re.MULTILINE)
SNAPSHOT_SUITE = f"""
import pytest
from ctxsim import Project

@pytest.fixture
def ctxsim_project():
    files = {FILES!r}
    files["~/.claude/CLAUDE.md"] = "Be brief."
    files["~/.claude/projects/-home-dev-proj/memory/MEMORY.md"] = "- Refunds round once."
    files["/etc/claude-code/CLAUDE.md"] = "Keep secrets out of logs."
    return Project.from_files(files, args=["--append-system-prompt", "Answer in English."], inject=["start:1x20"])

def test_shop(ctxsim):
    session = ctxsim.apply("read:api/orders.ts", "mention:db/001.sql", "skill:release")
    session.assert_snapshot()
    session.apply("compact").assert_snapshot(text=False)
    session.subagent("reviewer").assert_snapshot("reviewer")
"""


def test_a_scenario_with_every_key(cli):
    result = cli("run", STORED / "scenario.yaml", "--json")
    document = result.json
    assert result.status == 0, "one of its `expect` entries fails"
    assert (document["client"], document["mode"]) == ("2.1.240", "print")
    assert [step["event"] for step in document["steps"]] == stored("words.yaml")["scenario steps"]
    assert any("cart = 2" in (item["text"] or "") for step in document["steps"] for item in step["context"])


@pytest.mark.parametrize(
    ("name", "text"), [("ctxsim.toml", CONFIG), ("pyproject.toml", AS_TABLE)], ids=["own", "table"]
)
def test_a_configuration_with_every_key(name, text):
    more = {
        ".git/HEAD": "ref: refs/heads/main\n",
        "CLAUDE.md": "@~/outside.md\n",
        "~/outside.md": "From outside.\n",
        "docs/tickets.txt": "Two are open.\n",
        "notes/MEMORY.md": "- [Gone](gone.md)\n",
        "web/CLAUDE.md": "Every control works with the keyboard alone.\n",
    }
    plain = Project.from_files(FILES | more)
    project = plain.with_files({name: text})

    context = project.start().apply("compact").context
    assert context.budget.window == 123_000
    assert {"mcp_server": 1200, "summary": 777}.items() <= {item.kind: item.tokens for item in context}.items()
    assert "Two are open." in context.text
    assert "From outside." in context.text
    assert "From outside." not in plain.start().context.text

    before, after = ({finding.code for finding in one.check()} for one in (plain, project))
    assert {"start-budget", "read-budget", "path-budget", "memory-broken-link"} <= after - before
    assert "unknown-rule-key" in before - after
    assert [one.folder for one in project.diff(project).folders] == [project.root, f"{project.root}/api"]

    only_agents_md = Project.from_files({"AGENTS.md": "Run the tests.\n", "api/a.ts": "", "notes/a.md": ""})
    configured = only_agents_md.with_files({name: text, "docs/tickets.txt": ""})
    assert "differs-on-client" in {finding.code for finding in configured.check()}


def test_snapshots_match_and_are_written_byte_for_byte(pytester):
    released = {path.name: path.read_bytes() for path in (STORED / "snapshots").iterdir()}
    pytester.makepyfile(test_suite=SNAPSHOT_SUITE)
    folder = lay_out(pytester.path / "ctxsim_snapshots/test_suite", released)
    pytester.runpytest_inprocess().assert_outcomes(passed=1)

    for name in released:
        (folder / name).unlink()
    pytester.runpytest_inprocess("--ctxsim-update").assert_outcomes(passed=1)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == released


@pytest.mark.parametrize(("words", "client"), [([], "2.1.240"), (["--ctxsim-client", "2.1.358"], "2.1.358")])
def test_the_settings_of_the_plugin(pytester, words, client):
    lay_out(pytester.path, {"api/CLAUDE.md": "Handlers.\n", "a.case.yaml": "expect: {text: Handlers.}\n"})
    pytester.makeini("[pytest]\nctxsim_client = 2.1.240\nctxsim_folder = api\nctxsim_scenarios = *.case.yaml")
    pytester.makepyfile(f"""
        def test_launch(ctxsim, ctxsim_project):
            assert ctxsim_project.client == {client!r}
            ctxsim.assert_exactly("CLAUDE.md")
    """)
    pytester.runpytest_inprocess(*words).assert_outcomes(passed=2)


def test_the_plugin_collects_scenarios_by_default(pytester):
    scenario = '{"files": {"CLAUDE.md": "Text."}, "expect": {"loaded": "CLAUDE.md"}}'
    lay_out(pytester.path, {f"a.ctxsim.{ending}": scenario for ending in ("yaml", "yml", "json")})
    pytester.runpytest_inprocess().assert_outcomes(passed=3)
