"""Partial reads, parallel calls, automatic compactions and changes of model, in a replay and in what it saves."""

import pytest
import yaml

from ctxsim import Parallel, Project, Subagent, run_scenario
from ctxsim.api import replaying
from ctxsim.api.answers.replay import ReplayAnswer
from ctxsim.engine.events import AutoCompact
from ctxsim.errors import CtxsimError
from ctxsim.live.recorded_steps import as_recorded
from tests.transcripts.samples import (
    NEW,
    OLD,
    absent,
    case,
    differences,
    held,
    lay_out,
    replayed,
    sessions,
    short,
    titles,
)
from tests.transcripts.test_replay_samples import both, of, recorded
from tests.transcripts.writer import Log

FILES = {"a/CLAUDE.md": "one\ntwo\n", "a/x.ts": "x\n", "b/x.ts": "x\n", "c/x.ts": "x\n"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.jsonl"


@pytest.fixture
def save(tmp_path, home):
    """Save a log's scenario on `files`, and return its entries and the steps of running it."""

    def saved(files, log):
        folder, target = lay_out(files, tmp_path / "project", home), tmp_path / "saved.yaml"
        options = {"home": home, "managed_dir": tmp_path / "managed", "env": {}}
        answer = ReplayAnswer(Project(folder, **options), str(log), follow_folder=False, save_to=str(target))
        list(answer.steps(None))
        assert answer.save() == f"Saved {target}."
        result = run_scenario(target, folder, **options)
        assert result.passed
        return yaml.safe_load(target.read_text())["events"], result.session.steps

    return saved


def reads(step):
    return [item.relative_path for item in step.context if item.kind == "read"]


def contents(step):
    return sorted(map(str, step["files"])), sorted(step.get("marks", []))


def names(step):
    return sorted(item.relative_path for item in step.context if item.kind in ("instructions", "read"))


@both
def test_a_logged_read_keeps_its_lines_and_a_reply_is_one_step(version):
    replay, steps = of("partial-and-parallel", version)
    assert [title for title in titles(steps) if not title.startswith("prompt")][1:6] == [
        "read:a/x.ts#L2-3",
        "read:b/CLAUDE.md#L1",
        "read:b/x.ts",
        "parallel:read:c/x.ts,read:c/CLAUDE.md,read:d/x.ts#L3-,read:e/x.ts",
        "parallel:subagent:general-purpose,subagent:general-purpose",
    ]
    assert replay.totals.calls == 3 + 4 + 2 + 2 + 11


@both
def test_odd_offsets_and_limits_are_read_as_claude_code_read_them(version):
    steps = of("partial-and-parallel", version)[1][-11:]
    partial = [f"read:h/x.ts#L{lines}" for lines in ("2", "3-", "2-3", "4-")]
    assert titles(steps) == ["read:h/x.ts"] * 2 + ["tool:Read"] * 4 + partial + ["tool:Read"]
    assert [played.failed for played in steps] == [title == "tool:Read" for title in titles(steps)]


def test_parallel_subagents_are_each_compared():
    files = case("partial-and-parallel")["files"] | {"f/CLAUDE.local.md": "new", "g/CLAUDE.local.md": "new"}
    replay, steps = replayed(files, *sessions("partial-and-parallel", NEW))
    (number,) = (number for number, played in enumerate(steps) if played.subagent)
    assert [where for where, _, _ in differences(replay)] == [(number, 1), (number, 3)]
    assert {path for _, _, path in differences(replay)} == {"f/CLAUDE.local.md", "g/CLAUDE.local.md"}


def test_the_order_of_parallel_loads_is_the_logs(path):
    with Log(path, OLD) as log:
        calls = [
            {"type": "tool_use", "id": to, "name": "Read", "input": {"file_path": log.at(f"{to}/x.ts")}} for to in "ab"
        ]
        for call in calls:
            log.record("assistant", message={"id": "one", "content": [call]})
        log.load("b/CLAUDE.md", "b")
        log.load("a/CLAUDE.md", FILES["a/CLAUDE.md"])
        log.reply()
    replay, steps = replayed(FILES | {"b/CLAUDE.md": "b"}, path)
    assert (differences(replay), held(steps[1])) == ([], ["b/CLAUDE.md", "a/CLAUDE.md"])


def test_a_few_lines_of_a_rule_do_not_count_as_having_it(path):
    with Log(path, OLD) as log:
        log.call("Read", {"file_path": log.at("a/CLAUDE.md"), "limit": 1}, "1\tone")
        log.edit("a/x.ts")
    assert absent(replayed(FILES, path)[0]) == {"a/CLAUDE.md": ["a/x.ts"]}


@both
def test_automatic_compactions_leave_what_the_requests_had(version):
    steps, wanted = of("kept-exchanges", version)[1], recorded("kept-exchanges", version)
    compactions = [played.step for played in steps if played.step.automatic]
    assert [step.event for step in compactions] == [AutoCompact()] * 2
    assert [contents(as_recorded(step)) for step in compactions] == [contents(wanted[2]), contents(wanted[6])]
    assert reads(compactions[0]) == ["b/x.ts", "c/x.ts"]


@both
def test_a_subagent_keeps_its_last_exchange(version):
    (inner,) = (played.subagent for played in of("kept-exchanges", version)[1] if played.subagent)
    assert titles(inner)[3:] == ["auto-compact", "read:f/x.ts"]
    assert reads(inner[3].step) == ["e/x.ts"]
    assert contents(as_recorded(inner[4].step)) == contents(recorded("kept-exchanges", version)[4]["subagent"][-1])


@pytest.mark.parametrize("form", ["preservedMessages", "preservedSegment", "neither"])
def test_the_log_says_how_much_is_kept(path, form):
    with Log(path, OLD) as log:
        _, second, third = (log.read(f"{folder}/x.ts") for folder in "cbd")
        ends = {"headUuid": second, "tailUuid": third}
        log.compact(**{form: {"uuids": [second, third]} if form == "preservedMessages" else ends})
        log.reply()
    assert reads(replayed(FILES, path)[1][-1].step) == ([] if form == "neither" else ["b/x.ts", "d/x.ts"])


def test_kept_records_of_an_earlier_log_have_an_unknown_size(path):
    with Log(path, OLD) as log:
        log.compact(preservedMessages={"uuids": ["elsewhere"]})
    assert replayed(FILES, path)[1][-1].step.context.at_least


def test_an_older_version_reads_the_startup_files_at_the_next_prompt(path):
    with Log(path, OLD) as log:
        log.edit("CLAUDE.md", "before\n", "before", "after")
        log.compact()
        log.read("b/x.ts")
        log.prompt()
    steps = replayed(FILES | {"CLAUDE.md": "after\n"}, path)[1]
    assert [played.step.context.instructions[0].text.strip() for played in steps[2:]] == ["before", "before", "after"]


def test_a_full_window_is_not_compacted_unless_the_log_is(path, save):
    files = {f"{number}.txt": "1 2 3 4 5 6 7 8 9\n" * 4000 for number in range(6)}
    with Log(path, OLD) as log:
        log.model = "claude-haiku-4-5"
        for name, text in files.items():
            log.read(name, text)
    steps = replayed(files, path)[1]
    assert steps[-1].step.context.tokens > steps[-1].step.context.budget.window
    for played in ([played.step for played in steps], save(files, path)[1]):
        assert [step.automatic for step in played] == [False] * 7


@both
def test_a_saved_scenario_has_the_lines_and_the_replies(save, version):
    entries, steps = save(case("partial-and-parallel")["files"], *sessions("partial-and-parallel", version))
    assert {"read": "a/x.ts", "offset": 2, "limit": 2} in entries
    assert {"parallel": ["read:c/x.ts", "read:c/CLAUDE.md", {"read": "d/x.ts", "offset": 3}, "read:e/x.ts"]} in entries
    assert [len(step.subagent) for step in steps if step.subagent] == [2, 2]
    assert sorted(item.relative_path for item in steps[-1].context.instructions) == sorted(
        held(of("partial-and-parallel", version)[1][-1])
    )


def test_a_saved_scenario_compacts_as_the_log_did(save):
    steps = save(case("kept-exchanges")["files"], *sessions("kept-exchanges", NEW))[1]
    logged = [played.as_step() for played in of("kept-exchanges", NEW)[1]]
    for pick in (
        lambda steps: next(step for step in steps if step.event == AutoCompact()),
        lambda steps: next(step for step in steps if step.subagent).subagent[-1],
    ):
        assert names(pick(steps)) == names(pick(logged))
    # At the second compaction, modification times decide which other files come back.
    assert (reads(steps[-1]), reads(logged[-1])) == (["h/x.ts"], ["h/x.ts"])
    assert {"g/CLAUDE.md", "g/x.ts"} <= {item.relative_path for item in steps[-1].context if item.text}


def test_a_saved_compaction_does_not_keep_an_earlier_exchange(path, save):
    with Log(path, OLD) as log:
        log.read("b/x.ts")
        log.compact(preservedMessages={"uuids": [log.call("Grep", {"path": log.at("c")})]})
    assert reads(save(FILES, path)[1][-1]) == []


def test_plain_events_have_replies_and_compactions():
    project = Project.from_files(case("kept-exchanges")["files"])
    events = list(replaying.events(project._inputs, *sessions("kept-exchanges", NEW)))
    (reply,), (agent,) = ([event for event in events if isinstance(event, kind)] for kind in (Parallel, Subagent))
    assert (short(str(reply)), events.count(AutoCompact())) == ("parallel:read:b/x.ts,read:c/x.ts#L1-2", 2)
    assert reads(project.start().apply(agent).steps[-1].subagent[-1]) == ["e/x.ts", "f/x.ts"]


def test_an_expectation_among_parallel_calls_is_refused(tmp_path):
    scenario = {"files": FILES, "events": [{"parallel": ["read:a/x.ts", {"expect": {"loaded": ["a/CLAUDE.md"]}}]}]}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario))
    with pytest.raises(CtxsimError, match="inside `parallel`"):
        run_scenario(tmp_path / "s.yaml")


@pytest.mark.parametrize("second", ["claude-haiku-4-5-20251001", "another/model:1"])
def test_a_change_of_model_gets_a_note(path, second):
    with Log(path, OLD) as log:
        for log.model in ("claude-opus-4-8", "claude-opus-4-8", second):
            log.read("b/x.ts", "const total = items.reduce(add);\n" * 20)
    replay, steps = replayed(FILES, path)
    assert [sum("The model changes" in note for note in played.step.notes) for played in steps] == [0, 0, 1, 0]
    assert steps[-1].step.context.items[0].tokens == steps[1].step.context.items[0].tokens
    assert differences(replay) == []
