"""The explorer and the timeline, driven through their controls."""

import asyncio
import json

import pytest

from benchmarks import trees
from ctxsim import Bash, Compact, CtxsimError, Grep, Parallel, Project, Prompt, Read, Subagent, Write
from ctxsim.api.event_types import events
from tests.widgets.support import ROOT, control, enter, matches, pick, screen, walk


def test_the_explorer_follows_the_file(shop):
    explorer = shop.explorer()
    assert (explorer.file, explorer.session.context) == (None, shop.start().context)
    pick(explorer, "Read", "web/theme.ts")
    assert explorer.file == f"{ROOT}/web/theme.ts"
    assert explorer.session.context == shop.start().apply("read:web/theme.ts").context
    assert screen(explorer).row("web/CLAUDE.md")[1] == "it is on the way to web/theme.ts"
    assert "Every control works" in screen(explorer).text
    control(explorer, "Text of").label = "docs/style.md"
    assert "Money is an integer" in screen(explorer).text
    control(explorer, "Read nothing").click()
    assert (explorer.file, matches(explorer, "Read").value) == (None, None)


def test_the_explorer_follows_the_launch_folder_and_the_client(shop):
    explorer = shop.with_files({"CLAUDE.md": None}).explorer("api/users.ts")
    assert f"{ROOT}/AGENTS.md" in explorer.session.context.paths
    control(explorer, "Claude Code").value = Project.CLIENTS[0]
    assert explorer.client == Project.CLIENTS[0]
    assert f"{ROOT}/AGENTS.md" not in explorer.session.context.paths
    pick(explorer, "Launch in", "web")
    assert explorer.launch_folder == f"{ROOT}/web"
    assert screen(explorer).row("CLAUDE.md")[1] == "it loads at the start"
    assert "outside the launch folder" in screen(explorer).text


def test_python_moves_the_controls_and_a_bad_value_changes_nothing(shop):
    explorer = shop.explorer()
    explorer.file, explorer.client, explorer.launch_folder = "api/users.ts", Project.CLIENTS[0], "api"
    for name, value in (("client", "newest"), ("launch_folder", "nowhere"), ("file", "a\0")):
        with pytest.raises(CtxsimError):
            setattr(explorer, name, value)
    assert (matches(explorer, "Read").label, matches(explorer, "Launch in").label) == ("api/users.ts", "api")
    assert control(explorer, "Claude Code").value == explorer.client == Project.CLIENTS[0]


def test_a_search_takes_words_in_any_case_and_chooses_nothing(shop):
    explorer = shop.explorer("api/users.ts")
    control(explorer, "Read").value = "cart WEB"
    assert [label for label, _ in matches(explorer, "Read").options] == ["web/Cart.tsx"]
    assert explorer.file == f"{ROOT}/api/users.ts"


def test_enter_chooses_the_only_match_or_a_name_in_full(shop):
    explorer, editor, timeline = shop.explorer(), shop.what_if("AGENTS.md"), shop.timeline()
    enter(explorer, "Read", "api/")
    assert explorer.file is None
    enter(explorer, "Read", "cart")
    enter(explorer, "Launch in", "lib")
    assert (explorer.file, explorer.launch_folder) == (f"{ROOT}/web/Cart.tsx", f"{ROOT}/lib")
    enter(editor, "File", "CLAUDE.md")
    assert editor.file == f"{ROOT}/CLAUDE.md"
    enter(timeline, "Path", "theme")
    control(timeline, "Add after this step").click()
    assert timeline.events == (Read(f"{ROOT}/web/theme.ts"),)


@pytest.mark.parametrize("kind", ["write", "read", "grep"])
def test_a_typed_path_is_not_replaced_by_a_match_or_an_earlier_choice(shop, kind):
    timeline = shop.with_files({"api/main.py": ""}).timeline()
    pick(timeline, "Path", "api/main.py")
    control(timeline, "Event").value = kind
    control(timeline, "Path").value = "main.py"
    if kind == "write":
        enter(timeline, "Path", "main.py")
    control(timeline, "Add after this step").click()
    assert list(map(str, timeline.events)) == [f"{kind}:main.py"]


def test_a_click_waits_for_the_keys_that_it_overtook(shop):
    async def type_and_click():
        timeline = shop.timeline()
        control(timeline, "Event").value = "write"
        control(timeline, "Path").value = "m"
        control(timeline, "Add after this step").click()
        control(timeline, "Path").value = "main.py"
        while not timeline.events:
            await asyncio.sleep(0.02)
        return timeline.events

    assert asyncio.run(asyncio.wait_for(type_and_click(), 60)) == (Write("main.py"),)


