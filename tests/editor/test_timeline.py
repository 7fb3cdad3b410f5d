import pytest
import yaml

from ctxsim import Project
from ctxsim.engine import events as event_types
from tests.editor.client import RefusedError, labels, row, sections
from tests.editor.conftest import SHOP
from tests.support.trees import commit, lay_out

RULE = ".claude/rules/api.md"
SKILL = {".claude/skills/ship/SKILL.md": "---\ndescription: Release it.\n---\nTag the commit.\n"}


def timeline(*events):
    return {"settings": {}, "expect": [], "moves": [{"event": event, "expect": []} for event in events]}


def changes(step):
    return [(child["tags"][0], child["label"]) for child in step["children"] if child["tags"]]


def save(editor, folder, played):
    answer = editor.view("saveScenario", folder=folder, timeline=played)
    (folder / "saved.ctxsim.yaml").write_text(answer["text"], encoding="utf-8")
    return answer["remark"]


def run_as_test(pytester, folder):
    return pytester.inline_run("--rootdir", folder, folder / "saved.ctxsim.yaml").countoutcomes()


def test_each_step_shows_what_it_adds_and_drops(editor, shop):
    read = {"read": str(shop / "api/orders.ts")}
    start, first, second, cleared = editor.view("timeline", folder=shop, timeline=timeline(read, read, "clear"))
    assert labels(start["children"]) == ["CLAUDE.md", "docs/style.md", "docs/commits.md"]
    assert first["label"] == "read api/orders.ts"
    assert changes(first) == [("added", "api/orders.ts"), ("added", "api/CLAUDE.md"), ("added", RULE)]
    assert changes(second) == [("added", "api/orders.ts")]
    assert changes(cleared) == [("dropped", "api/CLAUDE.md"), ("dropped", RULE), ("dropped", "2 other items")]
    before, after = (step.context.tokens for step in Project.from_files(SHOP).start().apply("read:api/orders.ts").steps)
    assert first["description"] == f"+{after - before} · {after} tokens in all"
    assert cleared["description"].endswith(f" · {before} tokens in all")


def test_a_compaction_shows_what_comes_back(editor, shop):
    lay_out(shop, SKILL)
    events = timeline("read:api/orders.ts", "skill:ship", "compact")
    step = editor.view("timeline", folder=shop, timeline=events)[3]
    assert {label for fate, label in changes(step) if fate == "kept"} == {"api/CLAUDE.md", RULE, "skill ship"}
    assert {child["icon"] for child in step["children"] if child["tags"] == ["kept"]} == {"sync"}


def test_a_failed_call_and_a_skipped_file_are_shown_at_their_step(editor, shop):
    lay_out(shop, {".claude/settings.json": '{"claudeMdExcludes": ["**/web/CLAUDE.md"]}'})
    _, failed, read = editor.view("timeline", folder=shop, timeline=timeline("read:gone.ts", "read:web/cart.tsx"))
    assert failed["children"][0]["label"] == "the call fails, because there is no such file"
    assert "claudeMdExcludes" in row(read["children"], "web/CLAUDE.md")["description"]


def test_the_picker_offers_each_declared_event_and_each_can_be_played_and_saved(editor, shop, pytester):
    lay_out(shop, SKILL)
    offered = editor.view("events")
    assert [(event["name"], event["label"], event["description"]) for event in offered] == [
        (name, declared.word, declared.summary) for name, declared in event_types.WORDS.items()
    ]
    subjects = {"path": shop / "api/orders.ts", "text": "true", "skill": "ship", "subagent": "Explore"}
    subjects["calls"] = f"read:{shop}/api/users.ts#L1,grep:{shop}/web"
    events = [
        event["name"] if event["asks"] == "nothing" else f"{event['name']}:{subjects[event['asks']]}"
        for event in offered
    ]
    steps = editor.view("timeline", folder=shop, timeline=timeline(*events))[1:]
    assert [(step["step"], step["label"].split()[0], step["icon"]) for step in steps] == [
        (number, event["name"], event["icon"]) for number, event in enumerate(offered, 1)
    ]
    assert save(editor, shop, timeline(*events)) == ""
    assert str(shop.parent) not in (shop / "saved.ctxsim.yaml").read_text()
    assert run_as_test(pytester, shop) == [1, 0, 0]


