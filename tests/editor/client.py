"""An editor's side of LSP, over the standard streams of a real `ctxsim serve`."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count

PATIENCE = 30
VS_CODE = {
    "workspace": {
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]},
    }
}


REQUEST_FAILED, INVALID_PARAMS = -32803, -32602


class RefusedError(Exception):
    """The server has refused a request on purpose."""


def isolated(machine):
    """The environment and the options that keep this machine's own configuration out."""
    for name in ("home", "managed"):
        (machine / name).mkdir(exist_ok=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "GIT_", "XDG_"))}
    env |= {"HOME": str(machine / "home"), "GIT_CONFIG_NOSYSTEM": "1"}
    return env, ["--home", str(machine / "home"), "--managed-dir", str(machine / "managed")]


class Client:
    def __init__(self, machine, *arguments):
        env, options = isolated(machine)
        self.home, self.log = machine / "home", machine / "server.log"
        with self.log.open("ab") as log:
            command = [sys.executable, "-m", "ctxsim", "serve", *options, *map(str, arguments)]
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=env, cwd=machine
            )
        self.replies = {}
        """For a request of the server's, a function from its parameters to the answer."""
        self.heard = []
        self._incoming, self._numbers, self._versions = queue.Queue(), count(1), count(1)
        threading.Thread(target=self._listen, daemon=True).start()

    def start(self, *folders, capabilities=VS_CODE, options=None):
        named = [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]
        params = {"capabilities": capabilities, "workspaceFolders": named, "initializationOptions": options}
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})
        return self

    def stop(self):
        self.process.stdin.close()
        self.process.wait(PATIENCE)

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def request(self, method, params):
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params})
        answer = self.wait(lambda message: message.get("id") == number and "method" not in message)
        if error := answer.get("error"):
            assert error["code"] in (REQUEST_FAILED, INVALID_PARAMS), f"{error['message']}\n{self.log.read_text()}"
            raise RefusedError(error["message"])
        return answer.get("result")

    def wait(self, is_wanted):
        """Return the first message that is wanted, of those heard already or yet to come."""
        found = next(filter(is_wanted, self.heard), None)
        while found is None:
            message = self._next_message()
            if "id" in message and "method" in message:
                reply = self.replies.get(message["method"], lambda params: None)
                self._send({"id": message["id"], "result": reply(message.get("params"))})
            self.heard.append(message)
            found = message if is_wanted(message) else None
        self.heard.remove(found)
        return found

    def open(self, path, text=None):
        text = path.read_bytes().decode("utf-8-sig", "replace") if text is None else text
        document = {"uri": path.as_uri(), "languageId": "markdown", "version": next(self._versions), "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return document["version"]

    def type(self, path, text):
        document = {"uri": path.as_uri(), "version": next(self._versions)}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        return document["version"]

    def close(self, path):
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def report(self, path, kind):
        change = {"uri": path.as_uri(), "type": ("created", "changed", "deleted").index(kind) + 1}
        self.notify("workspace/didChangeWatchedFiles", {"changes": [change]})

    def diagnostics(self, path, version):
        def is_wanted(message):
            params = message["params"] if message.get("method") == "textDocument/publishDiagnostics" else {}
            return (params.get("uri"), params.get("version")) == (path.as_uri(), version)

        return self.wait(is_wanted)["params"]["diagnostics"]

    def about(self, path, method, **params):
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": path.as_uri()}, **params})

    def view(self, name, **params):
        uris = {key: value.as_uri() for key, value in params.items() if hasattr(value, "as_uri")}
        return self.request(f"ctxsim/{name}", params | uris)

    def _next_message(self):
        """Fail at once if the server logs an exception, since the message that is wanted may then never come."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                message = self._incoming.get(timeout=0.1)
                assert message, f"The server has stopped:\n{self.log.read_text()}"
                return message
            assert "Traceback" not in self.log.read_text(), f"The server has failed:\n{self.log.read_text()}"
        raise AssertionError(f"The server has sent nothing for {PATIENCE} seconds.")

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._incoming.put(json.loads(stream.read(int(header.partition(b":")[2]))))
        self._incoming.put(None)


def at(line, character):
    return {"line": line, "character": character}


def span(found):
    start, end = found["range"]["start"], found["range"]["end"]
    return start["line"], start["character"], end["line"], end["character"]


def row(rows, label):
    return next(found for found in rows if found["label"].startswith(label))


def labels(rows):
    """In the order in which they are drawn, when all are open."""
    return [label for one in rows for label in (one["label"], *labels(one["children"]))]


def sections(answer):
    return {one["label"]: labels(one["children"]) for one in answer["rows"]}
