"""What must hold of every answer, on the files of the recorded cases."""

import re

import pytest

from tests.support import recordings

CASES = [
    name
    for group in ("reports", "startup", "text", "lifecycle", "skills", "agents", "hooks", "plugins", "system-prompt")
    for name in recordings.names(group)
]
MOST_FILES, MOST_LINES = 8, 40


@pytest.mark.parametrize("client", ["2.1.240", "2.1.358"])
@pytest.mark.parametrize("name", CASES)
def test_answers_agree_with_the_context(name, client):
    case = recordings.load(name)
    session = recordings.play(case, client=client)
    fs = session._conversation.state.fs
    for file in [file for file in case.get("files", {}) if file.endswith(".md")][:MOST_FILES]:
        why = session.why(file if file[0] in "~/" else f"/home/dev/proj/{file}")
        if why.path in session.context.paths:
            assert why.loaded
        elif why.loaded and why.reason != "hook_output":
            assert fs.real(why.path) in [fs.real(item.path) for item in session.context if item.path]
        if why.loads_after and fs.stat(why.loads_after[-1].subject or "/"):
            assert session.apply(*why.loads_after).why(why.path).loaded
        if why.loaded:
            _check_lines(session, why.path, (fs.text(why.path) or "").split("\n"))


def _check_lines(session, path, lines):
    """A line that stands once in a file is in context if, and only if, it is said to be."""
    fs = session._conversation.state.fs
    own = (item for item in session.context if item.kind == "hook" or fs.real(item.path or "/") == fs.real(path))
    held = "\n".join(item.text or "" for item in own)
    trimmed = [line.strip() for line in lines]
    for number, line in list(enumerate(lines, 1))[-MOST_LINES:]:
        is_plain = line.strip() and line.isascii() and len(line) < 200 and "\r" not in line
        if is_plain and trimmed.count(line.strip()) == 1:
            why = session.why(path, number)
            if line.strip() in held.split("\n"):
                assert why.loaded, why
            elif why.reason.endswith("_listing") and why.loaded:
                assert line.split(": ", 1)[-1].strip("\"'# ") in held, why
            elif why.loaded and not re.search(r"\$|!`", line):  # a skill's placeholders are filled in
                # The memory index loses its quote marks, and keeps the words (memory-cleaned).
                assert "in part" in why.verdict or line.strip().lstrip("> ") in held, why