def test_an_automatic_compaction_is_not_one_of_the_timelines_events(own_server, tmp_path):
    top = lay_out(tmp_path, {"CLAUDE.md": "Top.\n", "big.txt": "word " * 4000})
    window = Project.from_files({"CLAUDE.md": "Top.\n"}).start().context.budget.total + 2000
    editor = own_server("--auto-compact", "--window", window).start(top)
    steps = editor.view("timeline", folder=top, timeline=timeline("read:big.txt", "clear"))
    assert [(step["label"], step.get("step"), step["tags"]) for step in steps] == [
        ("start", 0, []),
        ("read big.txt", 1, ["event", "call"]),
        ("auto-compact", None, []),
        ("clear", 2, ["event"]),
    ]


def test_expectations_stay_with_their_events_around_automatic_compactions(editor, shop, pytester):
    played = timeline(
        {"read": str(shop / "web/cart.tsx"), "usage": 900_000},
        {"prompt": "Go on.", "usage": 900_000},
        "prompt:And now?",
        "auto-compact",
        "clear",
    )
    assert save(editor, shop, played) == ""
    assert run_as_test(pytester, shop) == [1, 0, 0]
    opened = editor.view("openScenario", file=shop / "saved.ctxsim.yaml")
    assert ["web/CLAUDE.md" in move["expect"][0]["exactly"] for move in opened["moves"]] == [True] * 4 + [False]
    opened["moves"][2]["expect"] = [{"loaded": ["api/CLAUDE.md"]}]
    steps = editor.view("timeline", folder=shop, timeline=opened)
    assert [step.get("step") for step in steps] == [0, 1, None, 2, None, 3, 4, 5]
    assert [step["label"] for step in steps if "failing" in step["tags"]] == ["prompt And now?"]
    assert [number for number, step in enumerate(steps) if "Claude Code itself" in step["description"]] == [2, 4]
    assert "Loaded after step 1 and an automatic compaction" in sections(
        editor.view("context", folder=shop, timeline=played, step=1)
    )
    tooltip = editor.view("context", folder=shop, timeline=played, step=3)["status"]["tooltip"]
    assert "by step 3 (prompt And now?)" in tooltip
    assert "compacts by itself at 367,000 tokens" in tooltip


def test_partial_reads_and_parallel_calls_are_shown_saved_and_opened(editor, shop, pytester):
    partial = {"read": str(shop / "CLAUDE.md"), "offset": 2, "limit": 2}
    played = timeline(partial, {"parallel": [{"read": str(shop / "api/orders.ts")}, f"read:{shop}/web/cart.tsx#L1"]})
    _, read, parallel = editor.view("timeline", folder=shop, timeline=played)
    assert (read["label"], parallel["tags"]) == ("read CLAUDE.md#L2-3", ["event", "call"])
    assert {"api/CLAUDE.md", "web/CLAUDE.md"} <= set(labels(parallel["children"]))
    assert save(editor, shop, played) == ""
    assert run_as_test(pytester, shop) == [1, 0, 0]
    assert [move["event"] for move in editor.view("openScenario", file=shop / "saved.ctxsim.yaml")["moves"]] == [
        partial | {"read": "CLAUDE.md"},
        {"parallel": [{"read": "api/orders.ts"}, "read:web/cart.tsx#L1"]},
    ]
    opened = editor.view("openScenario", file=lay_out(shop, {"s.yaml": "- parallel:read:a,bash:ls\n"}) / "s.yaml")
    assert opened["moves"][0]["event"] == {"parallel": ["read:a", "bash:ls"]}


def test_the_chosen_model_is_used_and_saved_and_a_scenarios_own_wins(editor, shop):
    editor.view("choose", folder=shop, launch={"model": "claude-sonnet-4-6"})
    default, *offered = editor.view("choices", folder=shop, kind="model")
    assert ("value" in default, [choice["value"] for choice in offered]) == (False, list(Project.MODELS))
    assert [choice["label"] for choice in offered if choice["description"] == "current"] == ["claude-sonnet-4-6"]
    answer = editor.view("context", folder=shop)
    assert "claude-sonnet-4-6" in answer["title"]
    assert "compacts by itself at 167,000 tokens" in answer["status"]["tooltip"]
    save(editor, shop, timeline("clear"))
    opened = editor.view("openScenario", file=shop / "saved.ctxsim.yaml")
    editor.view("choose", folder=shop, launch={"model": "opus"})
    assert "claude-sonnet-4-6" in editor.view("context", folder=shop, timeline=opened, step=1)["title"]


