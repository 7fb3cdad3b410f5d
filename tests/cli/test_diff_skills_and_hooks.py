"""Changes to what is in context and is not an instruction file."""

import json

import pytest

from tests.support.trees import commit, lay_out

SKILL, STYLE, SETTINGS = ".claude/skills/deploy/SKILL.md", ".claude/output-styles/terse.md", ".claude/settings.json"
STEPS = "Tag the release, and then push the tag."
FILES = {
    "CLAUDE.md": f"Cents.\n\n{STEPS}\n",
    SKILL: "---\ndescription: Ship.\n---\nBody.\n",
    STYLE: "Few words.\n",
    SETTINGS: '{"outputStyle": "terse"}',
    "db/a.sql": "",
}


def with_hook(command):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}
    return {SETTINGS: json.dumps({"outputStyle": "terse", "hooks": hooks})}


@pytest.fixture
def diff(cli, tmp_path):
    commit(tmp_path, FILES)
    return lambda files, *words: cli("diff", "-C", lay_out(tmp_path, files), *words)


@pytest.mark.parametrize(
    ("files", "change", "expected"),
    [
        (
            {SKILL: FILES[SKILL].replace("Ship", "Ship a release")},
            ("skill_listing", "deploy", "changed"),
            "listed skill deploy",
        ),
        ({STYLE: "Few words, and no lists.\n"}, ("output_style", "terse", "changed"), "output style terse"),
        (
            {".claude/agents/a.md": "---\nname: a\ndescription: A.\n---\n"},
            ("agent_listing", "a", "added"),
            "listed agent a",
        ),
        (with_hook("echo Freeze on Friday."), ("hook", "SessionStart", "added"), "SessionStart hook"),
    ],
)
def test_it_shows_apart_from_instruction_files_and_counts_as_growth(diff, files, change, expected):
    document = diff(files, "--json").json
    [other] = document["other_changes"]
    assert (document["changes"], (other["kind"], other["name"], other["change"])) == ([], change)
    assert document["growth"] == other["tokens_after"] - other["tokens_before"] > 0
    for form in ("terminal", "markdown"):
        assert expected in diff({}, "--format", form).out.replace("`", "")


def test_a_skills_body_is_not_in_context_until_it_is_invoked(diff):
    assert "Nothing changes" in diff({SKILL: FILES[SKILL] + "More.\n"}).out


def test_a_description_of_the_same_size_still_shows(diff):
    [other] = diff({SKILL: FILES[SKILL].replace("Ship", "Send")}, "--json").json["other_changes"]
    assert other["change"] == "changed"


def test_a_hook_of_unknown_size_is_not_counted_and_its_command_is_not_shown(diff):
    out = diff(with_hook("./status --key secret"), "--format", "markdown").out
    assert "| `SessionStart` hook | added, at the start |  | unknown | unknown |" in out
    assert "unknown size is not counted" in out
    assert "secret" not in out + diff({}, "--json").out


def test_a_skill_that_now_waits_for_a_trigger(diff, tmp_path):
    others = diff({SKILL: FILES[SKILL].replace("Ship.", "Ship.\npaths: db/**")}, "--json").json["other_changes"]
    assert [(other["when"], other["change"], other["gained"]) for other in others] == [
        ("startup", "removed", []),
        ("lazy", "added", [f"{tmp_path}/db/a.sql"]),
    ]


@pytest.mark.parametrize(("home", "fate"), [(SKILL, "now loads only when it is called"), (STYLE, "now 5")])
def test_a_paragraph_that_moves_there_is_not_lost(diff, home, fate):
    out = diff({"CLAUDE.md": "Cents.\n", home: f"{FILES[home]}\n{STEPS}\n"}).out
    assert [
        expected
        for expected in (f"to {home}", f"reached 5 files, {fate}", "No paragraph is lost.")
        if expected not in out
    ] == []
