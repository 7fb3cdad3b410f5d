"""What settings do that a recorded step cannot show. tests/live/client/test_settings.py holds it against a client."""

import json

import pytest

from ctxsim import Project, Read, Reason
from ctxsim.engine.catalog import mcp

OLD, NEW = "2.1.240", "2.1.358"
SETTINGS = ".claude/settings.json"


def start(settings=None, files=None, **options):
    return Project.from_files({SETTINGS: json.dumps(settings or {})} | (files or {}), **options).start()


def overhead(settings=None, files=None, **options):
    return start(settings, files, **options).steps[0].context.budget.overhead


def servers(settings=None, **entries):
    session = start(settings, {".mcp.json": json.dumps({"mcpServers": entries})}, env={"HOST": "docs.test"})
    return [item.name for item in session.context if item.kind == "mcp_server"]


@pytest.mark.parametrize("client", [OLD, "2.1.300", NEW])
@pytest.mark.parametrize("model", ["default", "claude-haiku-4-5"])
def test_each_tool_that_is_taken_away_lowers_the_overhead(client, model):
    choices = [[], ["--disallowedTools", "Agent"], ["--tools", "Read,Bash"], ["--tools", "Read"], ["--tools", ""]]
    sizes = [overhead(client=client, args=["--model", model, *args]) for args in choices]
    assert sizes == sorted(set(sizes), reverse=True)
    assert sizes[-1] > 0


def test_denying_every_tool_is_like_listing_none():
    denied = start({"permissions": {"deny": ["*"]}}, {"a/CLAUDE.md": "a", "a/x": "x"}).apply(Read("a/x"))
    assert list(denied.context) == []
    assert [decision.reason for decision in denied.steps[-1].decisions] == [Reason.DENIED]
    assert overhead({"permissions": {"deny": ["*"]}}) == overhead(args=["--tools", ""])


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"includeGitInstructions": True, "disableWorkflows": False}, {}),
        ({"includeGitInstructions": False}, {"env": {"CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "0"}}),
        ({"permissions": {"deny": ["Bash(rm *)", "mcp__*"]}}, {}),
        ({}, {"args": ["--tools", "default"]}),
        ({}, {"env": {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "1", "ENABLE_TOOL_SEARCH": "true"}}),
    ],
)
def test_a_setting_that_says_what_is_usual_leaves_the_overhead(settings, options):
    assert overhead(settings, **options) == overhead()


def test_a_style_replaces_the_advice_on_coding_only_in_the_long_prompt():
    def saved(short):
        styles = ({".claude/output-styles/s.md": text} for text in ("---\nkeep-coding-instructions: true\n---\nx", "x"))
        env = {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": short}
        kept, dropped = (overhead({"outputStyle": "s"}, files, env=env) for files in styles)
        return kept - dropped

    assert saved("1") == 0
    assert saved("0") > 500


@pytest.mark.parametrize(
    ("client", "value", "tokens", "deferred"),
    [
        (NEW, "", 9, True),
        (NEW, "false", 9, False),
        (NEW, "auto", 9, False),
        (NEW, "auto", 200_000, True),
        (NEW, "auto:0", 9, True),
        (OLD, "", 9, False),
        (OLD, "true", 9, True),
    ],
)
def test_tools_wait_for_a_search_unless_their_server_always_loads(client, value, tokens, deferred):
    entries = {"usual": {"command": "a"}, "eager": {"command": "b", "alwaysLoad": True}}
    files = {".mcp.json": json.dumps({"mcpServers": entries})}
    session = start({}, files, client=client, env={"ENABLE_TOOL_SEARCH": value}, mcp_tokens={"usual": tokens})
    assert [mcp.is_deferred(item) for item in session.context] == [deferred, False]
    assert any("tools of usual, only their names" in note for note in session.steps[0].notes) == deferred


@pytest.mark.parametrize(
    ("pattern", "address", "matches"),
    [
        ("https://docs.test/*", "https://docs.test/mcp", True),
        ("https://docs.test", "https://Docs.Test./mcp", True),
        ("*://*.docs.test/*", "http://a.docs.test", True),
        ("https://${HOST}/*", "https://${OTHER:-docs.test}/mcp", True),
        ("https://*.docs.test/*", "https://other.test/a.docs.test/", False),
        ("https://docs.test/mcp", "https://docs.test/MCP", False),
    ],
)
def test_the_lists_match_a_remote_server_by_its_address(pattern, address, matches):
    entry, listed = {"type": "http", "url": address}, [{"serverUrl": pattern}]
    assert servers({"allowedMcpServers": [*listed, {"serverName": "s"}]}, s=entry) == (["s"] if matches else [])
    assert servers({"deniedMcpServers": listed}, s=entry) == ([] if matches else ["s"])


def test_a_note_says_that_a_denied_server_keeps_its_instructions():
    files = {".mcp.json": json.dumps({"mcpServers": {"s": {"command": "a"}}})}
    assert start({"permissions": {"deny": ["mcp__s"]}}, files).steps[0].notes == (mcp.INSTRUCTIONS_STAY,)
    assert start({"deniedMcpServers": [{"serverName": "s"}]}, files).steps[0].notes == ()


def test_a_call_of_a_tool_that_is_not_listed_fails_and_says_why():
    [decision] = start({}, {"x": "x"}, args=["--tools", "Bash"]).apply(Read("x")).steps[-1].decisions
    assert (decision.reason, decision.detail) == (Reason.CALL_FAILED, "--tools leaves out the Read tool")


def test_an_empty_list_allows_no_server_and_odd_entries_match_none():
    assert servers({"allowedMcpServers": []}, s={"command": "a"}) == []
    assert servers({"deniedMcpServers": [3, {"serverCommand": 3}, {}]}, s={"command": "a"}, t=None) == ["s", "t"]