def test_the_context_view_at_a_step(editor, shop):
    played = timeline("read:web/cart.tsx", "clear")
    assert sections(editor.view("context", folder=shop, timeline=played, step=1))["Loaded after step 1"][-1] == (
        "web/CLAUDE.md"
    )
    absent = row(editor.view("context", folder=shop, timeline=played, step=2)["rows"], "Not loaded")
    assert row(absent["children"], "web/CLAUDE.md")["description"] == "/clear dropped it"
    assert "step" not in editor.view("context", folder=shop, timeline=played, step=2, opened=shop / "api/users.ts")


def test_a_subagent_has_steps_of_its_own(editor, shop):
    assert "Explore" in [one["value"] for one in editor.view("choices", folder=shop, kind="subagent")]
    played = timeline({"subagent": "Explore", "events": [{"read": str(shop / "web/cart.tsx")}]})
    step = editor.view("timeline", folder=shop, timeline=played)[1]
    assert (labels(step["children"]), step["tags"]) == (
        ["start", "read web/cart.tsx", "web/cart.tsx", "web/CLAUDE.md", "tool result"],
        ["event", "subagent"],
    )
    assert step["description"].startswith("at least")
    assert sections(editor.view("context", folder=shop, timeline=played, step=1))["In the Explore subagent"] == [
        "web/CLAUDE.md"
    ]


def test_a_skill_is_offered_played_and_expected(editor, shop):
    lay_out(shop, SKILL)
    assert editor.view("choices", folder=shop, kind="skill") == [
        {"label": "ship", "description": "Release it.", "value": "ship"}
    ]
    played = timeline({"skill": "ship"})
    assert changes(editor.view("timeline", folder=shop, timeline=played)[1]) == [("added", "skill ship")]
    save(editor, shop, played)
    expect = yaml.safe_load((shop / "saved.ctxsim.yaml").read_text())["events"][-1]["expect"]
    assert expect["loaded"] == [".claude/skills/ship/SKILL.md"]


def test_a_saved_timeline_is_a_regression_test(editor, shop, pytester):
    lay_out(editor.home, {".claude/CLAUDE.md": "Only on this machine.\n"})
    remark = save(editor, shop, timeline({"read": str(shop / "api/orders.ts")}, "compact"))
    assert remark.endswith("so it does not expect ~/.claude/CLAUDE.md.")
    assert str(shop.parent) not in (shop / "saved.ctxsim.yaml").read_text()
    assert run_as_test(pytester, shop) == [1, 0, 0]
    opened = editor.view("openScenario", file=shop / "saved.ctxsim.yaml")
    assert [move["event"] for move in opened["moves"]] == [{"read": "api/orders.ts"}, "compact"]
    steps = editor.view("timeline", folder=shop, timeline=opened)
    assert [step["children"][-1]["label"] for step in steps] == ["1 expectation met"] * 3

    (shop / ".claude/rules/api.md").write_text("---\npaths: web/**\n---\nMoved.\n")
    assert run_as_test(pytester, shop) == [0, 0, 1]
    steps = editor.view("timeline", folder=shop, timeline=opened)
    assert ["failing" in step["tags"] for step in steps] == [False, True, True]
    assert "it fails" in save(editor, shop, opened)


def test_a_saved_timeline_keeps_the_launch_and_passes_through_a_tie(editor, shop, pytester):
    files = {f"api/part{number}/{name}": "Text.\n" for number in range(4) for name in ("CLAUDE.md", "a.py")}
    commit(shop, files)
    editor.view("choose", folder=shop, launch={"launchFolder": "api", "client": "2.1.240"})
    reads = [{"read": str(shop / name)} for name in files if name.endswith(".py")]
    assert save(editor, shop, timeline(*reads, "compact")) == ""
    saved = yaml.safe_load((shop / "saved.ctxsim.yaml").read_text())
    assert (saved["cwd"], saved["client"], saved["events"][1]) == ("api", "2.1.240", {"read": "part0/a.py"})
    assert run_as_test(pytester, shop) == [1, 0, 0]


def test_saving_warns_of_unsaved_edits(editor, shop):
    editor.open(shop / "CLAUDE.md", "No imports.\n")
    assert "unsaved" in save(editor, shop, timeline("compact"))


