"""What the API billed, beside what the log shows."""

import json

import pytest
from genai_prices import Usage as ListedUsage
from genai_prices import calc_price

from ctxsim import Project
from ctxsim.report.transcript_lists import turn_off
from ctxsim.tokens import counter
from ctxsim.transcripts import store
from ctxsim.transcripts.billing import money
from ctxsim.transcripts.billing.usage import Usage
from tests.support.trees import lay_out
from tests.transcripts.writer import Log

MODEL = "claude-opus-5-6"
count = counter("estimate").count


@pytest.fixture
def log(tmp_path):
    with Log(tmp_path / "session.jsonl") as log:
        yield log


def reply(log, written, read=0, *, output=50, call=None, model=MODEL, **fields):
    usage = {"input_tokens": 0, "cache_creation_input_tokens": written, "cache_read_input_tokens": read}
    block = {"type": "tool_use", "id": "call", "name": call[0], "input": call[1]} if call else {"type": "text"}
    message = {"id": f"reply{log.file.tell()}", "model": model, "content": [block]}
    return log.record("assistant", message=message | {"usage": usage | {"output_tokens": output}}, **fields)


def result(log, text):
    return log.record("user", message={"content": [{"type": "tool_result", "tool_use_id": "call", "content": text}]})


def account(log):
    log.file.flush()
    return Project.from_files({}).replay(log.path).account


def test_growth_is_counted_and_the_rest_stays_unexplained(log):
    log.prompt("first")
    reply(log, 20_000, call=("Read", {"file_path": log.at("a.py")}))
    result(log, "code " * 100)
    log.load("CLAUDE.md", "A rule.\n")
    log.attach("hook_additional_context", hookName="PostToolUse:Read", content=["Mind the tests."])
    reply(log, 5_000, 20_000)
    log.prompt("after the last request")
    found = account(log)
    assert (found.first, found.billed) == (20_000, 25_000)
    assert {cause: tokens for cause, tokens in found.growth.items() if tokens} == {
        "own": 24,
        "instructions": count("A rule.\n"),
        "hooks": count("Mind the tests."),
        "replies": 50,
        "files_read": count("code " * 100) + 12,
    }
    assert found.unexplained == 5_000 - sum(found.growth.values())
    assert (found.largest[0].name, found.records()[1]["billed"]) == (log.at("a.py"), 25_000)


def test_the_records_of_one_reply_are_one_request(log):
    log.prompt()
    for output in (1, 70):
        log.record("assistant", message={"id": "a", "usage": {"input_tokens": 900, "output_tokens": output}})
    log.record("assistant", message={"id": "b", "model": "<synthetic>", "usage": {"input_tokens": 5}})
    reply(log, 1_000, isSidechain=True)
    reply(log, 1_000)
    found = account(log)
    assert [request.billed for request in found.requests] == [900, 1_000]
    assert (found.growth["replies"], found.subagent_requests) == (70, 1)


def test_after_a_compaction_the_first_request_is_the_one_that_follows_it(log):
    log.prompt("dropped " * 100)
    reply(log, 90_000, call=("Bash", {"command": "ls"}))
    kept = result(log, "kept")
    log.record("system", subtype="compact_boundary", compactMetadata={"preservedMessages": {"uuids": [kept]}})
    reply(log, 30_000)
    reply(log, 100, 30_000)
    found = account(log)
    assert (found.first, found.billed, found.unexplained) == (30_000, 30_100, 50)
    after = found.requests[1]
    assert (after.compacted, after.cache_miss) == (True, "compaction")
    assert (after.split["prompts"], after.split["results"]) == (0, count("kept") + 12)


def test_a_rewind_takes_the_abandoned_turn_out(log):
    log.prompt()
    parent = reply(log, 1_000)
    for text in ("abandoned " * 100, "instead"):
        log.record("user", message={"content": text}, parentUuid=parent)
        reply(log, 60, 1_000)
    assert (account(log).growth["prompts"], account(log).growth["replies"]) == (count("instead"), 50)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"model": "claude-sonnet-5"}, "model_changed"),
        ({"timestamp": "2026-01-02T03:10:05.000Z"}, "expired"),
        ({"version": "2.1.359"}, "version_changed"),
        ({"timestamp": "no time"}, "unknown"),
        ({"read": 9_000}, None),
    ],
)
def test_a_cache_miss_has_a_likely_cause(log, fields, cause):
    log.prompt()
    reply(log, 10_000)
    reply(log, 10_500, **fields)
    assert [request.cache_miss for request in account(log).requests] == [None, cause]


@pytest.mark.parametrize("model", [MODEL, "claude-sonnet-4-5-20250929", "claude-haiku-4-5"])
@pytest.mark.parametrize("read", [1_000, 198_990, 198_991])
def test_a_request_costs_what_genai_prices_says(model, read):
    listed = ListedUsage(
        input_tokens=1_010 + read,
        cache_read_tokens=read,
        cache_write_tokens=1_000,
        cache_write_1h_tokens=300,
        output_tokens=77,
    )
    expected = float(calc_price(listed, model, provider_id="anthropic").total_price)
    assert money.bill([(model, Usage(10, read, 1_000, 300, 77))]).dollars == pytest.approx(expected)


def test_subagents_are_priced_from_their_logs(log):
    log.prompt()
    reply(log, 1_000)
    with Log(log.path.with_suffix("") / "subagents/agent-a.jsonl", isSidechain=True) as inner:
        reply(inner, 1_000)
    found = account(log)
    assert found.cost == pytest.approx(2 * found.subagent_cost) != 0


