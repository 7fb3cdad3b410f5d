"""A running client in print mode."""

import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol

from ctxsim.errors import CtxsimError

PRINT_MODE = ("-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json")
TURN_SECONDS = 90.0
EXIT_SECONDS = 10.0


class ClientError(CtxsimError):
    """Claude Code stopped, or did not answer in time."""


class RunningClient(Protocol):
    def say(self, text: str) -> None:
        """Send one prompt, and wait for the end of its turn."""

    def quit(self) -> None:
        """Let it end as a user would, so that it saves the conversation."""

    def kill(self) -> None:
        """End it now, with all that it started."""


class PrintClient:
    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        *,
        cwd: str | None = None,
        pass_fds: Sequence[int] = (),
        timeout: float = TURN_SECONDS,
    ) -> None:
        self._timeout, self._pending = timeout, b""
        self.last_result: Mapping[str, Any] = {}
        """The message that ended the latest turn."""
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (kill closes it)
        self._process = subprocess.Popen(
            command,
            bufsize=0,
            env=env,
            cwd=cwd,
            pass_fds=pass_fds,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def say(self, text: str) -> None:
        self.last_result = self._exchange({"type": "user", "message": {"role": "user", "content": text}}, "result")

    def ask(self, subtype: str, **fields: str) -> Mapping[str, Any]:
        """Send one of the Agent SDK's control requests, and return the answer."""
        request = {"type": "control_request", "request_id": subtype, "request": {"subtype": subtype, **fields}}
        response = self._exchange(request, "control_response")["response"]
        if "error" in response:
            raise ClientError(f"Claude Code refused {subtype}: {response['error']}")
        return response.get("response") or {}

    def _exchange(self, message: Mapping[str, Any], answer_type: str) -> Mapping[str, Any]:
        with suppress(BrokenPipeError):  # the end of its output tells why
            self._input.write(json.dumps(message).encode() + b"\n")
        deadline = time.monotonic() + self._timeout
        while (left := deadline - time.monotonic()) > 0 and select.select([self._output], [], [], left)[0]:
            chunk = os.read(self._output.fileno(), 1 << 16)
            if not chunk:
                raise ClientError(f"Claude Code stopped before it answered: {self._complaint()}")
            *lines, self._pending = (self._pending + chunk).split(b"\n")
            for answer in map(_parsed, lines):
                if answer.get("type") == answer_type:
                    return answer
        raise ClientError(f"Claude Code gave no answer in {self._timeout:g} seconds, and was stopped.")

    def quit(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=EXIT_SECONDS)

    def kill(self) -> None:
        kill_group(self._process)
        for stream in (self._input, self._output, self._errors):
            stream.close()

    def _complaint(self) -> str:
        self._errors.seek(0)
        return " ".join(self._errors.read().decode(errors="replace").split())[:300] or "it gave no reason."


def kill_group(process: "subprocess.Popen[bytes]") -> None:
    """`process` must have been started in a session of its own."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _parsed(line: bytes) -> Mapping[str, Any]:
    try:
        return dict(json.loads(line)) if line.startswith(b"{") else {}
    except ValueError:
        return {}