def test_the_timeline_follows_the_client(shop):
    timeline = shop.with_files({"CLAUDE.md": None}).timeline("read:api/users.ts", "compact")
    timeline.step, timeline.model = 1, "claude-haiku-4-5"
    assert f"{ROOT}/AGENTS.md" in timeline.context.paths
    control(timeline, "Claude Code").value = Project.CLIENTS[0]
    assert f"{ROOT}/AGENTS.md" not in timeline.context.paths
    with pytest.raises(CtxsimError):
        timeline.client = "newest"
    assert (timeline.client, timeline.model, timeline.step) == (Project.CLIENTS[0], "claude-haiku-4-5", 1)
    timeline.client = Project.CLIENTS[-1]
    assert control(timeline, "Claude Code").value == Project.CLIENTS[-1]


def test_the_browser_gets_only_a_few_of_many_files():
    project = Project.from_files(trees.files(trees.Size(2_000, 20, 5)))
    for panel, search in ((project.explorer(), "Read"), (project.timeline(), "Path"), (project.what_if(), "File")):
        assert len(json.dumps([widget.get_state() for widget in walk(panel.widget)], default=str)) < 50_000
        assert "50 of 2,000" in screen(panel).text
        control(panel, search).value = "file1973."
        assert len(matches(panel, search).options) == 1


def test_a_sequence_is_built_from_the_controls(shop):
    timeline = shop.timeline()
    add = control(timeline, "Add after this step")
    pick(timeline, "Path", "api/users.ts")
    add.click()
    control(timeline, "Event").value = "compact"
    add.click()
    control(timeline, "Step").value = 1
    control(timeline, "Event").value = "bash"
    control(timeline, "Command").value = "cat web/theme.ts"
    add.click()
    control(timeline, "Event").value = "write"
    control(timeline, "Path").value = "web/new.ts"
    add.click()
    assert timeline.events == (Read(f"{ROOT}/api/users.ts"), Bash("cat web/theme.ts"), Write("web/new.ts"), Compact())
    assert timeline.session.context == shop.start().apply(*timeline.events).context
    control(timeline, "Remove this step").click()
    assert (timeline.step, [event.name for event in timeline.events]) == (2, ["read", "bash", "compact"])


def test_a_step_shows_tokens_by_kind_and_what_a_compaction_drops(shop):
    reads = ["read:api/orders.ts", "read:api/users.ts", "read:web/Cart.tsx", "read:web/theme.ts"]
    timeline = shop.timeline(*reads, "compact")
    assert screen(timeline).row("dropped", "api/CLAUDE.md")[2].startswith("it is not among the 5 newest")
    assert screen(timeline).row("kept", "web/CLAUDE.md")
    control(timeline, "Step").value = 1
    assert timeline.context == shop.start().apply(reads[0]).context
    lazy = sum(item.tokens for item in timeline.context if item.lazy)
    assert screen(timeline).row("instructions loaded later")[1:] == [f"+{lazy}", str(lazy)]


def test_a_skill_that_a_compaction_keeps_is_shown(shop):
    project = shop.with_files({".claude/skills/ship/SKILL.md": "---\ndescription: Ships\n---\nTag the commit.\n"})
    timeline = project.timeline("skill:ship", "compact")
    (size,) = (str(item.tokens) for item in timeline.context if item.kind == "skill")
    assert screen(timeline).row("kept", "skill ship")[-1] == size
    assert (None, "kept", "skill ship", size) in screen(timeline).marked_rows


def test_a_subagent_is_shown_with_its_own_steps_and_rows(shop):
    timeline = shop.timeline(Subagent("general-purpose", [Read("web/theme.ts")]))
    page = screen(timeline)
    assert "Subagent's step 1: read web/theme.ts" in page.text
    assert {("0", "CLAUDE.md"), ("1", "web/CLAUDE.md")} <= {(step, label) for step, _, label, _ in page.marked_rows}
    visible = [(row[0], row[1], row[3]) for row in page.rows if row[0] == "added"]
    assert visible == [row[1:] for row in page.marked_rows]


def test_every_event_that_has_a_word_can_be_chosen(shop):
    assert control(shop.timeline(), "Event").options == tuple(events.WORDS)


