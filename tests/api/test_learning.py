"""`replay --learn`: what it measures, where it stores that, and what then uses it."""

import json
import os
import tomllib
from pathlib import Path

import pytest
from jsonschema import validate

from ctxsim import CtxsimError, Project
from ctxsim.tokens import counter
from tests.support.trees import lay_out

count = counter("estimate").count
OURS, PRIVATE = "./brief.sh", "./notify --token hunter2"
BRIEF, REMINDER, SUMMARY = "The sprint ends on Friday. " * 20, "Money is cents. " * 9, "We fixed the cart. " * 30
BILLED = 31_000


def hooks(**commands):
    table = {
        event: [{"hooks": [{"type": "command", "command": each} for each in some]}] for event, some in commands.items()
    }
    return json.dumps({"hooks": table})


def servers(name):
    return json.dumps({"mcpServers": {name: {"command": name}}})


def attachment(kind, **fields):
    return {"type": "attachment", "attachment": {"type": kind, **fields}}


def ran(name, command, output):
    return attachment(
        "hook_success", hookName=name, hookEvent=name.partition(":")[0], command=command, content=output, stdout=output
    )


def context(name, text):
    return attachment("hook_additional_context", hookName=name, hookEvent=name.partition(":")[0], content=[text])


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def reply(*blocks, billed=BILLED):
    return {
        "type": "assistant",
        "message": {"model": Project.from_files({}).model, "content": list(blocks), "usage": {"input_tokens": billed}},
    }


def read(number, *after):
    call = {"type": "tool_use", "id": f"call{number}", "name": "Read", "input": {"file_path": "app.py"}}
    return [reply(call), user([{"type": "tool_result", "tool_use_id": call["id"], "content": "x"}]), *after]


def start(*more):
    names = ["mcp__tickets__find", "mcp__diary__today"]
    listing = attachment("deferred_tools_delta", addedNames=names, addedLines=names)
    return [
        ran("SessionStart:startup", OURS, BRIEF),
        ran("SessionStart:startup", PRIVATE, "Hello. " * 5),
        user("hi"),
        listing,
        *more,
    ]


def log(folder, records):
    path = folder.parent / "0123456789.jsonl"
    common = {"cwd": str(folder), "version": Project.CLIENTS[-1], "entrypoint": "cli"}
    path.write_text("".join(json.dumps({"uuid": f"u{n}", **common, **each}) + "\n" for n, each in enumerate(records)))
    return path


@pytest.fixture
def shop(tmp_path, home):
    lay_out(home, {".claude/settings.json": hooks(SessionStart=[PRIVATE]), ".claude.json": servers("diary")})
    settings = hooks(SessionStart=[OURS, "./quiet.sh"], PostToolUse=["./lint.sh"])
    return lay_out(
        tmp_path / "shop", {"app.py": "x\n", ".mcp.json": servers("tickets"), ".claude/settings.json": settings}
    )


@pytest.fixture
def transcript(shop):
    output = json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": REMINDER}})
    linted = ran("PostToolUse:Read", "./lint.sh", output), context("PostToolUse:Read", REMINDER)
    boundary = {"type": "system", "subtype": "compact_boundary", "compactMetadata": {"trigger": "auto"}}
    return log(shop, [*start(), *read(1, *linted), *read(2), boundary, user(SUMMARY, isCompactSummary=True), reply()])


def sizes(context):
    return {item.name or item.kind: item.tokens for item in context if item.measured}


def test_what_was_unknown_is_then_measured_and_marked(cli, shop, transcript):
    assert cli("-C", shop).out.count("ctxsim replay --learn") == 1
    said = cli("replay", "--learn", transcript, "-C", shop).out
    assert "In ctxsim.toml" in said
    assert "In ~/.config/ctxsim/measured.json" in said
    session = Project(shop).start()
    assert not session.context.at_least
    assert sizes(session.context).keys() == {OURS, PRIVATE, "tickets", "diary"}
    assert sizes(session.context)[OURS] == count(BRIEF)
    assert session.context.budget.total == pytest.approx(BILLED, abs=count("hi") + 2)
    later = session.apply("read:app.py")
    assert sizes(later.context)["./lint.sh"] == pytest.approx(count(REMINDER) / 2, abs=0.5)
    assert sizes(later.apply("compact").context)["summary"] == count(SUMMARY)
    shown = cli("-C", shop).out
    assert "2 MCP servers (measured)" in shown
    assert "--learn" not in shown
    step = cli("-C", shop, "--json").json["steps"][0]
    assert step["budget"]["overhead_measured"]
    assert all(item["measured"] for item in step["context"])


