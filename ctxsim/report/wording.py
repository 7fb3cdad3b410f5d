"""Small turns of phrase that the answers and their views share."""

from collections.abc import Sequence

from ctxsim.engine.items import Item

_ROLES = {
    "skill_listing": "listing of the skill",
    "agent_listing": "listing of the agent",
    "agent_prompt": "prompt of the agent",
    "agent_memory": "memory of the agent",
    "output_style": "output style",
    "hook": "hook for",
    "mcp_server": "MCP server",
    "system_prompt": "text of",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def size(items: Sequence[Item]) -> str:
    tokens = sum(item.tokens for item in items)
    if all(item.size_known for item in items):
        return counted(tokens, "token")
    return f"at least {counted(tokens, 'token')}" if tokens else "an unknown number of tokens"


def role(kind: str) -> str:
    """What stands before the name of an item that is no instruction file."""
    return _ROLES.get(kind, kind.replace("_", " "))


def public_name(item: Item) -> str | None:
    """A hook goes by its event: its command may hold a secret, and these words end up in pull requests."""
    return item.reason if item.kind == "hook" else item.name
