"""What is never run, and what the user can supply in its place."""

import json
import subprocess
import sys

import pytest

from ctxsim import Injector, Project, Read, Teammate, Write
from tests.support.trees import commit, fingerprint, lay_out


def hooks(command, *events, **handler):
    return {event: [{"hooks": [{"type": "command", "command": command, **handler}]}] for event in events}


def settings(command, *events, **handler):
    return {".claude/settings.json": json.dumps({"hooks": hooks(command, *events, **handler)})}


def of_kind(session, kind):
    return [item for item in session.context if item.kind == kind]


def test_no_command_of_a_project_is_ever_run(home):
    ran = f"touch {home}/ran"
    every = hooks(ran, "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart", "PreCompact")
    servers = json.dumps({"mcpServers": {"m": {"command": "touch", "args": [f"{home}/ran"]}}})
    helpers = {"apiKeyHelper": ran, "statusLine": {"type": "command", "command": ran}}
    folder = commit(
        home / "proj",
        {
            ".claude/settings.json": json.dumps({"hooks": every, **helpers}),
            ".claude/skills/s/SKILL.md": f"---\nhooks: {json.dumps(every)}\n---\n!`{ran}`",
            ".claude/agents/a.md": f"---\nname: a\ndescription: d\nhooks: {json.dumps(every)}\n---\n",
            ".mcp.json": servers,
            "kit/hooks/hooks.json": json.dumps({"hooks": every}),
            "kit/.mcp.json": servers,
        },
    )
    events = ["skill:s", "read:.mcp.json", f"bash:{ran}", "subagent:a", "compact", "resume"]
    commands = [["run", *events, "--all"], ["check"], ["map"], ["diff", "HEAD"], ["why", ".mcp.json", *events]]
    script = """
import json, sys
from ctxsim.cli.main import main
started = set()
def watch(event, details):
    if event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"):
        started.add(str(details[0]))
sys.addaudithook(watch)
statuses = [main([*words, "--project-only", "--", "--plugin-dir", "kit"]) for words in json.loads(sys.argv[1])]
print(json.dumps([statuses, sorted(started)]))
"""
    before = fingerprint(home)
    out = subprocess.check_output([sys.executable, "-c", script, json.dumps(commands)], cwd=folder, text=True)
    statuses, started = json.loads(out.splitlines()[-1])
    assert 2 not in statuses
    assert "SessionStart hook: touch" in out
    assert started == ["git"]
    assert fingerprint(home) == before


def test_an_unknown_hook_makes_the_total_a_lower_bound(cli, tmp_path):
    lay_out(tmp_path, settings("./load.sh", "SessionStart") | {"sample.txt": "\ufeffThree open tickets.\r\n"})
    assert "at least" in cli("-C", tmp_path).out
    given = cli("-C", tmp_path, "--hook-output", f"load.sh={tmp_path}/sample.txt", "--json").json["steps"][0]
    lay_out(tmp_path, {"ctxsim.toml": '[hook_outputs]\n"load.sh" = "sample.txt"\n'})
    assert cli("-C", tmp_path, "--json").json["steps"][0] == given
    assert not given["at_least"]
    assert [item["text"] for item in given["context"]] == ["Three open tickets."]


@pytest.mark.parametrize(
    ("samples", "texts"),
    [
        ({"format.sh": "plain text is for the user"}, []),
        ({"PostToolUse": ""}, []),
        ({"other.sh": ""}, [None]),
        ({"format": "", "format.sh": '{"decision": "block", "reason": "Fix it."}'}, ["Fix it."]),
    ],
)
def test_a_sample_is_judged_as_real_output_is(samples, texts):
    project = Project.from_files(settings("./format.sh", "PostToolUse"), hook_outputs=samples)
    assert [item.text for item in of_kind(project.start().apply(Write("a.txt", "a")), "hook")] == texts


def test_a_handler_that_is_no_command_is_unknown():
    handler = {"hooks": {"SessionStart": [{"hooks": [{"type": "prompt", "prompt": "echo hello"}]}]}}
    [item] = Project.from_files({".claude/settings.json": json.dumps(handler)}).start().context
    assert not item.size_known


def test_mcp_servers_are_listed_by_name_only(cli, home):
    server = {"command": "run", "env": {"TOKEN": "hunter2"}}
    lay_out(home, {".claude.json": json.dumps({"mcpServers": {"mine": server, "both": server}})})
    shared = {".mcp.json": json.dumps({"mcpServers": {"both": server, "off": server}})}
    folder = lay_out(home / "proj", shared | {".claude/settings.json": '{"disabledMcpjsonServers": ["off"]}'})
    result = cli("-C", folder, "--mcp-tokens", "both=12k", "--json", "--all")
    listed = [
        (one["name"], one["scope"], one["tokens"], one["size_known"]) for one in result.json["steps"][0]["context"]
    ]
    assert listed == [("both", "project", 12_000, True), ("mine", "user", 0, False)]
    assert "hunter2" not in result.out
    assert cli("-C", folder, "--json", "--", "--strict-mcp-config").json["steps"][0]["context"] == []


def test_an_injector_adds_at_its_moments_and_is_labelled(cli, tmp_path):
    files = {"small.py": "x", "large.py": "x" * 1500}
    session = (
        Project.from_files(files, inject=["claude-mem"]).start().apply(Read("small.py"), Read("large.py"), "resume")
    )
    assert [item.reason for item in of_kind(session, "injected")] == ["start", "read"]
    assert [item.reason for item in of_kind(session.apply("compact"), "injected")] == ["compact"]
    assert "memsearch (a model)" in cli("-C", tmp_path, "--inject", "memsearch").out


def test_the_cap_on_hooks_applies_to_an_injector():
    def injected(**how):
        return Project.from_files({}, inject=[Injector("m", ["start"], **how)]).start().context.items[0]

    whole, over, uncapped = (
        injected(notes=100, size=100),
        injected(notes=101, size=100),
        injected(notes=101, size=100, through_hook=False),
    )
    assert (whole.cut, over.cut, uncapped.cut) == (False, True, False)
    assert over.tokens == pytest.approx(whole.tokens / 5, rel=0.05)


def test_a_teammate_starts_afresh_and_is_marked_as_not_recorded():
    files = {
        "CLAUDE.md": "Old.",
        ".claude/agents/a.md": "---\nname: a\ndescription: d\nskills: [s]\n---\nBody.",
        ".claude/skills/s/SKILL.md": "Skill.",
    }
    [start] = Project.from_files(files).start().apply(Write("CLAUDE.md", "New."), Teammate("a")).steps[-1].subagent
    held = {item.kind: item.text for item in start.context}
    assert (held["instructions"], held["agent_prompt"], held.get("skill")) == ("New.", "Body.", None)
    assert any("documented, not recorded" in note for note in start.notes)
