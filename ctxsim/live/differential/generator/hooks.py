"""Hooks. Each prints a file, so that its output follows from the case."""

import json
from collections.abc import Sequence
from typing import Any

from ctxsim.live.differential.generator.builder import CaseBuilder

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUse", "PostToolUseFailure")
EVENTS = (
    *("SessionStart", "SessionStart", "SessionStart", "UserPromptSubmit", "UserPromptExpansion", "SubagentStart"),
    *("PostToolBatch", "PreCompact", "PostCompact", *TOOL_EVENTS),
)
_BLOCKING = ("SessionStart", "SubagentStart", "PreCompact", "PostCompact", *TOOL_EVENTS)
"""The events whose hooks may exit with 2. For the others that ends the turn, so no request shows what happened."""
_TOOL_MATCHERS = ("Read", "Read", "Edit|Write", "Bash", "*", "read", "Re.*", "^(Read|Bash)$", "Task", "Skill", "(")
_MATCHERS: dict[str, Sequence[str]] = {
    "SessionStart": ("startup", "compact", "resume", "clear", "startup|clear|compact", ""),
    "SubagentStart": ("general-purpose", "Explore", "helper|scout"),
    "UserPromptExpansion": ("ship", "tidy|notes"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}


def add(builder: CaseBuilder) -> None:
    if not builder.has("hooks"):
        return
    for _ in builder.times(1, 3):
        held = builder.layer().setdefault("hooks", {})
        for event, groups in table(builder, EVENTS).items():
            held.setdefault(event, []).extend(groups)
    if builder.chance(0.12):
        builder.layer()["disableAllHooks"] = builder.chance(0.7)
    if builder.chance(0.04):
        builder.layer("managed", "project")["allowManagedHooksOnly"] = True


def table(builder: CaseBuilder, events: Sequence[str]) -> dict[str, Any]:
    """Return the value of a `hooks` key."""
    return {event: [_group(builder, event)] for event in builder.some(events, 1, 2)}


def output(builder: CaseBuilder, event: str) -> str:
    text = builder.mark("HOOK")
    if builder.chance(0.08):
        text += "\nfiller for a hook" * builder.pick((100, 700)) + f"\n{builder.mark('END')}"
    kind = builder.weighted({"plain": 3, "context": 7, "other event": 0.4, "for the user": 0.4, "verdict": 0.8})
    specific = {"hookEventName": "Stop" if kind == "other event" else event, "additionalContext": text}
    answer: dict[str, Any] = {"systemMessage": text} if kind == "for the user" else {"hookSpecificOutput": specific}
    if kind == "verdict" and event == "PreToolUse":
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": builder.mark("REASON")}
    elif kind == "verdict" and event == "PostToolUse":
        answer |= {"decision": "block", "reason": builder.mark("REASON")}
    return (text if kind == "plain" else json.dumps(answer)) + "\n"


def _group(builder: CaseBuilder, event: str) -> dict[str, Any]:
    path = f"/srv/hooks/{len(builder.hook_outputs)}"
    builder.hook_outputs[path] = event
    has_output = builder.chance(0.95) and builder.put(path, output(builder, event))
    handler = {"type": "command", "command": f"cat {path}"}
    # What `cat` says of a missing file does not follow from the files.
    if builder.chance(0.12) and has_output and builder.put(f"{path}.err", f"{builder.mark('STDERR')}\n"):
        can_block = event in _BLOCKING and not (event == "PreCompact" and builder.waits_for_refusal)
        handler["command"] += f"; cat {path}.err >&2; exit {builder.pick((1, 2, 2)) if can_block else 1}"
    if event in TOOL_EVENTS and builder.chance(0.12):
        handler["if"] = builder.pick(("Read(*.md)", "Read(**/*.ts)", "Bash(cat *)", "Edit(src/**)"))
    matcher = {"matcher": builder.pick(_MATCHERS.get(event, _TOOL_MATCHERS))} if builder.chance(0.55) else {}
    return matcher | {"hooks": [handler]}
