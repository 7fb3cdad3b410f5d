"""`Project.replay()` and `Project.transcripts()`."""

import pytest

from ctxsim import Project
from ctxsim.engine.instructions.memory import project_name
from tests.transcripts.samples import NEW, OLD, case, sessions, short
from tests.transcripts.writer import Log

RULE = "---\npaths: a/**\n---\nrule\n"
FILES = {"a/x.ts": "x\n", ".claude/rules/a.md": RULE, "b/CLAUDE.md": "today"}


@pytest.fixture
def replay(tmp_path):
    with Log(tmp_path / "session.jsonl", OLD) as log:
        log.edit("a/x.ts")
        log.read("a/x.ts")
        log.read("b/x.ts")
        log.load("b/CLAUDE.md", "then")
        log.reply()
        log.file.write("{cut")
    return Project.from_files(FILES).replay(log.path)


def test_the_results_are_there_without_taking_the_steps(replay):
    (edit,), (difference,) = replay.edits_without_rule, replay.differences
    assert (short(edit.rule), short(edit.path), edit.steps) == (".claude/rules/a.md", "a/x.ts", ((1,),))
    assert (difference.step, difference.kind, difference.path) == ((2,), "only_simulated", edit.rule)
    assert difference.message.startswith("The simulation loads it, and Claude Code did not.")
    assert list(map(short, replay.changed_files)) == ["b/CLAUDE.md"]
    assert replay.notes[0] == "Skipped 1 line that could not be read."


def test_the_steps_can_be_taken_again_or_in_part(replay):
    assert next(replay.steps()).event is None
    assert len(replay.differences) == 1
    first, second = list(replay.steps()), list(replay.steps())
    assert [step.context for step in first] == [step.context for step in second]
    assert [item.relative_path for item in first[-1].context] == ["a/x.ts", "a/x.ts", "b/x.ts", "b/CLAUDE.md"]
    assert len(replay.differences) == 1


def test_a_step_has_the_steps_of_its_subagent():
    project = Project.from_files(case("subagent-skill-hooks")["files"])
    *_, last = project.replay(*sessions("subagent-skill-hooks", NEW)).steps()
    assert list(map(short, last.subagent[-1].context.paths)) == ["CLAUDE.md", "a/CLAUDE.md"]


def test_a_listed_transcript_can_be_replayed(tmp_path, home):
    with Log(home / ".claude/projects" / project_name(str(tmp_path)) / "aa11.jsonl", OLD, str(tmp_path)) as log:
        log.prompt()
    project = Project(tmp_path, home=home, managed_dir=tmp_path / "managed", env={})
    (transcript,) = project.transcripts()
    assert (transcript.session, transcript.client, transcript.mode) == ("aa11", OLD, "terminal")
    assert project.replay(transcript).transcript == transcript
    assert [str(step.event) for step in project.replay().steps()] == ["None", "prompt:hello"]


def test_transcripts_are_found_under_the_name_that_a_variable_gives(tmp_path, home):
    for name, folder in (("aa11", str(tmp_path)), ("bb22", "/srv/other")):
        with Log(home / f"tenant/projects/work/{name}.jsonl", OLD, folder) as log:
            log.prompt()
    env = {"CLAUDE_CONFIG_DIR": str(home / "tenant"), "CLAUDE_CODE_PROJECT_DIR_NAME": "work"}
    project = Project(tmp_path, home=home, managed_dir=tmp_path / "managed", env=env)
    assert [transcript.session for transcript in project.transcripts()] == ["aa11"]
