"""`why` on the files of the recorded cases, compared with what Claude Code really sent.

Each test collects the answers for a whole group of cases, and fails if there are none to compare.
"""

from functools import cache
from typing import NamedTuple

import pytest

from ctxsim import Change, Session
from ctxsim.engine.items import DEFINED_KINDS
from tests.support import recordings

GROUPS = ("reports", "startup", "text", "lifecycle", "skills", "agents", "hooks", "plugins", "system-prompt")
MOST_FILES, MOST_LINES = 8, 40

pytestmark = pytest.mark.parametrize("client", ["2.1.240", "2.1.358"])


class Played(NamedTuple):
    name: str
    session: Session
    recorded: dict
    """The last step of the recording."""
    answers: list

    @property
    def fs(self):
        return self.session._conversation.state.fs

    def real(self, path):
        return self.fs.real(path) or path


@cache
def played(group, client):
    found = []
    for name in recordings.names(group):
        case = recordings.load(name)
        runs = [run for run in case["recorded"] if client in run["clients"] and run.get("steps")]
        if runs:
            session = recordings.play(case, client=client)
            files = [file for file in case.get("files", {}) if file.endswith(".md")][:MOST_FILES]
            answers = [session.why(file if file[0] in "~/" else f"/home/dev/proj/{file}") for file in files]
            found.append(Played(name, session, runs[0]["steps"][-1], [why for why in answers if why.certain]))
    return found


def is_in_context(case, path):
    """A recording names instruction files and attachments. For a skill, a prompt or a hook, the simulation is asked."""
    sent = [*(file["path"] for file in case.recorded["files"]), *case.recorded.get("attached", ())]
    defined = [item.path for item in case.session.context if item.kind in DEFINED_KINDS and item.path]
    text = (case.fs.text(path) or "").strip()
    printed = (item.text for item in case.session.context if item.kind == "hook" and item.text and text)
    is_printed = any(text in output or text.startswith(output) for output in printed)
    return is_printed or case.real(path) in map(case.real, (*sent, *defined))


@pytest.mark.parametrize("group", GROUPS)
def test_a_file_is_called_loaded_if_and_only_if_it_was_sent(group, client):
    asked = [(case, why) for case in played(group, client) for why in case.answers]
    sent = {(case.name, why.path): is_in_context(case, why.path) for case, why in asked}
    assert set(sent.values()) == {True, False}
    assert {(case.name, why.path): why.loaded for case, why in asked} == sent
    assert {(case.name, why.path): " is in context: " in why.verdict for case, why in asked} == sent


def test_the_events_that_are_said_to_load_a_file_do(client):
    cases = [case for group in GROUPS for case in played(group, client)]
    advice = [(case, why) for case in cases for why in case.answers if why.loads_after]
    assert len(advice) > 20
    assert [(case.name, why.path) for case, why in advice if not advice_works(case, why)] == []


def advice_works(case, why):
    """The advice may be to read a new file, which is made first."""
    reads = (event.path for event in why.loads_after if event.name == "read")
    new_files = [Change(path, "") for path in reads if not case.fs.lstat(path)]
    context = case.session.apply(*new_files, *why.loads_after).context
    loaded = (item.path for item in context if item.path and item.kind in ("instructions", *DEFINED_KINDS))
    return case.real(why.path) in map(case.real, loaded)


def test_a_line_is_said_to_reach_the_model_if_and_only_if_it_was_sent(client):
    answered, sent = {}, {}
    for case in (case for group in GROUPS for case in played(group, client)):
        for why in case.answers:
            for number, line, held in lines_to_check(case, why.path):
                answer, key = case.session.why(why.path, number), (case.name, why.path, number)
                answered[key] = answer.loaded and "in part" not in answer.verdict
                sent[key] = line in held
    assert list(sent.values()).count(True) > 500
    assert list(sent.values()).count(False) > 50
    assert answered == sent


def lines_to_check(case, path):
    """Yield the plain lines that stand once in a file, if the recording has all that the model holds of that file."""
    copies = [file for file in case.recorded["files"] if case.real(file["path"]) == case.real(path)]
    kinds = {item.kind for item in case.session.context if item.path and case.real(item.path) == case.real(path)}
    if kinds != {"instructions"} or not all("text" in copy for copy in copies):
        return
    # The memory index loses its quote marks, and keeps the words (memory-cleaned).
    held = {line.strip().lstrip("> ") for copy in copies for line in copy["text"].split("\n")}
    lines = [line.strip().lstrip("> ") for line in (case.fs.text(path) or "").split("\n")]
    for number, line in list(enumerate(lines, 1))[-MOST_LINES:]:
        if line and line.isascii() and line.isprintable() and lines.count(line) == 1:
            yield number, line, held
