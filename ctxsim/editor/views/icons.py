"""The names of VS Code's icons. A kind or an event that is not listed here gets a default."""

from ctxsim.report.rows import Row

_KINDS = {
    "system_prompt": "settings",
    "output_style": "symbol-color",
    "agent_prompt": "hubot",
    "agent_memory": "database",
    "agent_listing": "hubot",
    "skill_listing": "tools",
    "skill": "tools",
    "hook": "zap",
    "mcp_server": "plug",
    "injected": "beaker",
    "attachment": "file-text",
    "read": "go-to-file",
    "prompt": "comment",
    "write": "edit",
    "tool_result": "output",
    "notice": "diff",
    "reference": "link",
    "summary": "fold",
}
_EVENTS = {
    "read": "go-to-file",
    "write": "new-file",
    "edit": "edit",
    "mention": "mention",
    "grep": "search",
    "glob": "list-tree",
    "touch": "clock",
    "bash": "terminal",
    "powershell": "terminal-powershell",
    "prompt": "comment",
    "skill": "tools",
    "subagent": "hubot",
    "teammate": "organization",
    "parallel": "list-flat",
    "compact": "fold",
    "auto-compact": "fold",
    "clear": "clear-all",
    "resume": "debug-continue",
}


def of_event(name: str) -> str:
    return _EVENTS.get(name, "circle")


def of_row(row: Row) -> str:
    if row.kind != "instructions":
        return _KINDS.get(row.kind, "note")
    if row.depth:
        return "mention"
    if row.scope == "auto_memory":
        return "database"
    return "law" if "/rules/" in (row.path or "") else "book"
