"""Output that cannot be written, narrow terminals, logs that obey commands, and long timelines."""

import json
import os
import re
import subprocess
import sys

import pytest

from ctxsim import Project
from ctxsim.api.answers import showing
from ctxsim.cli import output
from ctxsim.engine.budget import Budget
from tests.support.trees import commit, lay_out
from tests.transcripts.writer import RunningLog

FILES = {
    "CLAUDE.md": "Money is cents. @docs/a-rather-long-name-for-the-style-guide.md @docs/gone.md\n\n# Orders\n\nShip.\n",
    "docs/a-rather-long-name-for-the-style-guide.md": "Names are short. " * 500,
    ".claude/rules/api.md": "---\npaths: '**/*.ts'\n---\nValidate input.\n",
    ".claude/settings.json": '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "./x.sh"}]}]}}',
    ".claude/skills/ship/SKILL.md": "---\ndescription: Ships.\n---\nTag it: !`git describe`\n",
    "api/orders.ts": "x\n",
    "tests/a-scenario-with-a-rather-long-name.ctxsim.yaml": "events: [{expect: {loaded: [.claude/rules/api.md]}}]\n",
}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(("redirect", "cause"), [("> /dev/full", "no space left on device"), (">&-", "it is closed")])
def test_output_that_cannot_be_written_gets_one_sentence(tmp_path, redirect, cause):
    command = ["sh", "-c", f'"$0" -m ctxsim --project-only {redirect}', sys.executable]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, f"ctxsim: Standard output cannot be written: {cause}.\n")


@pytest.mark.parametrize("name", ["::warning::x", "::error file=a::x", "a##[warning]x"])
def test_a_name_is_never_a_workflow_command(cli, tmp_path, name):
    lay_out(commit(tmp_path, {"a": ""}), {f"{name}/CLAUDE.md": f"@./gone.md\n{name}\n", f"{name}/a.ts": ""})
    for words in (
        ["check"],
        ["map", "--files"],
        ["diff"],
        [f"{name}/a.ts"],
        [f"{name}/a.ts", "--text"],
        ["map", "--json"],
    ):
        out = cli(*words, "-C", tmp_path).out
        assert "x/CLAUDE.md" in out
        assert not re.search(r"(?m)^\s*::|##\[", out), words
    assert f"{name}/CLAUDE.md" in str(json.loads(out))


@pytest.mark.parametrize(
    "words",
    ["show --all", "run read:api/orders.ts skill:ship subagent:Explore compact --budget --cost", "check", "map --all",
     "diff --all", "trim", "show --sections", "why .claude/rules/api.md", "check --explain import-index", "init",
     "move CLAUDE.md:3 .claude/rules/a-rule-with-a-rather-long-name-too.md --paths api/**", "replay", "replay --list",
     "replay --all", "replay --learn", "test"],
)  # fmt: skip
def test_output_fits_forty_columns(cli, tmp_path, home, monkeypatch, words):
    lay_out(commit(tmp_path, {"CLAUDE.md": "An old sentence.\n"}), FILES)
    with RunningLog(home, tmp_path) as log:
        log.begin({"CLAUDE.md": "An old sentence."})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    lines = re.sub(r"\x1b\[[0-9;]*m", "", cli(*words.split(), "-C", tmp_path).out).splitlines()
    assert len(lines) > 1
    assert [line for line in lines if len(line) > 40] == []


def test_a_space_after_an_events_colon_is_named(cli):
    result = cli("run", "read: src/a.ts")
    assert (result.status, "has a space after its colon; write read:src/a.ts" in result.err) == (2, True)


def test_json_is_written_step_by_step_and_is_that_of_the_whole(capsys):
    session = Project.from_files(FILES).start().apply("read:api/orders.ts", "subagent:Explore", "compact")
    document, written = showing.document(session, None, with_decisions=True), []

    def steps():
        for step in document["steps"]:
            yield step
            written.append(capsys.readouterr().out)

    output.write_json({**document, "steps": steps()})
    assert [text.count('\n   "event"') for text in written] == [1] * 4
    whole = showing.document(session, None, with_decisions=True)
    expected = json.dumps({**whole, "steps": list(whole["steps"])}, indent=1, ensure_ascii=False)
    assert "".join(written) + capsys.readouterr().out == expected + "\n"


def test_a_timeline_does_not_gather_the_whole_context_at_each_step():
    session = Project.from_files(FILES).start().apply(*["read:api/orders.ts"] * 20, "compact", "skill:ship")
    contexts = [step.context for step in showing.report(session).steps]
    assert not any("items" in vars(context) for context in contexts[2:19])
    for context in contexts:
        budget = context.budget
        assert budget == Budget.of(context.items, context.overhead, budget.window, budget.compacts_at)
        assert context.tokens == sum(item.tokens for item in context)
