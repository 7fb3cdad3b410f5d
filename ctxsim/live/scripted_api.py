"""A stand-in for the Messages API. It keeps each request, and answers with the next scripted tool call or a word."""

import json
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, NamedTuple

from ctxsim.live import requests
from ctxsim.live.requests import Request

Call = dict[str, Any]
"""A tool's `name` and `input`."""

SUBAGENT_TASK = "delegated-task-7f3a"
"""The prompt of every subagent, by which its requests can be separated from those of the main conversation."""
FIRST_PROMPT = "hello"
PLACEHOLDER_KEY = "placeholder"
_FEW_TOKENS = 10
_TOO_LONG = {"type": "error", "error": {"type": "invalid_request_error", "message": "prompt is too long"}}


def variables(port: int) -> dict[str, str]:
    """Return what sends a client to the scripted API and nowhere else."""
    return {
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}",
        "ANTHROPIC_API_KEY": PLACEHOLDER_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


class Reply(NamedTuple):
    """What the model answers: tool calls, or without any a word."""

    calls: Sequence[Call] = ()
    usage: int | None = None
    """The input tokens that the API reports. Without it they are few, so that nothing compacts."""
    is_refused: bool = False
    """Whether the API refuses the request that follows, as too long."""


@dataclass
class ScriptedConversation:
    """The main conversation, or its subagents."""

    script: list[Reply] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)


class ScriptedApi:
    def __init__(self) -> None:
        self.main, self.subagent = ScriptedConversation(), ScriptedConversation()
        self.finished = threading.Event()
        """Set when the main conversation gets a reply that calls no tool."""
        self._numbers = count(1)
        self._refuses_next = False
        self._main_prompt, self._subagent_prompts = "", set[str]()

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        """Answer on a socket that listens already, and close it afterwards. It may be of another network namespace."""
        with _ApiServer(self, listener) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()

    def reply(self, request: Request) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield the events of a streamed reply."""
        number, reply = next(self._numbers), self._next_reply(request)
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        usage = {"input_tokens": _FEW_TOKENS if reply.usage is None else reply.usage, "output_tokens": 1}
        yield "message_start", {"message": {**message, "model": request["model"], "usage": usage}}
        for index, (start, delta) in enumerate(_blocks(number, reply)):
            yield "content_block_start", {"index": index, "content_block": start}
            yield "content_block_delta", {"index": index, "delta": delta}
            yield "content_block_stop", {"index": index}
        stop = {"stop_reason": "tool_use" if reply.calls else "end_turn"}
        yield "message_delta", {"delta": stop, "usage": {"output_tokens": 1}}
        yield "message_stop", {}

    def _next_reply(self, request: Request) -> Reply:
        if self._is_aside(request) or _asks_for_summary(request):
            return Reply()
        if self._refuses_next:
            self._refuses_next = False
            raise _TooLong
        delegated = self._is_delegated(request)
        conversation = self.subagent if delegated else self.main
        conversation.requests.append(request)
        reply = conversation.script.pop(0) if conversation.script else Reply()
        self._refuses_next = reply.is_refused
        if not (delegated or reply.calls):
            self.finished.set()
        return reply

    def _is_aside(self, request: Request) -> bool:
        """A side request, as for a title, has no tools. A conversation that has none is known by its first request."""
        if request.get("tools"):
            return False
        if self.main.requests:
            return json.dumps(request.get("system", [])[-1:]) != self._main_prompt
        return FIRST_PROMPT not in requests.prompts(request)

    def _is_delegated(self, request: Request) -> bool:
        """A subagent that compacts loses its task, and is then known by its system prompt."""
        system = json.dumps(request.get("system", [])[-1:])
        if any(text.endswith(SUBAGENT_TASK) for text in requests.prompts(request)):
            self._subagent_prompts.add(system)
            return True
        if not self.main.requests:
            self._main_prompt = system
        return system in self._subagent_prompts and system != self._main_prompt


class _TooLong(Exception):
    """The API refuses a request."""


def _asks_for_summary(request: Request) -> bool:
    """A compaction's request ends by asking for a reply in summary tags. A tool's result may hold those too."""
    last = [message for message in request["messages"] if message["role"] == "user"][-1:]
    texts = requests.prompts({"messages": last})
    return any("<summary>" in text and ("<analysis>" in text or "TEXT ONLY" in text) for text in texts)


def _blocks(number: int, reply: Reply) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for index, call in enumerate(reply.calls):
        start = {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": call["name"], "input": {}}
        yield start, {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    if not reply.calls:  # a compaction accepts this word too
        yield {"type": "text", "text": ""}, {"type": "text_delta", "text": "<summary>done</summary>"}


class _ApiServer(ThreadingHTTPServer):
    def __init__(self, api: ScriptedApi, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.api, self.socket = api, listener


class _Handler(BaseHTTPRequestHandler):
    server: _ApiServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client that is stopped hangs up
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _accept_model(self, model: str) -> None:
        """Answer the short request with which Claude Code tries a model before it switches to it."""
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "msg_0", "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(message).encode())

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not self.path.partition("?")[0].endswith("/messages"):
            return self.send_error(404)
        try:
            request = json.loads(body)
            if request.get("max_tokens") == 1 and not request.get("stream"):
                return self._accept_model(request["model"])
            events = list(self.server.api.reply(request))
        except _TooLong:
            return self._refuse()
        except (ValueError, KeyError):
            return self.send_error(400)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for kind, data in events:
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode())
        return None

    def _refuse(self) -> None:
        self.send_response(400)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(_TOO_LONG).encode())
