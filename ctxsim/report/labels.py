"""What to call each thing in context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ctxsim.analysis.names import PathNames
from ctxsim.engine.items import Item

_TITLES = {
    "agent_listing": "agent listing: {name}",
    "agent_prompt": "prompt of agent {name}",
    "injected": "{name} (a model)",
    "mcp_server": "MCP: {name}",
    "output_style": "output style {name}",
    "prompt": "prompt",
    "skill": "skill {name}",
    "skill_listing": "skill listing: {name}",
    "summary": "summary of the conversation",
    "system_prompt": "{name}",
}
_ROLES = {"notice": "changed lines", "reference": "named only", "tool_result": "result", "reminder": "reminder"}
_FOLDED = {"agent_listing": "agents", "mcp_server": "servers", "skill_listing": "skills"}
_COMMAND_ENDS = 24


def label(item: Item, names: PathNames) -> str:
    remarks = [_ROLES.get(item.kind), item.kind == "reminder" and item.name]
    if item.kind == "hook":
        title = _hook(item)
    elif item.kind in _TITLES:
        title = _TITLES[item.kind].format(name=item.name)
    elif item.path is None:
        return _ROLES.get(item.kind, item.kind)
    else:
        title = names(item.path)
    is_raw = item.kind == "attachment" and item.reason == "compact"
    remarks += (item.cut and "cut", is_raw and "raw", not item.certain and "uncertain")
    said = ", ".join(remark for remark in remarks if remark)
    return f"{title} ({said})" if said else title


def folded(items: Iterable[Item]) -> Iterator[tuple[Item, Sequence[Item]]]:
    """Each item to show, and those that it stands for: a run of listed entries or of servers becomes one."""
    for kind, together in groupby(items, lambda item: item.kind):
        run = list(together)
        if kind not in _FOLDED or len(run) == 1:
            yield from ((item, [item]) for item in run)
            continue
        whole = replace(
            run[0],
            path=None,
            text="\n".join(item.text for item in run if item.text) or None,
            tokens=sum(item.tokens for item in run),
            size_known=all(item.size_known for item in run),
            scope=run[0].scope if len({item.scope for item in run}) == 1 else None,
            cut=False,
            name=f"{len(run)} {_FOLDED[kind]}",
        )
        yield whole, run


def _hook(item: Item) -> str:
    title = "hook's objection" if item.reason == "hook_objection" else f"{item.reason} hook"
    command = " ".join((item.name or "").split())
    shown = command if len(command) <= 2 * _COMMAND_ENDS else f"{command[:_COMMAND_ENDS]}…{command[-_COMMAND_ENDS:]}"
    return f"{title}: {shown}" if shown else title
