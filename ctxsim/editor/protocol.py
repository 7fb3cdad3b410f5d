"""The rules of LSP 3.17 that pygls leaves to a server, and the reading of a burst of changes as one."""

import asyncio
import json
import logging
import os
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter, run_async
from pygls.protocol import LanguageServerProtocol

AT_ONCE = 0.002
"""Seconds. Enough for the next change of a burst to arrive."""
_Codes = types.ErrorCodes
_logger = logging.getLogger(__name__)


class _Input(asyncio.StreamReader):
    """A stream that knows whether more is waiting. A thread fills it, since Windows cannot wait on a pipe."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(limit=2**31)
        self._arrived = self._taken = 0
        threading.Thread(target=self._fill, args=(descriptor, asyncio.get_running_loop()), daemon=True).start()

    @property
    def has_more(self) -> bool:
        return self._arrived > self._taken

    async def readline(self) -> bytes:
        return self._counted(await super().readline())

    async def readexactly(self, n: int) -> bytes:
        return self._counted(await super().readexactly(n))

    def _counted(self, data: bytes) -> bytes:
        self._taken += len(data)
        return data

    def _fill(self, descriptor: int, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # The loop has been closed.
            with suppress(OSError):
                while data := os.read(descriptor, 2**16):
                    self._arrived += len(data)
                    loop.call_soon_threadsafe(self.feed_data, data)
            loop.call_soon_threadsafe(self.feed_eof)


class StrictProtocol(LanguageServerProtocol):
    _input: _Input | None = None

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._held: dict[str, dict[str, Any]] = {}
        """The latest change of each document, until the editor pauses or sends something else."""
        self._timer: asyncio.TimerHandle | None = None

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    async def serve(self, descriptor: int, output: BinaryIO) -> None:
        self._input = _Input(descriptor)
        self.set_writer(StdoutWriter(output))
        with suppress(asyncio.IncompleteReadError):
            await run_async(threading.Event(), self._input, self, _logger, self._unreadable)

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """pygls would do this while it parses, when a bad message can no longer be answered."""
        return data

    def handle_message(self, message: Any) -> None:
        if not _is_message(message):
            number = message.get("id") if isinstance(message, dict) else None
            self._refuse(number if _is_id(number) else None, _Codes.InvalidRequest, "This is not a JSON-RPC message.")
        elif message.get("method") == types.TEXT_DOCUMENT_DID_CHANGE and "id" not in message and _uri(message):
            self._held[_uri(message)] = message  # Each has the whole text.
            self._release_soon()
        else:
            self._release()
            self._dispatch(message)

    def _release_soon(self) -> None:
        def release() -> None:
            if self._input and self._input.has_more:
                self._release_soon()
            else:
                self._release()

        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(AT_ONCE, release)

    def _release(self) -> None:
        held, self._held = self._held, {}
        for message in held.values():
            self._dispatch(message)

    def _dispatch(self, message: dict[str, Any]) -> None:
        method = message.get("method")
        if method and (refusal := self._refusal(method)):
            if "id" in message:
                self._refuse(message["id"], *refusal)
            return
        try:
            if "textDocument" in _params(message) and not _uri(message):
                raise JsonRpcException
            typed = super().structure_message({"params": None, **message} if method else message)
        except JsonRpcException:
            complaint = f"The parameters of {method} do not have the form that LSP 3.17 gives them."
            if method and "id" in message:
                self._refuse(message["id"], _Codes.InvalidParams, complaint)
            elif method:
                self.notify(types.WINDOW_LOG_MESSAGE, types.LogMessageParams(types.MessageType.Error, complaint))
            return
        super().handle_message(typed)
        # pygls keeps a future for each notification that it has handled.
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]

    def _refusal(self, method: str) -> tuple[int, str] | None:
        is_initialized = hasattr(self, "server_capabilities")
        if method == types.EXIT:
            return None
        if self._shutdown:
            return _Codes.InvalidRequest, "The server has been shut down."
        if method == types.INITIALIZE:
            return (_Codes.InvalidRequest, "The server is initialized already.") if is_initialized else None
        if not is_initialized:
            return _Codes.ServerNotInitialized, "The first request must be initialize."
        is_known = method in (types.CANCEL_REQUEST, *self.fm.features, *self.fm.builtin_features)
        return None if is_known else (_Codes.MethodNotFound, f"The server has no method {method}.")

    def _unreadable(self, error: Exception, source: object) -> None:
        if isinstance(error, UNREADABLE):
            self._refuse(None, _Codes.ParseError, "The message is not JSON.")

    def _refuse(self, number: int | str | None, code: int, reason: str) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": number, "error": {"code": code, "message": reason}})


UNREADABLE = (json.JSONDecodeError, UnicodeDecodeError)


def _is_id(given: object) -> bool:
    return type(given) in (int, str)


def _is_message(given: Any) -> bool:
    if not isinstance(given, dict) or given.get("jsonrpc") != StrictProtocol.VERSION:
        return False
    if "method" not in given:
        return "id" in given and ("result" in given or "error" in given)
    return isinstance(given["method"], str) and _is_id(given.get("id", 0))


def _params(message: dict[str, Any]) -> dict[str, Any]:
    params = message.get("params")
    return params if isinstance(params, dict) else {}


def _uri(message: dict[str, Any]) -> str:
    """Return the URI of the document that a message is about. It is empty if there is none."""
    document = _params(message).get("textDocument")
    uri = document.get("uri") if isinstance(document, dict) else None
    return uri if isinstance(uri, str) else ""
