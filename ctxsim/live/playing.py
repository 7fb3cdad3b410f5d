"""Making an event happen in a running client: what the user types, and which tools the scripted model calls."""

from dataclasses import dataclass, field
from typing import Any

from ctxsim.engine import events
from ctxsim.engine.event_base import Event, ToolCall
from ctxsim.errors import CtxsimError
from ctxsim.live.print_client import ClientError, RunningClient
from ctxsim.live.requests import Request
from ctxsim.live.scripted_api import FIRST_PROMPT, SUBAGENT_TASK, Call, Reply, ScriptedApi

START = events.Prompt(FIRST_PROMPT)
GO_ON = events.Prompt("go on")


@dataclass(frozen=True)
class RawCall(ToolCall):
    """Any tool call, for exploring. The simulation does not know it."""

    name = "tool"
    called: str
    input: dict[str, Any] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        return self.called


def play(client: RunningClient, api: ScriptedApi, event: Event, *, then_refuse: bool = False) -> Request:
    """Play an event with absolute paths as one turn, and return the turn's last request.

    With `then_refuse`, the API refuses the request that follows the model's tool call, as too long.
    """
    prompt = GO_ON.text
    match event:
        case events.Compact() | events.Clear():
            client.say(f"/{event.name}")
        case events.Prompt(text):
            prompt, api.main.script = text, [Reply(usage=event.usage)]
        case events.Mention(path):
            prompt, api.main.script = f'look at @"{path}"', [Reply(usage=event.usage)]
        case _:
            api.main.script = [_reply(event)._replace(is_refused=then_refuse)]
            api.subagent.script = list(map(_reply, event.events)) if isinstance(event, events.Subagent) else []
    api.subagent.requests.clear()
    seen = len(api.main.requests)
    for text in (prompt, GO_ON.text):  # a slash command may send nothing
        client.say(text)
        if len(api.main.requests) > seen:
            return api.main.requests[-1]
    raise ClientError("Claude Code ended its turn without a request to the scripted API.")


def _reply(event: Event) -> Reply:
    calls = event.calls if isinstance(event, events.Parallel) else [event]
    return Reply(list(map(_call, calls)), event.usage if isinstance(event, ToolCall) else None)


def _call(event: Event) -> Call:
    given: dict[str, Any]
    match event:
        case RawCall():
            return {"name": event.called, "input": event.input}
        case events.Read(path):
            part = {"offset": event.offset, "limit": event.limit}
            given = {"file_path": path} | {key: value for key, value in part.items() if value is not None}
        case events.Write(path, text) if text is not None:
            given = {"file_path": path, "content": text}
        case events.Edit(path, old, new) if old is not None:
            given = {"file_path": path, "old_string": old, "new_string": new}
        case events.Grep(path):
            given = {"pattern": ".", "path": path}
        case events.Glob(path):
            given = {"pattern": "**/*", "path": path}
        case events.Bash(command) | events.PowerShell(command):
            given = {"command": command}
        case events.Skill(skill, arguments):
            given = {"skill": skill} | ({"args": arguments} if arguments else {})
        case events.Subagent(kind):
            given = {"description": "task", "prompt": SUBAGENT_TASK, "subagent_type": kind, "run_in_background": False}
        case _:
            raise CtxsimError(f"{event} cannot be recorded: a write needs `text`, and an edit `old` and `new`.")
    return {"name": event.tool, "input": given}