def test_a_mistake_in_the_timeline_is_shown_and_loses_nothing(shop):
    timeline = shop.timeline("compact")
    control(timeline, "Add after this step").click()
    assert "needs a subject" in screen(timeline).text
    for name, value in (("step", 2), ("events", ["raed:x"])):
        with pytest.raises(CtxsimError):
            setattr(timeline, name, value)
    assert (timeline.events, timeline.step) == ((Compact(),), 1)
    timeline.events = []
    assert (timeline.step, control(timeline, "Step").max) == (0, 0)
    assert "needs a subject" not in screen(timeline).text


def test_an_automatic_compaction_is_a_step_and_no_event(shop):
    events = (Read("web/theme.ts", usage=900_000), Prompt("One.", usage=900_000), Prompt("Two."))
    timeline = shop.timeline(*events)
    assert [step.automatic for step in timeline.session.steps] == [False, False, True, False, True, False]
    assert "Step 5: prompt Two." in screen(timeline).text
    timeline.step = 4
    assert "Step 4: auto-compact (by Claude Code itself)" in screen(timeline).text
    assert control(timeline, "Remove this step").disabled
    assert control(timeline, "Add in parallel").disabled
    timeline.step = 5
    control(timeline, "Remove this step").click()
    assert (timeline.events, timeline.step) == (events[:2], 3)
    timeline.step = 2
    control(timeline, "Event").value = "resume"
    control(timeline, "Add after this step").click()
    assert (timeline.step, [event.name for event in timeline.events]) == (3, ["read", "resume", "prompt"])


def test_a_partial_read_and_parallel_calls_are_built_from_the_controls(shop):
    timeline = shop.timeline(Read("api/users.ts", usage=50_000))
    join = control(timeline, "Add in parallel")
    pick(timeline, "Path", "web/theme.ts")
    control(timeline, "Lines").value = "some"
    join.click()
    assert "not as 'some'" in screen(timeline).text
    control(timeline, "Lines").value = "1-3"
    join.click()
    control(timeline, "Event").value = "grep"
    join.click()
    control(timeline, "Event").value = "clear"
    join.click()
    assert "Only single tool calls" in screen(timeline).text
    theme = f"{ROOT}/web/theme.ts"
    assert timeline.events == (
        Parallel([Read("api/users.ts"), Read(theme, offset=1, limit=3), Grep(theme)], usage=50_000),
    )
    assert screen(timeline).row("added", "web/CLAUDE.md")
    control(timeline, "Event").value = "parallel"
    control(timeline, "Calls").value = "read:lib/money.ts,bash:ls"
    control(timeline, "Add after this step").click()
    assert timeline.events[1] == Parallel([Read("lib/money.ts"), Bash("ls")])


@pytest.mark.parametrize("widget", ["explorer", "timeline", "what_if"])
def test_each_widget_follows_the_model(shop, widget):
    panel = getattr(shop, widget)()
    control(panel, "Model").value = "claude-haiku-4-5"
    assert panel.model == "claude-haiku-4-5"
    assert "claude-haiku-4-5" in screen(panel).text
    panel.model = "our-own-model"
    with pytest.raises(CtxsimError):
        panel.model = " "
    assert control(panel, "Model").value == panel.model == "our-own-model"
    control(panel, "Model").index = 0
    assert panel.model == shop.model


def test_a_smaller_model_compacts_the_same_events_and_the_chart_marks_where(shop):
    timeline = shop.timeline(Read("web/theme.ts", usage=180_000), "read:api/users.ts")
    assert not any("compacts" in label for label in screen(timeline).labels)
    timeline.model = "claude-sonnet-4-6"
    assert "Step 3: read api/users.ts" in screen(timeline).text
    assert {"compacts by itself at 167,000", "Claude Code's own prompt and tools"} <= set(screen(timeline).labels)


def test_the_bar_of_the_window_marks_the_point_of_compaction(shop):
    assert "compacts by itself at 367,000" in screen(shop.explorer()).labels
    assert not any("compacts" in label for label in screen(shop.with_options(auto_compact=False).explorer()).labels)


def test_the_edits_of_a_what_if_outlast_a_change_of_model(shop):
    editor = shop.what_if()
    editor.edit("CLAUDE.md", "Shorter.\n")
    patch = editor.patch
    editor.model = "claude-haiku-4-5"
    assert (editor.patch, editor.project.model) == (patch, "claude-haiku-4-5")
