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
TAKE_CONTEXT = (*_TAKE_PLAIN_TEXT, "PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "SubagentStart")
"""The events whose hooks are a usual way to tell the model something, through `additionalContext`."""
WRONG_SHAPES = (
    Cause.PLAIN_TEXT_IGNORED,
    Cause.BROKEN_JSON,
    Cause.WRONG_VALUE,
    Cause.WRONG_EVENT_NAME,
    Cause.CONTEXT_AT_THE_TOP,
)
"""Why output that may be meant for the model does not reach it."""
_SHOW_RAW_OUTPUT = ("PreCompact", "PostCompact")
_SHOW_OBJECTIONS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Stop")
_CAN_BLOCK = ("PreToolUse", "PostToolBatch", "Stop", "UserPromptSubmit", "UserPromptExpansion")
_BLOCKING_STATUS = 2
_EVENTS = (*TAKE_CONTEXT, "Stop")
"""Those that `hookSpecificOutput` is known to be valid for."""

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
    context: str | None = ""
    """None if it has some that is not known."""
    objection: str | None = ""
    """Its reason against what is happening; None if it has one that is not known."""
    verdict: Verdict | None = None
    silent_because: Because = Because(Cause.NO_OUTPUT)


class HookRun(NamedTuple):
    """What a hook's command gives."""

    command: str
    output: str
    status: int = 0
    errors: str | None = ""
    """Its standard error; None if that is unknown."""

    @property
    def complaint(self) -> str | None:
        """Claude Code quotes the command before its standard error (hook-status-2)."""
        return None if self.errors is None else f"[{self.command}]: {trim(self.errors)}"


def interpret(event: str, run: HookRun, client: Client) -> HookAnswer:
    blocks = run.status == _BLOCKING_STATUS
    if event in _SHOW_RAW_OUTPUT:
        given = json_files.object_or_empty(run.output)
        if event == "PreCompact" and given.get("decision") == "block":  # hook-blocks-automatic-compaction
            return HookAnswer(objection=str(given.get("reason", "")), verdict="deny")
        if "hookSpecificOutput" in given and run.status and not blocks:  # hook-compact-json-and-status
            errors = run.errors if client.quotes_errors_after_bad_json else ""
            run = run._replace(errors=None if errors is None else f"{trim(run.output)}\n{errors}")
        if event == "PreCompact" and blocks:  # hook-blocks-stop-and-compact
            return HookAnswer(objection=run.complaint, verdict="deny")
        return HookAnswer(run.complaint if run.status else trim(run.output))  # hook-status-1
    answer = _from_output(event, trim(run.output), run.status, client)
    if answer.silent_because.cause is Cause.WRONG_EVENT_NAME and _names_an_event(run.output):
        return _despite_wrong_name(event, run, answer) if client.blocks_despite_wrong_event else answer
    if blocks and event in _SHOW_OBJECTIONS:
        answer = answer._replace(objection=answer.objection or run.complaint)
    return answer._replace(verdict="deny") if blocks and event in _CAN_BLOCK else answer


def _names_an_event(output: str) -> bool:
    """Output for another event makes the hook fail, so its status 2 does not count (hook-wrong-event-and-status-2)."""
    return json_files.dig(json_files.object_or_empty(trim(output)), "hookSpecificOutput", "hookEventName") in _EVENTS


def _despite_wrong_name(event: str, run: HookRun, failed: HookAnswer) -> HookAnswer:
    given = json_files.object_or_empty(trim(run.output))
    if given.get("decision") == "block":
        return _from_json(event, {"decision": "block", "reason": given.get("reason", "")})
    return failed._replace(verdict="deny") if event == "PreToolUse" and run.status == _BLOCKING_STATUS else failed


def wrong_shape(event: str, run: HookRun, client: Client) -> Because | None:
    """Return why the model gets nothing of an output, if its shape is the cause."""
    answer = interpret(event, run, client)
    is_silent = answer.context == answer.objection == ""
    return answer.silent_because if is_silent and answer.silent_because.cause in WRONG_SHAPES else None


def _from_output(event: str, text: str, status: int, client: Client) -> HookAnswer:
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
    silent_because = Because(Cause.CONTEXT_AT_THE_TOP if output.get("additionalContext") else Cause.NO_OUTPUT)
    if event != "PreToolUse":
        objection = output.get("reason", "") if blocks and event in _SHOW_OBJECTIONS else ""
        return HookAnswer(context, objection, "deny" if blocks and event in _CAN_BLOCK else None, silent_because)
    verdict = _VERDICTS.get(specific.get("permissionDecision") or output.get("decision", ""))
    reason = specific.get("permissionDecisionReason") or output.get("reason", "")
    return HookAnswer(context, reason if verdict in ("deny", "ask") else "", verdict, silent_because)


def _wrong_key(values: Mapping[str, Json], shape: _Shape) -> str | None:
    for key, allowed in shape.items():
        if key in values and not (
            values[key] in allowed if isinstance(allowed, tuple) else isinstance(values[key], allowed)
        ):
            return key
    return None
