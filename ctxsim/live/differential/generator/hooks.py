"""Hooks. Each prints a file, so that its output follows from the case."""

import json
from collections.abc import Sequence
from typing import Any

from ctxsim.live.differential.generator.draft import Draft

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUse", "PostToolUseFailure")
EVENTS = (
    *("SessionStart", "SessionStart", "SessionStart", "UserPromptSubmit", "UserPromptExpansion", "SubagentStart"),
    *("PostToolBatch", "PreCompact", "PostCompact", *TOOL_EVENTS),
)
_TOOL_MATCHERS = ("Read", "Read", "Edit|Write", "Bash", "*", "read", "Re.*", "^(Read|Bash)$", "Task", "Skill", "(")
_MATCHERS: dict[str, Sequence[str]] = {
    "SessionStart": ("startup", "compact", "resume", "clear", "startup|clear|compact", ""),
    "SubagentStart": ("general-purpose", "Explore", "helper|scout"),
    "UserPromptExpansion": ("ship", "tidy|notes"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}


def add(draft: Draft) -> None:
    if not draft.has("hooks"):
        return
    for _ in draft.times(1, 3):
        held = draft.layer().setdefault("hooks", {})
        for event, groups in table(draft, EVENTS).items():
            held.setdefault(event, []).extend(groups)
    if draft.chance(0.12):
        draft.layer()["disableAllHooks"] = draft.chance(0.7)
    if draft.chance(0.04):
        draft.layer("managed", "project")["allowManagedHooksOnly"] = True


def table(draft: Draft, events: Sequence[str]) -> dict[str, Any]:
    """The value of a `hooks` key."""
    return {event: [_group(draft, event)] for event in draft.some(events, 1, 2)}


def output(draft: Draft, event: str) -> str:
    text = draft.mark("HOOK")
    if draft.chance(0.08):
        text += "\nfiller for a hook" * draft.pick((100, 700)) + f"\n{draft.mark('END')}"
    kind = draft.weighted({"plain": 3, "context": 7, "other event": 0.4, "for the user": 0.4, "verdict": 0.8})
    specific = {"hookEventName": "Stop" if kind == "other event" else event, "additionalContext": text}
    answer: dict[str, Any] = {"systemMessage": text} if kind == "for the user" else {"hookSpecificOutput": specific}
    if kind == "verdict" and event == "PreToolUse":
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": draft.mark("REASON")}
    elif kind == "verdict" and event == "PostToolUse":
        answer |= {"decision": "block", "reason": draft.mark("REASON")}
    return (text if kind == "plain" else json.dumps(answer)) + "\n"


def _group(draft: Draft, event: str) -> dict[str, Any]:
    path = f"/srv/hooks/{len(draft.hook_outputs)}"
    draft.hook_outputs[path] = event
    if draft.chance(0.95):
        draft.put(path, output(draft, event))
    handler = {"type": "command", "command": f"cat {path}"}
    if event in TOOL_EVENTS and draft.chance(0.12):
        handler["if"] = draft.pick(("Read(*.md)", "Read(**/*.ts)", "Bash(cat *)", "Edit(src/**)"))
    matcher = {"matcher": draft.pick(_MATCHERS.get(event, _TOOL_MATCHERS))} if draft.chance(0.55) else {}
    return matcher | {"hooks": [handler]}
