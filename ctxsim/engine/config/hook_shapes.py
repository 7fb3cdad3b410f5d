"""Whether a `hooks` value has the shape that Claude Code asks for."""

from collections.abc import Mapping
from typing import NamedTuple

from ctxsim.engine.config.json_files import Json

Table = Mapping[str, list[tuple[str, Mapping[str, Json]]]]
"""For each event, its handlers with their matchers."""

EVENTS = frozenset(
    """ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged InstructionsLoaded
    MessageDisplay Notification PermissionDenied PermissionRequest PostCompact PostToolBatch PostToolUse
    PostToolUseFailure PreCompact PreToolUse SessionEnd SessionStart Setup Stop StopFailure SubagentStart SubagentStop
    TaskCompleted TaskCreated TeammateIdle UserPromptExpansion UserPromptSubmit WorktreeCreate WorktreeRemove""".split()  # noqa: SIM905
)
SUBJECT_KEYS = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}
"""For each type of handler, the key that says what it does."""
GUARDS = ("PreToolUse", "PermissionRequest")
"""The events whose hooks decide on tool calls."""
_OPTIONAL = {"if": str, "statusMessage": str, "async": bool, "once": bool, "args": list}


class HookFault(NamedTuple):
    problem: str
    event: str = ""
    in_entry: bool = False
    """It lies in a group or a handler of a known event."""


def sort_out(value: Json) -> tuple[Table, list[HookFault]]:
    """The sound hooks, and what is wrong with the others."""
    if not isinstance(value, dict):
        return {}, [HookFault("`hooks` must be an object")]
    table: dict[str, list[tuple[str, Mapping[str, Json]]]] = {}
    faults = []
    for event, groups in value.items():
        if event not in EVENTS:
            faults.append(HookFault(f"`{event}` is not a hook event", str(event)))
        elif not isinstance(groups, list):
            faults.append(HookFault(f"`{event}` must be a list", event))
        else:
            for group in groups:
                if not _is_group(group):
                    faults.append(
                        HookFault(f"a `{event}` entry needs a `hooks` list and a string `matcher`", event, True)
                    )
                    continue
                for handler in group["hooks"]:
                    if problem := _handler_problem(handler):
                        faults.append(HookFault(f"a `{event}` hook {problem}", event, True))
                    else:
                        table.setdefault(event, []).append((group.get("matcher", ""), handler))
    return table, faults


def _is_group(group: Json) -> bool:
    return (
        isinstance(group, dict) and isinstance(group.get("hooks"), list) and isinstance(group.get("matcher", ""), str)
    )


def _handler_problem(handler: Json) -> str | None:
    kind = handler.get("type") if isinstance(handler, dict) else None
    if not isinstance(kind, str) or kind not in SUBJECT_KEYS:
        return "needs a known `type`"
    if not isinstance(handler.get(SUBJECT_KEYS[kind]), str):
        return f"needs a `{SUBJECT_KEYS[kind]}`"
    timeout = handler.get("timeout", 1)
    if type(timeout) not in (int, float) or timeout <= 0:
        return "needs a `timeout` above 0"
    wrong = (key for key, expected in _OPTIONAL.items() if key in handler and not isinstance(handler[key], expected))
    return next((f"has the wrong type for `{key}`" for key in wrong), None)
