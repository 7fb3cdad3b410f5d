"""Making an event happen in a running client: what the user types, and which tools the scripted model calls."""

from dataclasses import dataclass, field
from typing import Any

from ctxsim.engine import events
from ctxsim.engine.events import Event, ToolCall
from ctxsim.errors import CtxsimError
from ctxsim.live.print_client import ClientError, RunningClient
from ctxsim.live.requests import Request
from ctxsim.live.scripted_api import SUBAGENT_TASK, Call, ScriptedApi

START = events.Prompt("hello")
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


def play(client: RunningClient, api: ScriptedApi, event: Event) -> Request:
    """Play an event with absolute paths as one turn, and return the turn's last request."""
    prompt = GO_ON.text
    match event:
        case events.Compact() | events.Clear():
            client.say(f"/{event.name}")
        case events.Prompt(text):
            prompt = text
        case events.Mention(path):
            prompt = f'look at @"{path}"'
        case _:
            api.main.script = [_call(event)]
            api.subagent.script = list(map(_call, event.events)) if isinstance(event, events.Subagent) else []
    api.subagent.requests.clear()
    seen = len(api.main.requests)
    for text in (prompt, GO_ON.text):  # a slash command may send nothing
        client.say(text)
        if len(api.main.requests) > seen:
            return api.main.requests[-1]
    raise ClientError("Claude Code ended its turn without a request to the scripted API.")


def _call(event: Event) -> Call:
    given: dict[str, Any]
    match event:
        case RawCall():
            return {"name": event.called, "input": event.input}
        case events.Read(path):
            given = {"file_path": path}
        case events.Write(path, text) if text is not None:
            given = {"file_path": path, "content": text}
        case events.Edit(path, old, new) if old is not None:
            given = {"file_path": path, "old_string": old, "new_string": new}
        case events.Grep(path):
            given = {"pattern": ".", "path": path}
        case events.Glob(path):
            given = {"pattern": "**/*", "path": path}
        case events.Bash(command):
            given = {"command": command}
        case events.Skill(skill, arguments):
            given = {"skill": skill} | ({"args": arguments} if arguments else {})
        case events.Subagent(kind):
            given = {"description": "task", "prompt": SUBAGENT_TASK, "subagent_type": kind, "run_in_background": False}
        case _:
            raise CtxsimError(f"{event} cannot be recorded: a write needs `text`, and an edit `old` and `new`.")
    return {"name": event.tool, "input": given}
