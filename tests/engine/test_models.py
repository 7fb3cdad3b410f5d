"""The choice of a model, and its limits. The cases in tests/cases/models show that Claude Code acts on them."""

import json
from pathlib import Path

import pytest

from ctxsim import CtxsimError, Project, Read, Resume, Subagent, run_scenario
from tests.support.trees import lay_out

OLD, NEW = "2.1.240", "2.1.358"
ASKED = {path.stem: json.loads(path.read_bytes()) for path in (Path(__file__).parent / "model_limits").iterdir()}
SKILLS = {
    f".claude/skills/s{n}/SKILL.md": f"---\ndescription: Job {n}. {'Do it well. ' * 30}\n---\n" for n in range(24)
}
WINDOW = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"


def set_up(settings=None, **options):
    files = {".claude/settings.json": json.dumps(settings)} if settings else {}
    return Project.from_files(files, **options).start()._conversation.state.setup


def notes(**options):
    return " ".join(Project.from_files({}, **options).start().steps[0].notes)


@pytest.mark.parametrize(("name", "client"), [(name, client) for name in ASKED for client in ASKED[name]["reported"]])
def test_the_table_gives_what_claude_code_reported(name, client):
    reported = ASKED[name]["reported"][client]
    setups = {model: set_up(client=client, model=model, env=ASKED[name].get("env", {})) for model in reported}
    assert {
        model: {"id": setup.model.name.lower(), "window": setup.window, "compacts_at": setup.compacts_at}
        for model, setup in setups.items()
    } == {model: limits | {"id": limits["id"].lower()} for model, limits in reported.items()}


def test_each_source_of_the_model_beats_those_after_it():
    options = {"model": "one", "args": ["--model", "two"], "env": {"ANTHROPIC_MODEL": "three"}}
    chosen = []
    for name in (*options, None):
        chosen.append(set_up({"model": "four"}, **options).model.name)
        options.pop(name, None)
    assert chosen == ["one", "two", "three", "four"]
    assert set_up(env={"ANTHROPIC_DEFAULT_MODEL": "five", "ANTHROPIC_MODEL": ""}).model.name == "five"
    assert set_up(env={"ANTHROPIC_DEFAULT_MODEL": "haiku"}).model.name == "claude-opus-5-6"


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX"])
def test_a_cloud_provider_has_its_own_aliases(variable):
    env = {variable: "1"}
    assert set_up(env=env, model="haiku").model.known_as == "claude-haiku-4-5"
    assert set_up(env=env, model="sonnet", client=OLD).model.known_as == "claude-sonnet-4-5"
    assert set_up(env=env, client=OLD).window == 200_000