def test_what_is_missing_is_said(log, cli, tmp_path):
    log.prompt()
    log.reply()
    reply(log, 1_000, model="house-model")
    log.file.write('{"type": "assistant", "mess')
    log.file.flush()
    said = " ".join(cli("replay", log.path, "-C", tmp_path, "--project-only").out.split())
    for words in ("billed 1,000 input tokens", "1 reply has no usage", "no list price for house-model", "1 line that"):
        assert words in said


def test_the_desktop_app_is_not_print_mode(tmp_path):
    with Log(tmp_path / "s.jsonl", entrypoint="claude-desktop") as log:
        log.prompt()
    assert store.at(str(log.path)).mode == "terminal"


def test_all_lists_what_was_never_called(cli, tmp_path):
    project, home = lay_out(tmp_path / "p", {"CLAUDE.md": "x"}), tmp_path / "home"
    folder = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(project))
    idle = "- idle: Never used\n- not a skill\n"
    with Log(folder / "one.jsonl", cwd=str(project)) as log:
        log.prompt("<command-message>typed</command-message><command-name>/typed</command-name>")
        log.attach("skill_listing", content=f"- used: A\n{idle}- typed", names=["used", "idle", "typed"])
        log.attach("agent_listing_delta", addedTypes=["Plan", "general-purpose"], addedLines=["- Plan: P", "- g"])
        tools = ["mcp__db_one__get", "mcp__web__get"]
        log.attach("deferred_tools_delta", addedNames=tools, addedLines=tools)
        for call in (("Skill", {"skill": "used"}), ("Agent", {}), ("mcp__web__get", {})):
            reply(log, 10, 10_000, call=call)
            result(log, "")
    unused = cli("replay", "--all", "--json", "-C", project, "--home", home).json["unused"]
    assert sorted((one["kind"], one["name"]) for one in unused) == [
        ("agent", "Plan"),
        ("mcp_server", "db_one"),
        ("skill", "idle"),
    ]
    (skill,) = (one for one in unused if one["kind"] == "skill")
    rates = money.rates(MODEL, 10_010)
    assert skill["tokens"] == count(idle)
    assert skill["cost"] == pytest.approx(count(idle) * (rates.cache_write + 2 * rates.cache_read))
    assert "Never called: 1 of 3 skills" in cli("replay", "--all", "-C", project, "--home", home).out


@pytest.mark.parametrize("kind", ["skill", "agent", "mcp_server"])
def test_the_setting_that_is_named_does_turn_it_off(kind):
    files = {
        ".claude/skills/skill/SKILL.md": "---\ndescription: d\n---\nBody\n",
        ".claude/agents/agent.md": "---\nname: agent\ndescription: d\n---\nBody\n",
        ".mcp.json": json.dumps({"mcpServers": {"mcp_server": {"command": "serve"}}}),
    }
    context = Project.from_files(files | {".claude/settings.local.json": f"{{{turn_off(kind, kind)}}}"}).start().context
    assert {item.name for item in context} == {"skill", "agent", "mcp_server"} - {kind}


@pytest.mark.parametrize(("stop_reason", "is_counted"), [("tool_use", False), (None, True)])
def test_a_reply_that_was_logged_before_its_end_is_counted_from_its_text(log, stop_reason, is_counted):
    call = {"type": "tool_use", "id": "call", "name": "Grep", "input": {"pattern": "total", "path": "api"}}
    usage = {"input_tokens": 20_000, "output_tokens": 25}
    log.record("assistant", message={"model": MODEL, "stop_reason": stop_reason, "content": [call], "usage": usage})
    reply(log, 21_000)
    assert account(log).growth["replies"] == (count(json.dumps(call["input"])) + 25 + 2 * 14 if is_counted else 25)


def test_results_that_claude_code_clears_leave_the_count(log):
    reply(log, 20_000, call=("Bash", {"command": "make"}))
    result(log, "output " * 1_000)
    reply(log, 22_000)
    for _ in range(2):
        log.record("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": ["call", 7]})
    reply(log, 20_100)
    found = account(log)
    assert [request.split["results"] for request in found.requests] == [0, count("output " * 1_000) + 12, 0]
    assert (found.unexplained, found.largest) == (0, ())


def test_the_summary_fits_a_screen_however_much_there_is_to_say(log, cli, tmp_path):
    rules = {f"shop/.claude/rules/{name}.md": "---\npaths: '*.py'\n---\nA rule.\n" for name in "abcdefghij"}
    lay_out(tmp_path, rules)
    for number in range(30):
        log.edit(f"file{number}.py")
        reply(log, 30_000 + number, call=("Read", {"file_path": log.at(f"file{number}.py")}))
        result(log, "code " * 100)
    log.file.flush()
    words = ("replay", log.path, "-C", tmp_path / "shop", "--project-only")
    brief, whole = cli(*words, "--brief").out, cli(*words).out
    assert (len(brief.splitlines()) <= 40, whole.startswith(brief)) == (True, True)
    for words in (".claude/rules/a.md: 30 edits of 30 files", "and 7 more rules", "missed the cache", "file0.py"):
        assert words in brief
    assert ".claude/rules/j.md\n" in whole
    assert whole.endswith("`ctxsim replay --brief` prints nothing else.\n")


@pytest.mark.parametrize(("billed", "is_said"), [(150_000, True), (250_000, False)])
def test_a_large_request_settles_the_doubt_about_the_window(tmp_path, billed, is_said):
    with Log(tmp_path / "old.jsonl", version="2.1.240") as log:
        reply(log, billed, model="claude-sonnet-5")
    assert any("through a gateway" in note for note in Project.from_files({}).replay(log.path).notes) == is_said
