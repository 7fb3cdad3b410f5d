"""What the model gets of a hook's output."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ctxsim.engine.config import json_files
from ctxsim.engine.config.json_files import InvalidJson, Json
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.tables.clients import Client
from ctxsim.text.javascript import first_units, length, trim

CAP = 10_000
_PREVIEW = 2_000
_TAKE_PLAIN_TEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
_SHOW_RAW_OUTPUT = ("PreCompact", "PostCompact")
_SHOW_OBJECTIONS = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
_BLOCKING_STATUS = 2

_Shape = Mapping[str, type | tuple[str, ...]]
_TOP: _Shape = {
    "continue": bool,
    "decision": ("approve", "block"),
    "hookSpecificOutput": dict,
    "reason": str,
    "stopReason": str,
    "suppressOutput": bool,
    "systemMessage": str,
}
_SPECIFIC: _Shape = {"additionalContext": str}
_BEFORE_A_TOOL: _Shape = {
    "permissionDecision": ("allow", "deny", "ask", "defer"),
    "permissionDecisionReason": str,
    "updatedInput": dict,
}

Verdict = Literal["allow", "deny", "ask"]
_VERDICTS: Mapping[str, Verdict] = {"allow": "allow", "approve": "allow", "deny": "deny", "block": "deny", "ask": "ask"}


class HookAnswer(NamedTuple):
    context: str = ""
    objection: str | None = ""
    """Its reason against a tool call; None if it has one that is not known."""
    verdict: Verdict | None = None
    silent_because: Because = Because(Cause.NO_OUTPUT)


def interpret(event: str, output: str, status: int, client: Client) -> HookAnswer:
    text = trim(output)
    if event in _SHOW_RAW_OUTPUT:
        return HookAnswer(text)
    if status == _BLOCKING_STATUS and event in _SHOW_OBJECTIONS:
        return HookAnswer(objection=None, verdict="deny" if event == "PreToolUse" else None)
    if text.startswith("{"):
        try:
            return _from_json(event, json_files.parse_object(text))
        except InvalidJson:
            if client.drops_broken_json_output and text.endswith("}"):
                return HookAnswer(silent_because=Because(Cause.BROKEN_JSON))
    if status:
        return HookAnswer(silent_because=Because(Cause.EXIT_STATUS, status))
    if text and event not in _TAKE_PLAIN_TEXT:
        return HookAnswer(silent_because=Because(Cause.PLAIN_TEXT_IGNORED, event))
    return HookAnswer(text)


def delivered(event: str, text: str, client: Client) -> str:
    """Raw output is spared the usual cap (hook-around-compact-size)."""
    # `hookSpecificOutput` makes a PreCompact hook fail, and the error quotes it whole (hook-pre-compact-json-is-whole).
    if (
        event == "PreCompact"
        and client.pre_compact_cap
        and "hookSpecificOutput" not in json_files.object_or_empty(text)
    ):
        return first_units(text, client.pre_compact_cap)
    return text if event in _SHOW_RAW_OUTPUT else capped(text)


def capped(text: str) -> str:
    """A text over the cap is replaced by its start (hook-size-cap)."""
    if length(text) <= CAP:
        return text
    start = first_units(text, _PREVIEW)
    lines = start.rpartition("\n")[0]
    return lines if length(lines) > _PREVIEW // 2 else start


def _from_json(event: str, output: Mapping[str, Json]) -> HookAnswer:
    specific = output.get("hookSpecificOutput", {"hookEventName": event})
    shape = {**_SPECIFIC, **_BEFORE_A_TOOL} if event == "PreToolUse" else _SPECIFIC
    if key := _wrong_key(output, _TOP) or _wrong_key(specific, shape):
        return HookAnswer(silent_because=Because(Cause.WRONG_VALUE, key))
    if specific.get("hookEventName") != event:
        return HookAnswer(silent_because=Because(Cause.WRONG_EVENT_NAME, event))
    context, blocks = specific.get("additionalContext", ""), output.get("decision") == "block"
    if event != "PreToolUse":
        return HookAnswer(context, output.get("reason", "") if blocks and event in _SHOW_OBJECTIONS else "")
    verdict = _VERDICTS.get(specific.get("permissionDecision") or output.get("decision", ""))
    reason = specific.get("permissionDecisionReason") or output.get("reason", "")
    return HookAnswer(context, reason if verdict in ("deny", "ask") else "", verdict)


def _wrong_key(values: Mapping[str, Json], shape: _Shape) -> str | None:
    for key, allowed in shape.items():
        if key in values and not (
            values[key] in allowed if isinstance(allowed, tuple) else isinstance(values[key], allowed)
        ):
            return key
    return None
