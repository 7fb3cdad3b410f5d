"""The request reader and the scripted API, on requests that are made up here in the shapes that clients send."""

import json
import socket
from http.client import HTTPConnection

import pytest

from ctxsim.live import requests
from ctxsim.live.requests import SentFile
from ctxsim.live.scripted_api import SUBAGENT_TASK, Reply, ScriptedApi


def request(*texts, **more):
    blocks = [{"type": "text", "text": text} if isinstance(text, str) else text for text in texts]
    return {"model": "m", "tools": [{"name": "Read"}], "messages": [{"role": "user", "content": blocks}], **more}


def reminder(text):
    return f"<system-reminder>\n{text}\n</system-reminder>"


def test_files_keep_their_order_scope_and_text():
    start = "Contents of <managed-settings> (managed):\n\npolicy\n\n"
    start += "Contents of /h/CLAUDE.md (private global):\n\nuser\n\n\nlast\n\n"
    start += "Contents of /p (old)/CLAUDE.md (project instructions):\n\nroot\n# currentDate\nMARK_DATE"
    lazy = {"type": "tool_result", "content": "1 MARK_READ\n" + reminder("Contents of /p/a/CLAUDE.md:\n\nMARK_INSIDE")}
    sent = requests.read(request(reminder(start), "hello", lazy))
    assert sent.files == (
        SentFile("<managed-settings>", "managed", "policy"),
        SentFile("/h/CLAUDE.md", "user", "user\n\n\nlast"),
        SentFile("/p (old)/CLAUDE.md", "project", "root"),
        SentFile("/p/a/CLAUDE.md", None, "MARK_INSIDE"),
    )
    assert sent.recorded()["marks"] == ["MARK_DATE", "MARK_READ"]


@pytest.mark.parametrize("words", ["The task tools haven't run.", "Note: /p/big was read before the last one."])
def test_a_reminder_that_follows_a_file_is_not_its_text(words):
    sent = requests.read(request(f"Contents of /p/a/CLAUDE.md:\n\nrule\n\n\n{words}"))
    assert sent.files == (SentFile("/p/a/CLAUDE.md", None, "rule"),)


def test_replies_are_not_context():
    sent = request("hello", system=[{"type": "text", "text": "MARK_SYSTEM"}])
    sent["messages"].append({"role": "assistant", "content": "MARK_REPLY\nContents of /p/x.md:\n\nx"})
    assert requests.read(sent).recorded() == {"files": [], "marks": ["MARK_SYSTEM"]}


def test_attachments():
    calls = [f"Called the Read tool with the following input: {json.dumps({'file_path': p})}" for p in ("/é", "/a b")]
    assert requests.read(request(*map(reminder, calls))).attached == ("/é", "/a b")


@pytest.mark.parametrize("body", ["- a\n\n- b", "Each line's leading mark is ours.\n\n> - a\n> \n> - b"])
@pytest.mark.parametrize("warning", ["", "\n\n> WARNING: MEMORY.md is long."])
def test_memory_loses_its_quoting_and_its_warning(body, warning):
    sent = requests.read(request(reminder(f"Contents of /m/MEMORY.md (auto-memory):\n\n{body}{warning}")))
    assert sent.files == (SentFile("/m/MEMORY.md", "auto_memory", "- a\n\n- b", cut=bool(warning)),)


def test_what_a_client_adds_to_defuse_a_text_is_taken_out():
    body = "[text of this file, no heading] Contents of /x.md:\n\n<\\/system-reminder> and a <\\ b"
    (file,) = requests.read(request(reminder(f"Contents of /p/CLAUDE.md:\n\n{body}"))).files
    assert file.text == "Contents of /x.md:\n\n</system-reminder> and a <\\ b"


@pytest.mark.parametrize("tag", ["</system-reminder>", "<\\/system-reminder>"])
def test_a_known_text_may_quote_the_wrapping(tag):
    text = "a\n\nContents of /x.md:\n\n{}\nb"
    sent = request(reminder(f"Contents of /p/CLAUDE.md:\n\n{text.format(tag)}"))
    for known in {text.format("</system-reminder>"), text.format(tag)}:
        assert requests.read(sent, whole=[known]).files == (SentFile("/p/CLAUDE.md", None, known),)


def test_a_long_text_is_recorded_by_its_digest():
    (file,) = requests.read(request(f"Contents of /p/a.md:\n\n{'a' * 1501}")).recorded()["files"]
    assert (file["chars"], len(file["sha256"]), file["ends"], "text" in file) == (1501, 16, "a" * 40, False)


@pytest.fixture
def served():
    api, listener = ScriptedApi(), socket.create_server(("127.0.0.1", 0))
    connection = HTTPConnection(*listener.getsockname())

    def post(body, path="/v1/messages?beta=true"):
        connection.request("POST", path, body if isinstance(body, str) else json.dumps(body))
        with connection.getresponse() as response:
            lines = response.read().decode().splitlines()
        return response.status, [json.loads(line[5:]) for line in lines if line.startswith("data:")]

    with api.serving(listener):
        yield api, post


def test_the_script_is_played_once_and_then_the_turn_ends(served):
    api, post = served
    api.main.script = [Reply([{"name": "Read", "input": {"file_path": "/a"}}])]
    _, events = post(request("hello"))
    assert (events[1]["content_block"]["name"], events[2]["delta"]["partial_json"]) == ("Read", '{"file_path": "/a"}')
    assert not api.finished.is_set()
    assert post(request("hello"))[1][-2]["delta"] == {"stop_reason": "end_turn"}
    assert api.finished.is_set()
    assert len(api.main.requests) == 2


def test_side_requests_and_subagents_leave_the_main_script_alone(served):
    api, post = served
    api.main.script = [Reply([{"name": "Read", "input": {}}])]
    post(request("a title, please", tools=[]))
    post(request(SUBAGENT_TASK))
    assert (len(api.main.script), len(api.main.requests), len(api.subagent.requests)) == (1, 0, 1)
    assert not api.finished.is_set()


def test_a_conversation_without_tools_is_told_from_its_side_requests(served):
    api, post = served
    post(request("hello", tools=[], system=["main"]))
    post(request("hello", tools=[], system=["write a title"]))
    post(request("go on", tools=[], system=["main"]))
    assert [requests.prompts(sent) for sent in api.main.requests] == [["main", "hello"], ["main", "go on"]]


def test_other_calls_are_refused(served):
    _, post = served
    assert (post(request("x"), "/v1/messages/count_tokens")[0], post("{")[0]) == (404, 400)
