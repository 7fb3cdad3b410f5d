"""`expect` entries, as `ctxsim run` checks them."""

import json
from pathlib import Path

import jsonschema
import pytest

SCHEMAS = Path(__file__).parents[3] / "docs/schemas"
RULE, NESTED = ".claude/rules/pay.md", "payments/CLAUDE.md"
FILES = {
    "CLAUDE.md": "Money is\ncents. @docs/a.md\n\n<!-- Never round. -->\n",
    "docs/a.md": "Guide.\n",
    ".claude/rules/one.md": "One.\n",
    ".claude/rules/two.md": "Two.\n",
    RULE: "---\npaths: payments/**\n---\nLog every charge.\n",
    NESTED: "Payments.\n",
    "payments/[id]/a.py": "x\n" * 500,
    "payments/b.py": "x\n",
    "web/payments/c.ts": "x\n",
}
START = ["CLAUDE.md", "docs/a.md", ".claude/rules/one.md", ".claude/rules/two.md"]
READ = "read:payments/[id]/a.py"


@pytest.fixture
def run(cli, tmp_path):
    def run(*flags, **scenario):
        (tmp_path / "s.json").write_text(json.dumps({"files": FILES} | scenario))
        return cli("run", tmp_path / "s.json", *flags)

    return run


@pytest.mark.parametrize(
    "expect",
    [
        {"loaded": [RULE, NESTED]},
        {"not_loaded": "web/payments/c.ts"},
        {"exactly": [RULE, NESTED, *START]},
        {"order": ["CLAUDE.md", ".claude/rules/two.md", NESTED, RULE]},
        {"text": "Money is cents."},
        {"no_text": "Never round"},
        {"max_tokens": 100},
        {"reach": {NESTED: "payments/"}},
        {"reach": {RULE: ["payments", "web/**/*.ts"]}},
    ],
    ids=str,
)
def test_what_holds(run, expect):
    result = run(events=[READ], expect=expect)
    assert result.status == 0, result.out
    assert "passed, 0 failed" in result.out


@pytest.mark.parametrize(
    ("expect", "said"),
    [
        ({"loaded": RULE}, "it waits for a file that matches `payments/**`"),
        ({"not_loaded": "docs/a.md"}, "CLAUDE.md:2 imports it"),
        ({"not_loaded": "typo.md"}, "would always pass"),
        ({"exactly": START[:-1]}, ".claude/rules/two.md is in context"),
        ({"exactly": [*START, NESTED]}, "waits for a read in payments/"),
        ({"exactly": []}, "CLAUDE.md is in context"),
        ({"order": ["docs/a.md", "CLAUDE.md"]}, "in this order: CLAUDE.md, docs/a.md"),
        ({"order": START[2:]}, "differs between machines"),
        ({"order": ["CLAUDE.md", RULE]}, "it waits"),
        ({"text": "Never round"}, "CLAUDE.md:4 does not reach the model: it is in an HTML comment"),
        ({"text": "money is"}, "letter case differs"),
        ({"text": "Nowhere"}, "No instruction file holds"),
        ({"no_text": "Guide"}, "docs/a.md:1 reaches the model"),
        ({"max_tokens": 5}, "too many"),
        ({"reach": {RULE: "payments"}}, "also loads for 1 file: web/payments/c.ts"),
        ({"reach": {NESTED: ["payments", "web"]}}, "does not load for 1 file: web/payments/c.ts"),
        ({"reach": {NESTED: "payments/[id]"}}, "also loads for 1 file: payments/b.py"),
        ({"reach": {NESTED: "paymnts"}}, "No file of the repository is in paymnts"),
        ({"reach": {"docs/a.md": "docs"}}, "at the start"),
    ],
    ids=str,
)
def test_what_fails_says_why(run, expect, said):
    result = run("--json", expect=expect)
    [outcome] = result.json["expectations"]
    assert (result.status, outcome["passed"]) == (1, False)
    assert said in outcome["message"]


def test_an_entry_looks_at_its_own_moment_and_is_no_step(run):
    events = [{"expect": {"not_loaded": RULE}}, READ, {"expect": {"loaded": RULE}}, "clear"]
    result = run("--json", events=events, expect={"loaded": RULE})
    jsonschema.validate(result.json, json.loads((SCHEMAS / "run.json").read_text()))
    assert len(result.json["steps"]) == 3
    assert [(one["step"], one["passed"]) for one in result.json["expectations"]] == [(0, True), (1, True), (2, False)]
    assert "Expected after step 2 (clear)\n  FAIL  " in run(events=events, expect={"loaded": RULE}).out


