"""`replay --learn` on a real client's conversation, with a real hook script and a real MCP server."""

import json

import pytest

from ctxsim.live import recorder, requests
from ctxsim.live.scripted_api import ScriptedApi
from ctxsim.tokens import counter

pytestmark = pytest.mark.client

SERVER = """
import json, sys
fields = {"id": {"type": "string", "description": "The id of the ticket, as the board shows it."}}
tools = [
    {
        "name": f"ticket_query_{number}",
        "description": f"Look up the tickets of queue {number}, with their owners and their history. " * 6,
        "inputSchema": {"type": "object", "properties": fields},
    }
    for number in range(40)
]
for message in map(json.loads, sys.stdin):
    if "id" in message:
        hello = {
            "protocolVersion": message.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "tickets", "version": "1"},
            "instructions": "Search the tickets before you file a new one. " * 20,
        }
        result = {"initialize": hello, "tools/list": {"tools": tools}}.get(message["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""
HOOK = """
import json, sys
event = json.load(sys.stdin)["hook_event_name"]
if event == "SessionStart" and len(sys.argv) == 1:
    print("".join(f"Ticket {number} waits for a review of the billing worker.\\n" for number in range(150)))
elif len(sys.argv) == 1:
    print(json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": "Money is cents. " * 30}}))
"""
SCRIPT = {"type": "command", "command": "python3 hook.py"}
HOOKS = {
    "SessionStart": [{"hooks": [SCRIPT | {"statusMessage": "Loading"}, SCRIPT | {"command": "python3 hook.py quiet"}]}],
    "UserPromptSubmit": [{"hooks": [SCRIPT]}],
    "PostToolUse": [{"matcher": "Read", "hooks": [SCRIPT]}],
}
FILES = {
    "CLAUDE.md": "Run the tests before you commit.\n",
    "app.py": "x = 1\n",
    "hook.py": HOOK,
    "server.py": SERVER,
    ".mcp.json": json.dumps({"mcpServers": {"tickets": {"command": "python3", "args": ["server.py"]}}}),
    ".claude/settings.json": json.dumps({"enableAllProjectMcpServers": True, "hooks": HOOKS}),
}


def size_of(request):
    system = "".join(block["text"] for block in request["system"])
    tools = json.dumps(request["tools"], ensure_ascii=False, separators=(",", ":"))
    return sum(map(counter("estimate").count, (system, tools, *requests.prompts({"messages": request["messages"]}))))


@pytest.mark.parametrize("tool_search", ["true", "false"])
def test_no_size_stays_unknown_and_the_total_is_that_of_the_first_request(
    version, tool_search, tmp_path, cli, monkeypatch
):
    scripted = ScriptedApi._next_reply

    def with_true_usage(api, request):
        return scripted(api, request)._replace(usage=size_of(request) if request.get("tools") else None)

    monkeypatch.setattr(ScriptedApi, "_next_reply", with_true_usage)
    monkeypatch.setenv("ENABLE_TOOL_SEARCH", tool_search)
    events = [{"read": "app.py"}, {"compact": True}]
    recorder.record(
        {"files": FILES, "env": {"ENABLE_TOOL_SEARCH": tool_search}, "events": events}, version, keep=tmp_path / "run"
    )
    real = size_of(json.loads((tmp_path / "run/requests.json").read_text())["main"][0])
    home = tmp_path / "run/home/dev"
    (transcript,) = home.glob(".claude/projects/*/*.jsonl")
    launch = ("-C", home / "proj", "--home", home, "--client", version, "--mode", "print")

    def steps():
        return cli("run", "read:app.py", "compact", *launch, "--json").json["steps"]

    before = steps()[0]
    assert before["at_least"]
    assert before["budget"]["total"] < 0.95 * real

    assert cli("replay", "--learn", transcript, *launch).status == 0
    shown = cli(*launch).out
    assert "(measured)" in shown
    assert not any(mark in shown for mark in ("?", "unknown", "at least"))
    after = steps()
    assert not any(step["at_least"] for step in after)
    budget = after[0]["budget"]
    assert budget["overhead_measured"]
    assert budget["total"] == pytest.approx(real, rel=0.05)

    # The overhead takes up what is left, so the total is also checked without it.
    stored = home / ".config/ctxsim/measured.json"
    sizes = json.loads(stored.read_text())
    sizes["projects"][str(home / "proj")].pop("extra_overhead")
    stored.write_text(json.dumps(sizes))
    plain = steps()[0]["budget"]
    print(version, tool_search, real, before["budget"]["total"], plain["total"], budget["total"])
    assert plain["total"] == pytest.approx(real, rel=0.05)
