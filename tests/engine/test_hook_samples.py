"""A hook's exit status and standard error, given as a sample or computed from the files."""

import json

import pytest

from ctxsim import CtxsimError, Project, Read
from tests.support.trees import lay_out


def hooked(event, command):
    handlers = [{"hooks": [{"type": "command", "command": command}]}]
    return {".claude/settings.json": json.dumps({"hooks": {event: handlers}}), "api/a.py": "a", "api/CLAUDE.md": "api"}


def texts(session):
    return [item.text for item in session.context if item.kind == "hook"]


def test_status_2_before_a_tool_refuses_the_call():
    sample = {"hook_status": {"guard": 2}, "hook_stderr": {"guard": "Not that file.\n"}}
    session = Project.from_files(hooked("PreToolUse", "./guard.sh"), **sample).start().apply(Read("api/a.py"))
    assert [item.text for item in session.context] == ["[./guard.sh]: Not that file."]


@pytest.mark.parametrize("status", [0, 1])
def test_with_another_status_standard_error_stays_out(status):
    sample = {"hook_status": {"PostToolUse": status}, "hook_stderr": {"PostToolUse": "Warning."}}
    session = Project.from_files(hooked("PostToolUse", "./lint.sh"), **sample).start().apply(Read("api/a.py"))
    assert texts(session) == []


@pytest.mark.parametrize(
    ("command", "errors"),
    [
        ("echo out; (printf 'a ' 1>&2); echo b >&2; exit 2", "a b"),
        ("cat gone 2>/dev/null; echo b >&2; exit 2", "b"),
        ("cat gone; exit 2", None),
    ],
)
def test_standard_error_is_computed_unless_a_program_complains(command, errors):
    session = Project.from_files(hooked("PostToolUse", command)).start().apply(Read("api/a.py"))
    assert texts(session) == [errors and f"[{command}]: {errors}"]


@pytest.mark.parametrize(("event", "words"), [("UserPromptSubmit", "send nothing"), ("PostToolBatch", "ends the turn")])
def test_a_block_that_is_not_simulated_gets_a_note(event, words):
    session = Project.from_files(hooked(event, "./gate.sh"), hook_status={"gate": 2}).start().apply(Read("api/a.py"))
    assert any(words in note for step in session.steps for note in step.notes)


def test_the_flags_and_the_configuration_agree(cli, tmp_path):
    lay_out(tmp_path, hooked("PostToolUse", "./lint.sh") | {"errors.txt": "Line too long.\n"})
    flags = ("--hook-stderr", f"lint={tmp_path}/errors.txt", "--hook-status", "lint=2")
    given = cli("-C", tmp_path, "api/a.py", *flags, "--json").json["steps"]
    lay_out(tmp_path, {"ctxsim.toml": 'hook_stderr = { lint = "errors.txt" }\nhook_status = { lint = 2 }\n'})
    assert cli("-C", tmp_path, "api/a.py", "--json").json["steps"] == given
    assert "[./lint.sh]: Line too long." in json.dumps(given)


def test_a_wrong_status_is_named(cli, tmp_path):
    assert "from 0 to 255, not 'two'" in cli("-C", tmp_path, "--hook-status", "lint=two").err
    with pytest.raises(CtxsimError, match="from 0 to 255, not 256"):
        Project.from_files({}, hook_status={"lint": 256}).start()