def test_paths_start_at_the_project_as_those_of_events_do(run):
    assert run(cwd="payments", expect={"loaded": [NESTED, "CLAUDE.md"]}).status == 0


def test_inside_a_subagent(run):
    inner = [{"expect": {"exactly": []}}, READ, {"expect": {"loaded": [RULE, "CLAUDE.md"]}}]
    outcomes = run("--json", events=[{"subagent": "Explore", "events": inner}]).json["expectations"]
    assert [one["passed"] for one in outcomes] == [True, True, False]
    assert "not in the context of the Explore subagent: the Explore agent turns it off" in outcomes[2]["message"]
    assert run(events=[{"subagent": "nobody", "events": inner}]).status == 1


TIED = {**{f".claude/rules/{name}.md": f"---\npaths: src\n---\nRule {name}.\n" for name in "abcdef"}, "src/x": ""}


@pytest.mark.parametrize(
    "expect",
    [
        {"loaded": ".claude/rules/a.md"},
        {"not_loaded": ".claude/rules/f.md"},
        {"exactly": [f".claude/rules/{name}.md" for name in "abcde"]},
        {"text": "Rule a"},
        {"no_text": "Rule f"},
    ],
    ids=str,
)
def test_a_tie_at_the_fifth_place_fails_either_way(run, expect):
    result = run("--project-only", "--json", files=TIED, events=["read:src/x", "compact"], expect=expect)
    assert result.status == 1
    assert "equal modification times" in result.json["expectations"][0]["message"]


def test_a_touch_or_a_new_read_settles_a_tie(run):
    for events in (["touch:.claude/rules/f.md", "read:src/x", "compact"], ["read:src/x", "compact", "read:src/x"]):
        assert run("--project-only", files=TIED, events=events, expect={"loaded": ".claude/rules/f.md"}).status == 0


def test_a_tie_within_the_five_affects_only_order(run):
    expect = {"loaded": [RULE, NESTED], "order": [RULE, NESTED]}
    outcomes = run("--project-only", "--json", events=[READ, "compact"], expect=expect).json["expectations"]
    assert [one["passed"] for one in outcomes] == [True, True, False]
    assert "theirs are equal" in outcomes[2]["message"]


@pytest.mark.parametrize(
    ("expect", "said"),
    [({}, "expects nothing"), ({"loded": "a"}, "did you mean `loaded`"), ({"text": " "}, "blank")],
)
def test_a_bad_entry_is_wrong_use(run, expect, said):
    result = run(events=[{"expect": expect}])
    assert result.status == 2
    assert said in result.err


@pytest.mark.parametrize(
    ("calls", "order", "holds"),
    [
        (["read:a/x", "read:b/x"], ["a/CLAUDE.md", "b/CLAUDE.md"], False),
        (["read:a/x", "read:a/sub/x"], ["a/CLAUDE.md", "a/sub/CLAUDE.md"], True),
        (["read:a/x", "read:b/x"], ["CLAUDE.md", "b/CLAUDE.md"], True),
    ],
)
def test_the_order_of_parallel_loads_is_asserted_only_where_no_race_decides_it(run, calls, order, holds):
    files = {f"{folder}{name}": folder + name for folder in ("", "a/", "b/", "a/sub/") for name in ("CLAUDE.md", "x")}
    (outcome,) = run("--json", files=files, events=[{"parallel": calls}], expect={"order": order}).json["expectations"][
        -1:
    ]
    assert outcome["passed"] is holds
    assert holds or "varies from run to run" in outcome["message"]


def test_a_subagent_is_found_between_automatic_compactions(run):
    call = {"subagent": "Explore", "usage": 990_000, "events": [READ, {"expect": {"loaded": NESTED}}]}
    result = run("--json", events=[{"prompt": "hello", "usage": 990_000}, call]).json
    assert [step["automatic"] for step in result["steps"]] == [False, False, True, False, True]
    assert {(one["step"], one["passed"]) for one in result["expectations"]} == {(3, True)}