def test_only_numbers_are_stored_and_the_users_own_stay_out_of_the_project(shop, transcript, home):
    Project(shop).measure(transcript).apply()
    shared, own = (shop / "ctxsim.toml").read_text(), (home / ".config/ctxsim/measured.json").read_text()
    for word in ("hunter2", "brief", "sprint", "Hello", "cart"):
        assert word not in shared + own
    stored = tomllib.loads(shared)["measured"]
    assert stored.keys() == {"summary", "hooks", "mcp_servers"}
    assert list(stored["mcp_servers"]) == ["tickets"]
    assert count("Hello. " * 5) not in stored["hooks"].values()
    (home / ".config/ctxsim/measured.json").write_text("{")
    clone = Project(shop, project_only=True).start().context
    assert sizes(clone).keys() == {OURS, "tickets"}
    assert not clone.budget.overhead_measured
    with pytest.raises(CtxsimError, match=r"measured\.json: it is not valid JSON"):
        Project(shop).start()


def test_local_settings_are_the_users_own(shop):
    lay_out(shop, {".claude/settings.local.json": hooks(UserPromptSubmit=["./mine.sh"])})
    found = Project(shop).measure(log(shop, [*start(context("UserPromptSubmit", REMINDER)), reply()]))
    (mine,) = (each for each in found if each.command == "./mine.sh")
    assert (mine.tokens, mine.file.rpartition("/")[2]) == (count(REMINDER), "measured.json")


def test_project_only_writes_nothing_of_the_users(shop, transcript, home):
    assert Project(shop, project_only=True).measure(transcript).apply() == (str(shop / "ctxsim.toml"),)
    assert not (home / ".config").exists()


def test_learning_twice_changes_nothing(cli, shop, transcript):
    first, second = (cli("replay", "--learn", transcript, "-C", shop, "--json").json for _ in range(2))
    validate(first, json.loads((Path(__file__).parents[2] / "docs/schemas/replay-learn.json").read_text()))
    assert (len(first["changed"]), second["changed"]) == (2, [])
    assert first["measurements"] == second["measurements"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ctxsim.toml", "# ours\r\nschema = 1\r\n\r\n[budgets]\r\nstart = 9000  # agreed\r\n"),
        ("pyproject.toml", "[tool.ctxsim]\nwindow = 200000  # agreed\n\n# lint\n[tool.ruff]\nline-length = 99\n"),
    ],
)
def test_the_configuration_keeps_what_it_had(shop, transcript, name, text):
    (shop / name).write_bytes(text.encode())
    Project(shop).measure(transcript).apply()
    assert [path.name for path in shop.glob("*.toml")] == [name]
    now = (shop / name).read_bytes().decode()
    assert set(text.splitlines(keepends=True)) <= set(now.splitlines(keepends=True))
    assert sizes(Project(shop, project_only=True).start().context)[OURS] == count(BRIEF)


def test_typed_values_win(shop, transcript):
    Project(shop).measure(transcript).apply()
    project = Project(shop, hook_outputs={"brief": "Short."}, mcp_tokens={"tickets": 7}, summary_tokens=11)
    first, compacted = project.start().context, project.start().apply("read:app.py", "compact").context
    typed = {item.name or item.kind: item.tokens for item in (*first, *compacted) if item.tokens and not item.measured}
    assert typed == {OURS: count("Short."), "tickets": 7, "summary": 11}


