"""Assertions about skills, and inside subagents."""

import json

import pytest

from tests.support.trees import commit, lay_out

SKILL, SLEEPER = ".claude/skills/deploy/SKILL.md", ".claude/skills/sql/SKILL.md"
AGENT, RULE = ".claude/agents/reviewer.md", ".claude/rules/db.md"
FILES = {
    "CLAUDE.md": "Cents.\n",
    SKILL: "---\ndescription: Ship.\n---\nRun ${CLAUDE_SKILL_DIR}/go in ${CLAUDE_PROJECT_DIR}.\n",
    SLEEPER: "---\ndescription: Queries.\npaths: db/**\n---\nJoin.\n",
    AGENT: "---\nname: reviewer\ndescription: Reviews.\nskills: [deploy]\n---\nBe strict.\n",
    RULE: "---\npaths: db/**\n---\nIndex it.\n",
    ".claude/settings.json": '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "./x secret"}]}]}}',
    "db/a.sql": "",
    "web/a.css": "",
}
STORED = """\
# ctxsim snapshot 1
== instructions CLAUDE.md
    Cents.
== hook .claude/settings.json [SessionStart] (size unknown)
== agent_listing .claude/agents/reviewer.md
    - reviewer: Reviews.
== skill_listing .claude/skills/deploy/SKILL.md
    - deploy: Ship.
== skill .claude/skills/deploy/SKILL.md
    Run <repository>/.claude/skills/deploy/go in <repository>.
"""


@pytest.fixture
def outcomes(cli, tmp_path):
    def outcomes(*events, **scenario):
        (tmp_path / "s.json").write_text(json.dumps({"files": FILES, "events": events} | scenario))
        return cli("run", tmp_path / "s.json", "--json").json["expectations"]

    return outcomes


@pytest.mark.parametrize(
    ("holds", "fails", "said"),
    [
        ({"listed": [SKILL, AGENT]}, {"listed": SLEEPER}, "it waits until a file that matches"),
        ({"not_listed": SLEEPER}, {"not_listed": SKILL}, "sees its entry in the listing"),
        ({"not_listed": RULE}, {"not_listed": "typo.md"}, "would always pass"),
        ({"not_loaded": [SKILL, AGENT]}, {"loaded": SKILL}, "`skill:deploy` would load it"),
        ({"exactly": "CLAUDE.md"}, {"no_text": "Ship."}, "It is in the listed skill deploy"),
        ({"reach": {SLEEPER: "db"}}, {"reach": {SLEEPER: "web"}}, "also loads for 1 file: db/a.sql"),
        ({"max_tokens": 100}, {"max_tokens": 5}, "unknown  the SessionStart hook"),
    ],
    ids=str,
)
def test_skills(outcomes, holds, fails, said):
    *held, failed = outcomes({"expect": holds}, {"expect": fails})
    assert [one["message"] for one in held if not one["passed"]] == []
    assert said in failed["message"]


def test_a_name_without_its_description_is_not_listed(outcomes):
    [outcome] = outcomes(expect={"listed": SKILL}, env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "10"})
    assert "dropped from the listing" in outcome["message"]


def test_a_budget_says_what_it_cannot_count(outcomes):
    assert outcomes(expect={"max_tokens": 100})[0]["claim"].endswith("besides 1 thing of unknown size")


@pytest.mark.parametrize("kind", ["subagent", "teammate"])
def test_a_subagents_failure_says_what_would_load_it_there(outcomes, kind):
    inner = [{"expect": {"loaded": [AGENT, RULE]}}, "read:db/a.sql", {"expect": {"loaded": RULE}}]
    found = outcomes("read:db/a.sql", {kind: "reviewer", "events": inner})
    assert [(one["step"], one["passed"]) for one in found] == [(2, True), (2, False), (2, True)]
    assert "Its parent has it" in found[1]["message"]
    assert "`read:db/a.sql` would load it" in found[1]["message"]


def test_a_subagent_of_a_subagent(outcomes):
    inner = {"subagent": "Explore", "events": ["read:db/a.sql", {"expect": {"exactly": RULE}}]}
    found = outcomes({"subagent": "reviewer", "events": [inner, {"expect": {"not_loaded": RULE}}]})
    assert [one["passed"] for one in found] == [True, True]


def run(pytester, source, *flags):
    pytester.makepyfile(test_context=source)
    return pytester.runpytest_inprocess("-p", "no:hypothesispytest", "-p", "no:benchmark", *flags)


def test_the_fixture_inside_a_subagent(pytester):
    commit(pytester.path, FILES)
    source = f"""
    def test_holds(ctxsim):
        reviewer = ctxsim.subagent("reviewer")
        reviewer.assert_loaded("CLAUDE.md", "{AGENT}", "{SKILL}")
        reviewer.assert_not_listed("{SLEEPER}")
        reviewer.apply("read:db/a.sql").assert_listed("{SLEEPER}")
        assert reviewer.why("{SKILL}").reason == "preloaded"
        assert "Be strict." in reviewer.context.text
        reviewer.subagent("Explore").assert_exactly()

    def test_no_such_agent(ctxsim):
        ctxsim.subagent("reviwer")

    def test_taken_away(ctxsim):
        ctxsim.subagent("reviewer").with_files({{"{AGENT}": None}}).assert_exactly()
    """
    result = run(pytester, source)
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(
        ["E*the reviwer subagent starts", "E*did you mean `reviewer`*", "E*reviewer subagent starts"]
    )


def test_a_snapshot_holds_no_folder_of_the_machine_and_no_command(pytester):
    commit(pytester.path, FILES)
    source = 'def test_it(ctxsim):\n    ctxsim.apply("skill:deploy").assert_snapshot()'
    run(pytester, source, "--ctxsim-update").assert_outcomes(passed=1)
    assert (pytester.path / "ctxsim_snapshots/test_context/test_it.txt").read_text() == STORED
    lay_out(pytester.path, {SKILL: FILES[SKILL].replace("Ship.", "Ship.\ndisable-model-invocation: true")})
    run(pytester, source).stdout.fnmatch_lines(["E*-== skill_listing*", "E*not told of it, because*"])
