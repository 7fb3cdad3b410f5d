"""Each item points to the decision that put it in context."""

import pytest

from ctxsim import Project
from ctxsim.engine.decisions import Category, cause_of, other_file
from ctxsim.engine.details import Cause
from ctxsim.engine.instructions.places import owner
from tests.support import recordings

DECIDED_KINDS = {"instructions", "skill", "skill_listing", "agent_listing", "agent_prompt", "agent_memory", "hook"}


def every_step(steps):
    for step in steps:
        yield step
        yield from every_step(step.subagent or ())


@pytest.mark.parametrize("name", recordings.names()[::5])
def test_what_claude_code_loads_points_to_a_recorded_decision(name):
    steps = list(every_step(recordings.play(recordings.load(name)).steps))
    recorded = {id(decision) for step in steps for decision in step.decisions}
    items = [item for step in steps for item in step.context if item.kind in DECIDED_KINDS]
    assert [item for item in items if id(item.decision) not in recorded] == []
    assert {(item.decision.loaded, item.decision.path == item.path) for item in items} <= {(True, True)}


def test_two_hooks_of_one_size_point_to_their_own_lines():
    settings = """{"hooks": {"SessionStart": [{"hooks": [
        {"type": "command", "command": "echo aa"},
        {"type": "command", "command": "echo bb"}]}]}}"""
    context = Project.from_files({".claude/settings.json": settings}).start().context
    assert [(item.text, item.decision.chain[-1].line) for item in context] == [("aa", 2), ("bb", 3)]


def test_details_are_typed_and_can_still_be_read():
    session = Project.from_files({"a/CLAUDE.md": "Nested.", "a/b.py": ""}).start().apply("read:a/b.py", "read:gone")
    nested = session.context.instructions[0]
    assert (other_file(nested.decision), nested.relative_path) == ("/home/dev/proj/a/b.py", "a/CLAUDE.md")
    failure = session.steps[2].decisions[0]
    assert (failure.reason.category, cause_of(failure)) == (Category.CALL, Cause.NO_SUCH_FILE)
    assert failure.detail == "there is no such file"


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        ("/p/a/CLAUDE.md", "/p/a"),
        ("/p/.claude/CLAUDE.md", "/p"),
        ("/p/.claude/rules/deep/api.md", "/p"),
        ("/p/.claude/rules/deep/CLAUDE.md", "/p"),
        ("/p/.claude/skills/s/SKILL.md", "/p"),
        ("/p/.claude/skills/s/CLAUDE.md", "/p/.claude/skills/s"),
        ("/p/.claude/worktrees/w/CLAUDE.md", "/p/.claude/worktrees/w"),
        ("/.claude/CLAUDE.md", "/"),
    ],
)
def test_the_folder_that_a_file_gives_instructions_for(path, folder):
    assert owner(path) == folder