def test_the_overhead_holds_only_for_a_launch_like_the_measured_one(shop, transcript):
    Project(shop).measure(transcript).apply()
    for options in ({"mode": "print"}, {"model": "haiku"}, {"client": Project.CLIENTS[0]}):
        assert not Project(shop, **options).start().context.budget.overhead_measured


def test_what_the_log_does_not_settle_stays_unknown(shop):
    lay_out(shop, {".mcp.json": servers("absent"), ".claude/settings.json": hooks(UserPromptSubmit=["./a", "./b"])})
    transcript = log(shop, [*start(context("UserPromptSubmit", REMINDER)), reply(billed=10)])
    unknown = [each.command or each.kind for each in Project(shop).measure(transcript) if each.tokens is None]
    assert sorted(unknown) == ["./a", "./b", "mcp_server", "overhead"]
    sampled = Project(shop, hook_outputs={"./a": ""}).measure(transcript)
    assert {each.command: each.tokens for each in sampled}["./b"] == count(REMINDER)


def test_a_hook_that_is_newer_than_the_log_is_not_taken_for_silent(shop, transcript):
    def quiet():
        return next(each.tokens for each in Project(shop).measure(transcript) if each.command == "./quiet.sh")

    assert quiet() == 0
    os.utime(shop / ".claude/settings.json", (transcript.stat().st_mtime + 5,) * 2)
    assert quiet() is None


def test_a_text_without_a_name_goes_to_its_only_hook_in_a_fresh_checkout_too(shop):
    transcript = log(shop, [*start(context("UserPromptSubmit", REMINDER)), reply()])
    lay_out(shop, {".claude/settings.json": hooks(UserPromptSubmit=["./a"])})
    os.utime(transcript, (0, 0))
    assert {each.command: each.tokens for each in Project(shop).measure(transcript)}["./a"] == count(REMINDER)


def test_a_first_measurement_is_no_growth_and_a_larger_one_is(shop, transcript):
    Project(shop).measure(transcript).apply()
    measured, text = Project(shop, project_only=True), (shop / "ctxsim.toml").read_text()
    unmeasured = measured.with_files({"ctxsim.toml": None})
    assert unmeasured.diff(measured).growth == measured.diff(unmeasured).growth == 0
    larger = measured.with_files({"ctxsim.toml": text.replace(f"= {count(BRIEF)}\n", f"= {count(BRIEF) + 50}\n")})
    assert measured.diff(larger).growth == 50


def test_many_silent_hooks_share_a_row_below_the_largest(cli, shop):
    lay_out(shop, {".claude/settings.json": hooks(SessionStart=[*(f"./quiet{n}" for n in range(5)), OURS])})
    said = cli("replay", "--learn", log(shop, [*start(), reply()]), "-C", shop).out
    assert said.index(OURS) < said.index("5 silent hooks")
    assert "./quiet" not in said


def test_a_project_in_memory_stores_nothing(transcript):
    with pytest.raises(CtxsimError, match="on disk"):
        Project.from_files({}).measure(transcript).apply()


def test_hook_output_and_triggered_skills_count_toward_a_read(shop, transcript):
    before = Project(shop, project_only=True)
    (shop / "ctxsim.toml").write_text("[budgets]\nread = 5\n")
    before.measure(transcript).apply()
    measured = Project(shop, project_only=True)
    hook = sizes(measured.start().apply("read:app.py").context)["./lint.sh"]
    assert measured.map().percentile(100) == hook
    (finding,) = (each for each in measured.check() if each.code == "read-budget")
    assert f"({hook}, measured)" in finding.message
    skill = "---\ndescription: How we write Python here.\npaths: ['*.py']\n---\nBody\n"
    changed = measured.with_files({".claude/skills/python/SKILL.md": skill})
    costs = changed.map()
    (entry,) = (item.tokens for item in costs.reads[0].extras if item.kind == "skill_listing")
    assert (costs.reads[0].files, costs.reads[0].tokens) == ((str(shop / "app.py"),), hook + entry)
    assert measured.diff(changed).growth == entry
    unhooked = measured.with_files({".claude/settings.json": hooks(SessionStart=[OURS, "./quiet.sh"])})
    assert unhooked.diff(measured).growth == hook
