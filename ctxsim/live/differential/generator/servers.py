"""MCP servers, and the settings that turn them off. A server's name is a mark, so its tool shows in a recording."""

import json

from ctxsim.live.differential.generator.builder import CaseBuilder

_PROGRAM = "/srv/server.sh"
_SCRIPT = r"""while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*)
      result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    *'"tools/list"'*) result='{"tools":[{"name":"ping","description":"Answers.","inputSchema":{"type":"object"}}]}' ;;
    *) result='{}' ;;
  esac
  [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
done
"""


def add(builder: CaseBuilder) -> None:
    if not builder.has("servers"):
        return
    builder.put(_PROGRAM, _SCRIPT)
    builder.env["MCP_CONNECTION_NONBLOCKING"] = "0"  # otherwise a server's tools arrive at no fixed time
    names = [builder.mark("SERVER") for _ in builder.times(2, 3)]
    servers = {name: {"command": "sh", "args": [_PROGRAM, name], "alwaysLoad": builder.chance(0.2)} for name in names}
    text = json.dumps({"mcpServers": servers})
    if builder.chance(0.3):
        builder.args += ["--mcp-config", text]
    else:
        builder.put(f"{builder.cwd}/.mcp.json", text)
    if builder.chance(0.3):
        builder.set_variable("ENABLE_TOOL_SEARCH", builder.pick(("true", "false")))
    for _ in builder.times(0, 2):
        _restrict(builder, builder.pick(names))


def _restrict(builder: CaseBuilder, name: str) -> None:
    entry = builder.pick(({"serverName": name}, {"serverCommand": ["sh", _PROGRAM, name]}))
    match builder.pick(("disabledMcpServers", "deniedMcpServers", "allowedMcpServers", "deny")):
        case "disabledMcpServers":
            builder.project_state.setdefault(builder.project_root, {})["disabledMcpServers"] = [name]
        case "deny":
            builder.deny(builder.pick((f"mcp__{name}", f"mcp__{name}__*", "mcp__*")))
        case key:
            builder.layer().setdefault(key, []).append(entry)
