"""Differential testing, with the simulation of a version standing in for its build."""

import json
import os
import subprocess
import sys

import pytest

from ctxsim.live import case, recorder
from ctxsim.live.differential import runner
from ctxsim.live.differential.__main__ import main
from ctxsim.live.differential.generator import generate
from ctxsim.live.differential.generator.builder import TOPICS
from ctxsim.live.differential.shrink import shrink
from ctxsim.live.print_client import ClientError

OLD, NEW = "2.1.240", "2.1.358"
AGENTS = {"files": {"AGENTS.md": "agents\n", "a.ts": "MARK_A\n"}, "events": [{"read": "a.ts"}]}


@pytest.fixture
def run(monkeypatch, capsys):
    def command(*words, client=runner.simulate):
        monkeypatch.setattr(recorder, "record", client)
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def always_the_oldest(written, version):
    return runner.simulate(written, OLD)


def never_starts(written, version):
    raise ClientError("The client did not start.")


def test_a_seed_gives_one_case_in_every_process():
    script = "import json, ctxsim.live.differential.generator as g; print(json.dumps([*map(g.generate, range(20))]))"
    other = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True)
    assert other.strip() == json.dumps([generate(seed) for seed in range(20)])


def test_seeds_differ_and_cover_every_topic_and_event():
    cases = [generate(seed) for seed in range(100)]
    assert len({json.dumps(one["files"]) for one in cases}) == len(cases)
    assert {topic for one in cases for topic in one["about"].partition(": ")[2][:-1].split(", ")} >= set(TOPICS)
    assert {next(iter(event)) for one in cases for event in one.get("events", ())} == {
        *("read", "write", "edit", "bash", "grep", "glob", "skill", "subagent"),
        *("mention", "prompt", "change", "compact", "clear", "resume", "parallel", "auto-compact"),
    }
    assert {key for one in cases for event in one.get("events", ()) for key in event} >= {"offset", "limit", "usage"}


def test_seeds_cover_the_settings_for_models_windows_tools_and_servers():
    text = json.dumps([generate(seed) for seed in range(300)])
    keys = ("--model", "ANTHROPIC_MODEL", "autoCompactWindow", "DISABLE_COMPACT", "--tools", "deniedMcpServers")
    assert [key for key in keys if key not in text] == []


@pytest.mark.parametrize("version", [OLD, NEW])
def test_generated_cases_parse_and_simulate(version):
    for seed in range(20):
        written = json.loads(case.dumps(generate(seed)))
        turns = [event for event in written.get("events", ()) if "auto-compact" not in event]
        assert len(runner.simulate(written, version)) == len(turns) + 1


def test_a_difference_names_its_step_and_a_refusal_is_one():
    recorded = runner.simulate(AGENTS, NEW)
    assert runner.difference(AGENTS, NEW, recorded) is None
    assert runner.difference(AGENTS, OLD, recorded) == "step 0, files: expected ['/home/dev/proj/AGENTS.md'], got []"
    assert runner.difference(AGENTS | {"cwd": "gone"}, NEW, recorded).startswith("the simulation refuses it: ")


def test_shrinking_leaves_only_what_the_failure_needs():
    def fails(trial):
        inner = [call for event in trial["events"] for call in event.get("events", ())]
        return "bad\n" in trial["files"].get("b.md", "") and {"read": "y"} in inner and "--add-dir" in trial["args"]

    large = {
        "files": {"a.md": "a\n", "b.md": "one\nbad\nthree\n", "link": {"symlink": "a.md"}},
        "env": {"A": "1"},
        "args": ["--bare", "--add-dir", "/srv", "--agent", "scout"],
        "events": [{"read": "a.md"}, {"subagent": "Plan", "events": [{"read": "x"}, {"read": "y"}]}, {"clear": True}],
    }
    before = json.dumps(large)
    assert shrink(large, fails) == {
        "files": {"b.md": "bad\n"},
        "env": {},
        "args": ["--add-dir", "/srv"],
        "events": [{"subagent": "Plan", "events": [{"read": "y"}]}],
    }
    assert json.dumps(large) == before


def test_each_seed_runs_once_on_each_client(run):
    assert run("1-3", "2", "--jobs", "2") == (0, "6 of 6 recordings reproduced.\n", "")


def test_the_cache_needs_no_client(run, tmp_path):
    assert run("1-2", "--cache", tmp_path)[0] == 0
    assert run("1-2", "--cache", tmp_path, client=never_starts) == (0, "4 of 4 recordings reproduced.\n", "")


def test_a_client_that_fails_is_counted_apart(run):
    status, out, _ = run("1", "--client", NEW, client=never_starts)
    assert status == 1
    assert out.splitlines() == [
        f"seed 1 on {NEW}, not recorded: The client did not start.",
        "0 of 0 recordings reproduced; 1 not recorded.",
    ]


def test_a_case_that_differs_is_shrunk_and_saved_with_its_recording(run, tmp_path, monkeypatch):
    monkeypatch.setattr("ctxsim.live.differential.__main__.generate", lambda seed: AGENTS)
    status, out, _ = run("5", "--save", tmp_path, "--shrink", client=always_the_oldest)
    assert status == 1
    assert out.startswith(f"seed 5 on {NEW}, different: step 0, files")
    assert out.endswith("1 of 2 recordings reproduced.\n")
    assert {path.name: json.loads(path.read_bytes()) for path in tmp_path.iterdir()} == {
        f"5-{NEW}.json": {
            "files": {"AGENTS.md": "agents\n"},
            "events": [],
            "recorded": [{"clients": [NEW], "steps": [{"files": []}]}],
        }
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["9-1"], "'9-1' is neither a seed nor a range"),
        (["many"], "'many' is neither a seed nor a range"),
        (["1", "--shrink"], "--shrink needs --save"),
        (["1", "--client", "newest"], "newest"),
        (["1", "--cache", f"{__file__}/cache"], "cache"),
    ],
)
def test_a_wrong_command_ends_with_status_2(run, words, message):
    status, out, err = run(*words)
    assert (status, out) == (2, "")
    assert message in err
    assert "Traceback" not in err
