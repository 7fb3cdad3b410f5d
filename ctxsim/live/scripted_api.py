"""A stand-in for the Messages API. It keeps each request, and answers with the next scripted tool call or a word."""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

from ctxsim.live import requests
from ctxsim.live.requests import Request

Call = dict[str, Any]
"""A tool's `name` and `input`."""

SUBAGENT_TASK = "delegated-task-7f3a"
"""The prompt of every subagent, by which its requests can be separated from those of the main conversation."""
PLACEHOLDER_KEY = "placeholder"


def variables(port: int) -> dict[str, str]:
    """Return what sends a client to the scripted API and nowhere else."""
    return {
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}",
        "ANTHROPIC_API_KEY": PLACEHOLDER_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


@dataclass
class ScriptedConversation:
    """The main conversation, or its subagents."""

    script: list[Call] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)


class ScriptedApi:
    def __init__(self) -> None:
        self.main, self.subagent = ScriptedConversation(), ScriptedConversation()
        self.finished = threading.Event()
        """Set when the main conversation gets a reply that calls no tool."""
        self._numbers = count(1)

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
        number, call = next(self._numbers), self._next_call(request)
        if call:
            start = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
        else:
            start = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": "<summary>done</summary>"}  # a compaction accepts it too
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        usage = {"input_tokens": 10, "output_tokens": 1}
        yield "message_start", {"message": {**message, "model": request["model"], "usage": usage}}
        yield "content_block_start", {"index": 0, "content_block": start}
        yield "content_block_delta", {"index": 0, "delta": delta}
        yield "content_block_stop", {"index": 0}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        yield "message_delta", {"delta": stop, "usage": {"output_tokens": 1}}
        yield "message_stop", {}

    def _next_call(self, request: Request) -> Call | None:
        if not request.get("tools"):  # a side request, as for a title
            return None
        delegated = any(text.endswith(SUBAGENT_TASK) for text in requests.prompts(request))
        conversation = self.subagent if delegated else self.main
        conversation.requests.append(request)
        if conversation.script:
            return conversation.script.pop(0)
        if not delegated:
            self.finished.set()
        return None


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
        except (ValueError, KeyError):
            return self.send_error(400)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for kind, data in events:
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode())
        return None