def test_a_scenario_with_its_own_files_loses_nothing(editor, shop, pytester):
    scenario = {
        "about": "Mine.",
        "files": {"CLAUDE.md": "Top.\n", "a/CLAUDE.md": {"symlink": "../b.md"}, "b.md": "Inner.\n", "a/x.py": ""},
        "events": [{"read": "a/x.py"}, "subagent:Plan", {"compact": True}],
        "expect": {"text": ["Top."], "max_tokens": 900},
    }
    opened = editor.view("openScenario", file=lay_out(shop, {"s.yaml": yaml.safe_dump(scenario)}) / "s.yaml")
    added = editor.view("timeline", folder=shop, timeline=opened)[1]["children"][-1]
    assert (added["label"], "target" in added) == ("a/CLAUDE.md", False)
    assert save(editor, shop, opened) == ""
    saved = yaml.safe_load((shop / "saved.ctxsim.yaml").read_text())
    assert (saved["about"], saved["files"]) == (scenario["about"], scenario["files"])
    assert saved["events"][-1] == {"expect": scenario["expect"]}
    assert run_as_test(pytester, shop) == [1, 0, 0]


def test_a_bad_scenario_is_refused_in_a_sentence(editor, shop):
    with pytest.raises(RefusedError, match="`reed` is not an event"):
        editor.view("openScenario", file=lay_out(shop, {"s.yaml": "- reed: a.ts\n"}) / "s.yaml")


def test_a_timeline_that_cannot_be_played_can_still_be_edited(editor, shop):
    problem, *events = editor.view(
        "timeline", folder=shop, timeline=timeline({"read": str(shop / "a.ts")}, "reed:a.ts")
    )
    assert "is not an event" in problem["label"]
    assert labels(events) == ["read a.ts", "reed:a.ts"]
    assert [(one["step"], one["tags"]) for one in events] == [(1, ["event"]), (2, ["event"])]


def test_a_scenario_is_opened_in_its_own_folder(editor, shop, tmp_path):
    package, other = editor.workspace(shop / "api", {}), editor.workspace(tmp_path / "other", {})
    lay_out(package, {"own.yaml": "- clear\n", "top.yaml": "{cwd: .., cwd_from: file, events: [clear]}"})
    editor.view("context", folder=other)
    found = [editor.view("openScenario", file=package / name)["folder"] for name in ("own.yaml", "top.yaml")]
    assert found == [package.as_uri(), shop.as_uri()]


def test_the_timeline_of_a_removed_folder_plays_in_no_other(editor, shop, tmp_path):
    viewpoint = {"folder": tmp_path / "removed", "timeline": timeline("clear"), "step": 1}
    answer = editor.view("context", **viewpoint)
    assert (answer["folder"], "step" in answer) == (shop.as_uri(), False)
    with pytest.raises(RefusedError, match="no longer in the workspace"):
        editor.view("timeline", **viewpoint)


def test_a_pick_changes_a_reopened_scenario_and_its_paths_name_the_same_files(editor, shop, pytester):
    commit(shop, {})
    editor.view("choose", folder=shop, launch={"client": "2.1.240"})
    save(editor, shop, timeline("read:api/orders.ts", {"subagent": "Explore", "events": ["read:web/cart.tsx"]}))
    played = editor.view("openScenario", file=shop / "saved.ctxsim.yaml")
    launch = {"launchFolder": "api", "client": "2.1.358"}
    for kind in launch:
        played = editor.view("choose", folder=shop, launch=launch, kind=kind, timeline=played)
    assert editor.view("context", folder=shop, timeline=played, step=1)["title"].startswith("in api · 2.1.358")
    assert editor.view("timeline", folder=shop, timeline=played)[1]["label"] == "read orders.ts"
    assert "it fails" in save(editor, shop, played)
    saved = yaml.safe_load((shop / "saved.ctxsim.yaml").read_text())
    assert (saved["cwd"], saved["events"][0]["expect"]["exactly"][0]) == ("api", "../CLAUDE.md")
    assert saved["events"][3]["events"][1] == "read:../web/cart.tsx"


def test_each_call_of_a_subagent_has_a_place(editor, shop):
    inner = {"subagent": "Explore", "events": ["read:web/cart.tsx"]}
    calls = [
        {"expect": {"loaded": "CLAUDE.md"}},
        "read:api/users.ts",
        {"read": "api/orders.ts", "usage": 900_000},
        inner,
    ]
    step = editor.view(
        "timeline", folder=shop, timeline=timeline("clear", {"subagent": "general-purpose", "events": calls})
    )[2]
    assert [one.get("calls") for one in step["children"][:5]] == [None, [2, 1], [2, 2], None, [2, 3]]
    assert row(step["children"][4]["children"], "read")["calls"] == [2, 3, 1]
