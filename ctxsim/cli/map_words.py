"""What the terminal view and the page of `map` both say."""

from collections.abc import Iterator, Sequence

from ctxsim.analysis.map.cost_map import CostMap
from ctxsim.engine.items import Item
from ctxsim.report.wording import counted

_NOUNS = {
    "instructions": "instruction file",
    "skill_listing": "listed skill",
    "agent_listing": "listed agent",
    "hook": "hook output",
    "mcp_server": "MCP server",
}


def figure(items: Sequence[Item]) -> str:
    """Their tokens, with a mark if some are of unknown size."""
    tokens = sum(item.tokens for item in items)
    return f"{tokens:,}" if all(item.size_known for item in items) else f"{tokens:,}+?" if tokens else "?"


def startup_parts(found: CostMap) -> Iterator[tuple[str, Sequence[Item]]]:
    for kind, items in found.startup_by_kind.items():
        yield counted(len(items), _NOUNS.get(kind, kind.replace("_", " "))), items


def left_out(found: CostMap) -> str:
    """Empty unless a read adds more than its figure says."""
    parts = ["hook output"] * found._survey.has_read_hooks
    parts += ["the entries of the skills that it wakes"] * any(skill.entry for skill in found.skills)
    return f"A read's tokens are those of instruction files, without {' or '.join(parts)}." if parts else ""
