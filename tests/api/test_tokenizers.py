"""Every count follows the model's tokenizer."""

import json

import pytest

from ctxsim import Project, Read, Subagent, Workload, Write
from ctxsim.tokens.estimate import estimate
from tests.transcripts.samples import replayed
from tests.transcripts.writer import Log

TEXT = "Run the tests before you commit, and keep each change small enough to review."
FILES = {"CLAUDE.md": TEXT, "a.txt": TEXT}
OLDER, NEWER = "claude-sonnet-4-6", "claude-sonnet-5"
TOKENS = {OLDER: estimate(TEXT, "4.6"), NEWER: estimate(TEXT)}


def counts(step):
    return [item.tokens for item in step.context if item.text == TEXT]


def test_the_two_counts_differ():
    assert TOKENS[OLDER] < 0.9 * TOKENS[NEWER]


@pytest.mark.parametrize("model", TOKENS)
def test_a_session_counts_for_the_model_of_the_settings(model):
    project = Project.from_files(FILES | {".claude/settings.json": json.dumps({"model": model})})
    assert counts(project.start().apply("read:a.txt", f"prompt:{TEXT}").steps[-1]) == [TOKENS[model]] * 3


def test_a_subagent_counts_for_its_own_model_and_its_parent_keeps_its_own():
    agent = f"---\nname: small\ndescription: Looks around.\nmodel: {OLDER}\n---\nLook.\n"
    project = Project.from_files(FILES | {".claude/agents/small.md": agent}, model=NEWER)
    session = project.start().apply(Subagent("small", [Read("a.txt"), Write("b.txt", TEXT)]), Read("b.txt"))
    assert counts(session.steps[1].subagent[1]) == [TOKENS[OLDER]] * 2
    assert counts(session.steps[2]) == [TOKENS[NEWER]] * 2


@pytest.mark.parametrize(("model", "tokenizer"), [(OLDER, "4.6"), (NEWER, "4.7")])
def test_a_finding_counts_for_the_model(model, tokenizer):
    [finding] = Project.from_files({".claude/rules/a.mdc": TEXT}, model=model).check()
    assert finding.tokens == estimate(TEXT, tokenizer)


@pytest.mark.parametrize(("other", "is_warned"), [(OLDER, True), ("claude-opus-5", False)])
def test_a_comparison_says_if_the_tokenizers_differ(other, is_warned):
    first = Project.from_files(FILES, model=NEWER)
    second = first.with_options(model=other)
    warning = f"{NEWER} and {other} have different tokenizers"
    assert any(warning in note for note in first.diff(second).notes) == is_warned
    assert (warning in Workload([["read:a.txt"]]).compare({"a": first, "b": second})._repr_html_()) == is_warned


@pytest.mark.parametrize(
    ("options", "expected"), [({}, OLDER), ({"model": NEWER}, NEWER), ({"args": ["--model", NEWER]}, NEWER)]
)
def test_a_replay_counts_for_the_logs_model_unless_one_is_given(tmp_path, options, expected):
    with Log(tmp_path / "session.jsonl") as log:
        log.model = OLDER
        log.startup({"CLAUDE.md": TEXT})
        log.prompt(TEXT)
        log.read("a.txt", TEXT)
    replay, steps = replayed(FILES | {".claude/settings.json": '{"model": "opus"}'}, log.path, **options)
    assert replay.setup.model.name == expected
    assert counts(steps[-1].step) == [TOKENS[expected]] * 3


def test_a_replay_follows_a_change_of_model(tmp_path):
    with Log(tmp_path / "session.jsonl") as log:
        for log.model in (OLDER, NEWER, OLDER):
            log.prompt(TEXT)
            log.reply()
    _, steps = replayed({}, log.path)
    assert counts(steps[-1].step) == [TOKENS[OLDER], TOKENS[NEWER], TOKENS[OLDER]]


def test_a_replayed_subagent_counts_for_its_own_model(tmp_path):
    with Log(tmp_path / "session/subagents/agent-a1.jsonl", "2.1.240", isSidechain=True) as inner:
        inner.model = OLDER
        inner.prompt()
        inner.reply()
        inner.read("a.txt", TEXT)
        inner.reply()
    with Log(tmp_path / "session.jsonl", "2.1.240") as log:
        log.model = NEWER
        log.prompt()
        log.call("Agent", {"subagent_type": "general-purpose", "prompt": "Look."}, TEXT, {"agentId": "a1"})
        log.reply()
    _, steps = replayed(FILES, log.path)
    assert counts(steps[-1].subagent[-1].step) == [TOKENS[OLDER]] * 2
    assert counts(steps[-1].step) == [TOKENS[NEWER]] * 2
