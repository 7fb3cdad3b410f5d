"""The overhead and the tools of MCP servers under settings, against a real client's first request."""

import json

import pytest

from ctxsim.engine.catalog import mcp
from ctxsim.live import overhead_parts, recorder
from ctxsim.tokens import counter
from tests.support import recordings

pytestmark = pytest.mark.client

TRIMMED = {"includeGitInstructions": False, "disableWorkflows": True}
CASES = {
    "bare": {"args": ["--bare"]},
    "one tool": {"args": ["--tools", "Read"]},
    "trimmed": {
        "files": {".claude/settings.json": json.dumps(TRIMMED)},
        "env": {"CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS": "1"},
    },
    "long prompt": {"env": {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "0"}},
}


@pytest.mark.parametrize("name", CASES)
def test_the_overhead_changes_as_the_first_request_does(version, name):
    """The estimate stands in for the `claude` counter, so the shares are compared."""
    pair = (CASES[name], {})
    real = [overhead_parts.first_request(written, version, counter("estimate")).total for written in pair]
    simulated = [recordings.play({"files": {}} | written, client=version).context.budget.overhead for written in pair]
    assert simulated[0] / simulated[1] == pytest.approx(real[0] / real[1], rel=0.1)


@pytest.mark.parametrize("value", ["true", "false", "auto"])
def test_the_tools_that_wait_for_a_search(version, value):
    server = {"command": "sh", "args": ["/srv/server.sh"]}
    written = {
        "files": {
            "/srv/server.sh": recordings.load("settings/mcp-allowed")["files"]["/srv/server.sh"],
            ".mcp.json": json.dumps({"mcpServers": {"eager": server | {"alwaysLoad": True}, "usual": server}}),
        },
        "env": {"ENABLE_TOOL_SEARCH": value, "MCP_CONNECTION_NONBLOCKING": "0"},
    }
    sent = [tool["name"] for tool in recorder.first_request(written, version)["tools"] if not tool.get("defer_loading")]
    loaded = [item.name for item in recordings.play(written, client=version).context if not mcp.is_deferred(item)]
    assert [name.split("__")[1] for name in sent if name.startswith("mcp__")] == loaded