@pytest.mark.parametrize(
    ("settings", "options", "threshold"),
    [
        ({}, {"env": {WINDOW: "2000000"}}, 967_000),
        ({}, {"env": {WINDOW: "150,000"}}, 117_000),
        ({}, {"env": {WINDOW: "1.5e5"}}, 117_000),
        ({"autoCompactWindow": 250_000}, {"env": {WINDOW: "abc"}}, 217_000),
        ({"autoCompactWindow": 250_000}, {"args": ["--autocompact", "auto"]}, 367_000),
        ({"autoCompactWindow": 50_000}, {}, 367_000),
        ({"autoCompactWindow": "150000"}, {}, 367_000),
        ({}, {"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "99"}}, 967_000),
        ({}, {"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": ".5e2"}}, 490_000),
        ({}, {"env": {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": "64000"}}, 367_000),
        ({"autoCompactEnabled": False}, {}, None),
        ({"autoCompactEnabled": True}, {"env": {"DISABLE_AUTO_COMPACT": "1"}}, None),
        ({"autoCompactEnabled": False}, {"auto_compact": True}, 367_000),
        ({}, {"auto_compact": False}, None),
        ({}, {"window": 200_000}, None),
        ({}, {"window": 200_000, "auto_compact": True}, 167_000),
        ({}, {"window": 40_000, "auto_compact": True}, 40_000),
    ],
)
def test_the_threshold(settings, options, threshold):
    setup = set_up(settings, **options)
    assert (setup.compacts_at, setup.compacts_on_refusal) == (threshold, False)


def test_a_model_without_a_threshold_waits_for_the_refusal():
    assert set_up(model="claude-haiku-4-5").compacts_on_refusal
    assert not set_up(model="claude-haiku-4-5", env={"DISABLE_AUTO_COMPACT": "1"}).compacts_on_refusal


def test_a_note_says_where_claude_code_stops_if_it_may_not_compact():
    def notes_at(usage, **options):
        project = Project.from_files({"a.txt": "a"}, model="claude-haiku-4-5", **options)
        return " ".join(project.start().apply(Read("a.txt", usage=usage)).steps[-1].notes)

    off = {"DISABLE_AUTO_COMPACT": "1"}
    assert "from about 177,000 tokens" in notes_at(178_000, env=off)
    assert notes_at(176_000, env=off) == notes_at(178_000) == notes_at(178_000, auto_compact=False) == ""


@pytest.mark.parametrize("wrong", [{"skillListingBudgetFraction": 2}, {"autoCompactEnabled": "no"}])
def test_a_wrong_value_voids_the_settings_file(wrong):
    assert set_up({"model": "haiku"} | wrong).model.name == "claude-opus-5-6"


def test_the_default_model_of_the_oldest_version_has_the_small_window_after_a_resume():
    def window_after_resume(**options):
        return Project.from_files({}, **options).start().apply(Resume()).context.budget.window

    assert window_after_resume(client=OLD) == 200_000
    assert window_after_resume(client=OLD, model="opus[1m]") == window_after_resume(client=NEW) == 1_000_000


def test_the_overhead_and_the_tokenizer_follow_the_model():
    usual, older = (Project.from_files({}, model=model).start().context for model in ("opus", "claude-opus-4-6"))
    assert older.overhead > usual.overhead + 2_000
    assert [set_up(model=name).model.tokenizer for name in ("claude-opus-4-6", "claude-opus-4-7")] == ["4.6", "4.7"]


def test_a_subagent_has_the_window_of_its_own_model():
    agent = "---\nname: quick\ndescription: Looks.\nmodel: claude-haiku-4-5\n---\nLook.\n"
    project = Project.from_files({".claude/agents/quick.md": agent, "a.txt": "a"})
    step = project.start().apply(Subagent("quick", [Read("a.txt")])).steps[-1]
    assert [inner.context.budget.window for inner in (*step.subagent, step)] == [200_000, 200_000, 1_000_000]


def test_an_unknown_model_gets_the_fallback_and_a_note():
    assert "sonet is not known" in notes(model="sonet")
    assert "1,000,000 tokens for it. Did you mean `sonnet`?" in notes(model="sonet")
    assert not notes(model="us.anthropic.claude-sonnet-4-5-20250929-v1:0")


def test_a_note_says_where_a_direct_connection_differs():
    assert "name the model claude-sonnet-5[1m]" in notes(client=OLD, model="sonnet")
    assert "1,000,000" not in notes(client=OLD, model="sonnet", env={"ANTHROPIC_BASE_URL": "http://localhost"})
    assert not notes(client=OLD, model="sonnet[1m]")


def test_every_offered_name_is_known_to_the_newest_version():
    assert [name for name in Project.MODELS if set_up(model=name).model.known_as is None] == []


@pytest.mark.parametrize("name", ["", " ", "two words", "[1m]", "opus[2m]", "a\nb", 5])
def test_a_malformed_name_is_refused(name):
    with pytest.raises(CtxsimError) as refusal:
        Project.from_files({}, model=name)
    assert repr(name) in str(refusal.value)


@pytest.mark.parametrize("words", [["--model", ""], ["--autocompact", "50k"], ["--autocompact", "soon"]])
def test_a_wrong_argument_of_claude_code_is_refused(words):
    with pytest.raises(CtxsimError, match=f"{words[0]} takes .* not '{words[1]}'"):
        Project.from_files({}, args=words).start()


def test_check_finds_the_descriptions_that_a_small_model_drops(cli, tmp_path):
    lay_out(tmp_path, SKILLS)
    assert cli("check", "-C", tmp_path, "--json").json["findings"] == []
    document = cli("check", "-C", tmp_path, "--model", "claude-haiku-4-5", "--json").json
    assert document["model"] == "claude-haiku-4-5"
    assert document["findings"]


def test_the_heading_names_the_model(cli, tmp_path):
    assert "claude-sonnet-4-6[1m], terminal" in cli("-C", tmp_path, "--model", "claude-sonnet-4-6[1m]").out
    assert f"as in {OLD}" in cli("-C", tmp_path, "--client", "2.1.300").out


def test_a_scenario_names_a_model_and_the_option_beats_it(tmp_path):
    path = tmp_path / "small.ctxsim.yaml"
    path.write_text("model: claude-haiku-4-5\nfiles: {}\n")
    assert run_scenario(path).session.context.budget.window == 200_000
    assert run_scenario(path, model="opus").session.context.budget.window == 1_000_000
