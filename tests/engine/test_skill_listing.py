import json

import pytest

from ctxsim import Project, Prompt, Read, Write
from tests.support import recordings
from tests.support.trees import lay_out

FILES = {"CLAUDE.md": "Root.", ".claude/skills/s/SKILL.md": "Skill.", "a.txt": "word " * 4000, "b.txt": "word " * 4000}
MEMORY = "~/.claude/projects/-home-dev-proj/memory/MEMORY.md"


def test_the_parts_add_up():
    context = Project.from_files(FILES, window=100_000).start().apply(Read("a.txt"), "skill:s", "prompt:hello").context
    budget, tokens = context.budget, {item.kind: item.tokens for item in context}
    assert budget.setup == {kind: tokens[kind] for kind in ("instructions", "skill_listing", "skill")}
    assert (budget.files_read, budget.conversation) == (tokens["read"], tokens["prompt"])
    assert budget.total == context.tokens + context.overhead
    assert budget.share == budget.total / 100_000


def test_a_replaced_system_prompt_is_not_counted_twice():
    usual, replaced = (Project.from_files({}, args=args).start().context for args in ([], ["--system-prompt", "Hi."]))
    assert usual.overhead - replaced.overhead == 2378


def test_the_step_that_passes_the_window_is_marked(cli, tmp_path):
    lay_out(tmp_path, FILES)
    window = cli("-C", tmp_path, "a.txt", "--json").json["steps"][1]["budget"]["total"]
    words = ["-C", tmp_path, "a.txt", "b.txt", "CLAUDE.md", "--window", window]
    before, _, after = cli(*words).out.partition("passes the window")
    assert "read b.txt" in before
    assert "read CLAUDE.md" in after
    assert "passes the window" not in after


def test_a_steady_context_is_written_to_the_cache_once():
    session = Project.from_files(FILES).start()
    total = session.context.budget.total
    cost = session.cost(10, input=2, cache_write=3, cache_read=0.5)
    assert (cost.tokens, cost.uncached) == (10 * total, pytest.approx(20 * total / 1e6))
    assert cost.cached == pytest.approx((3 * total + 9 * 0.5 * total) / 1e6)
    assert session.cost(input=1).cached is None


def test_what_each_prompt_adds_piles_up():
    hooks = {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo Remember this."}]}]}}
    session = Project.from_files({".claude/settings.json": json.dumps(hooks)}).start()
    first, [item] = session.context.budget.total, session.context
    each = item.tokens + item.wrapping
    cost = session.cost(4, input=1, cache_write=1e6, cache_read=0)
    assert cost.tokens == 4 * first + (1 + 2 + 3) * each
    assert cost.cached == first + 3 * each


def test_a_compaction_is_written_to_the_cache_anew():
    session = Project.from_files(FILES, summary_tokens=700).start().apply("compact", Prompt(""))
    written = session.cost(input=0, cache_write=1e6, cache_read=0).cached
    assert written == session.steps[0].context.budget.total + 700 + session.context.budget.setup["skill_listing"]


def test_dropped_descriptions_are_named(cli):
    assert (
        "no room for the description of b and d\n"
        in cli("run", recordings.CASES / "skills/skill-listing-budget.json").out
    )


@pytest.mark.parametrize(
    ("text", "reminders"),
    [
        ("line\n" * 159, []),
        ("line\n" * 160, ["near its limit"]),
        ("line\n" * 200, ["near its limit"]),
        ("line\n" * 201, ["over its limit"]),
        ("<!--\n" + "line\n" * 300 + "-->\nline", []),
        ("x" * 19_999, []),
        ("x" * 20_000, ["near its limit"]),
        ("x" * 25_001, ["over its limit"]),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("path", [MEMORY, ".claude/agent-memory/a/MEMORY.md", "notes/MEMORY.md"])
def test_a_long_memory_index_brings_a_reminder(path, text, reminders):
    context = Project.from_files({}).start().apply(Write(path, text)).context
    assert [item.name for item in context if item.kind == "reminder"] == ([] if "notes" in path else reminders)
