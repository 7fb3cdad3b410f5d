"""LSP 3.17, and what the server does with many edits."""

import asyncio
import gc
import json
import re
import sys
from io import BytesIO

import pytest

from ctxsim.api.expecting import ISOLATED
from ctxsim.editor import folders, lifecycle
from tests.editor.client import PATIENCE, at
from tests.editor.conftest import SHOP
from tests.editor.test_diagnostics import SCOPED
from tests.support.trees import lay_out

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, NOT_INITIALIZED = -32700, -32600, -32601, -32602, -32002
DOCUMENT = {"uri": "file:///a.md"}


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def send(editor, *messages):
    editor.process.stdin.write(b"".join(map(framed, messages)))
    editor.process.stdin.flush()


def error_of(editor, method, params):
    send(editor, {"id": "asked", "method": method, "params": params})
    return editor.wait(lambda message: message.get("id") == "asked")["error"]["code"]


def change(path, version, text):
    params = {"textDocument": {"uri": path.as_uri(), "version": version}, "contentChanges": [{"text": text}]}
    return {"method": "textDocument/didChange", "params": params}


def test_from_before_initialize_to_after_shutdown_with_an_editor_that_can_do_little(own_server, tmp_path):
    rules = lay_out(tmp_path, SHOP | {".claude/rules/a.mdc": SCOPED}) / ".claude/rules"
    editor, hover = own_server(), {"textDocument": DOCUMENT, "position": at(0, 0)}
    editor.open(rules / "api.md")
    assert error_of(editor, "textDocument/hover", hover) == error_of(editor, "shutdown", None) == NOT_INITIALIZED
    assert error_of(editor, "initialize", {}) == INVALID_PARAMS
    editor.start(tmp_path, capabilities={"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}})
    assert error_of(editor, "initialize", {"capabilities": {}}) == INVALID_REQUEST

    editor.open(rules / "a.mdc")
    first_line = {"start": at(0, 0), "end": at(0, 0)}
    assert editor.about(rules / "a.mdc", "codeAction", range=first_line, context={"diagnostics": []}) == []
    editor.request("workspace/executeCommand", editor.about(rules / "api.md", "codeLens")[1]["command"])
    told = editor.wait(lambda message: message.get("method", "").startswith("window/"))
    assert (told["method"], "api/users.ts" in told["params"]["message"]) == ("window/showMessage", True)

    editor.request("shutdown", None)
    assert error_of(editor, "textDocument/hover", hover) == INVALID_REQUEST
    editor.notify("exit", None)
    assert (editor.process.wait(PATIENCE), editor.log.read_text()) == (0, "")


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/hover", None, INVALID_PARAMS),
        ("textDocument/hover", {"textDocument": DOCUMENT}, INVALID_PARAMS),
        ("textDocument/hover", {"textDocument": DOCUMENT, "position": at(-1, "x")}, INVALID_PARAMS),
        ("textDocument/codeLens", {"textDocument": {"uri": 5}}, INVALID_PARAMS),
        ("textDocument/codeAction", [], INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "ctxsim.listMatches"}, INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "other"}, INVALID_PARAMS),
        ("ctxsim/why", {}, INVALID_PARAMS),
        ("ctxsim/context", {"step": "one"}, INVALID_PARAMS),
        ("ctxsim/choices", {"kind": "colour"}, INVALID_PARAMS),
        ("ctxsim/timeline", {"timeline": {"settings": {}, "expect": [], "moves": [1]}}, INVALID_PARAMS),
        ("textDocument/rename", {}, NO_METHOD),
        ("$/unknown", None, NO_METHOD),
    ],
)
def test_a_bad_request_gets_its_error_code(editor, method, params, code):
    assert error_of(editor, method, params) == code


@pytest.mark.parametrize(
    ("body", "code"),
    [(b"{", PARSE_ERROR), (b'"\xff"', PARSE_ERROR), (b"[]", INVALID_REQUEST), ({"method": 1}, INVALID_REQUEST)],
)
def test_a_broken_message_is_answered_without_an_id(editor, body, code):
    send(editor, body)
    answer = editor.wait(lambda message: "error" in message)
    assert (answer["id"], answer["error"]["code"]) == (None, code)


def test_a_bad_notification_is_only_logged(editor):
    editor.notify("textDocument/didOpen", {"textDocument": DOCUMENT})
    logged = editor.wait(lambda message: message.get("method") == "window/logMessage")
    assert "textDocument/didOpen" in logged["params"]["message"]


@pytest.mark.parametrize(("only", "count"), [(["quickfix"], 1), ([""], 1), (["source", "quick", "quickfix.x"], 0)])
def test_only_the_kinds_of_code_action_that_are_asked_for_are_given(editor, shop, only, count):
    rule = shop / ".claude/rules/api.md"
    editor.open(rule, SCOPED)
    line = {"start": at(1, 0), "end": at(1, 0)}
    assert len(editor.about(rule, "codeAction", range=line, context={"diagnostics": [], "only": only})) == count


def test_only_the_last_text_of_a_burst_is_checked(editor, shop):
    rule = shop / ".claude/rules/api.md"
    editor.diagnostics(rule, editor.open(rule))
    editor.heard.clear()
    # So few that they fit into the pipe, and are all there at once.
    send(editor, *(change(rule, 10_000 + number, f"{SCOPED}{number}") for number in range(1, 101)))
    assert editor.diagnostics(rule, 10_100)
    assert [one for one in editor.heard if one["params"].get("version", 0) > 10_000] == []
    assert [one["method"] for one in editor.heard].count("ctxsim/changed") == 1


def test_nothing_is_kept_of_a_text_that_has_been_typed_over(tmp_path, monkeypatch):
    rule = lay_out(tmp_path, SHOP) / ".claude/rules/api.md"
    monkeypatch.setattr(lifecycle, "EDITS_REMEMBERED", 2)
    server, output = lifecycle.assembled(folders.Folders(ISOLATED, None, str(tmp_path))), BytesIO()
    server.protocol.set_writer(output)
    document = {"uri": rule.as_uri()}

    def tell(**message):
        server.protocol.handle_message({"jsonrpc": "2.0", **message})

    async def blocks_after(edits):
        for number in edits:
            tell(**change(rule, number, f"---\npaths: api/*{number}[a-z].ts\n---\n{'Be brief. ' * 20}@./{number}.md"))
            tell(id=number, method="textDocument/codeLens", params={"textDocument": document})
            tell(id=number, method="ctxsim/context", params={"file": (tmp_path / "api/orders.ts").as_uri()})
            await asyncio.sleep(0.001)
        re.purge()
        sys._clear_type_cache()
        gc.collect()
        return sys.getallocatedblocks()

    async def growth():
        tell(id=0, method="initialize", params={"capabilities": {}})
        opened = document | {"languageId": "markdown", "version": 0, "text": ""}
        tell(method="textDocument/didOpen", params={"textDocument": opened})
        before = await blocks_after(range(100, 130))
        return await blocks_after(range(130, 187)) - before

    # Both counts are at the same point between two rounds of forgetting. A leak takes a block for each edit.
    assert asyncio.run(growth()) < 57
    assert b"@./186.md" in output.getvalue()
    assert b'"error"' not in output.getvalue()
