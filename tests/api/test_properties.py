"""What holds for any project and any events."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim import Bash, Change, Clear, Compact, Edit, Mention, Project, Read, Resume, Skill, Subagent, Write
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.formats.timeline import timeline_json
from ctxsim.fs.interface import Link
from tests.support.trees import fingerprint, lay_out

FOLDERS = ["", "a/", "a/b/", "lib/"]
INSTRUCTIONS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/rules/r.md", ".claude/rules/s.md", "n.md"]
EXTRAS = [".claude/skills/s/SKILL.md", ".claude/agents/g.md"]
HOOKS = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "cat n.md; touch ran"}]}]}}
quick = settings(max_examples=40)


def below(names):
    return st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(names))


texts = st.builds(
    "{}{}\n{}".format,
    st.sampled_from(["", "---\npaths: '*.py'\n---\n", "---\nname: g\ndescription: d\npaths: a/**\n---\n"]),
    st.sampled_from(["One.", "<!-- gone -->\nTwo.", "三\r\n", ""]),
    st.sampled_from(["", "@n.md", "@../n.md", "@b/CLAUDE.md"]),
)
links = st.builds(Link, st.sampled_from(["n.md", "../n.md", "CLAUDE.md", "nowhere"]))
trees = st.builds(
    lambda some, linked, hooks: {folder + "x.py": "x\n" for folder in FOLDERS} | some | linked | hooks,
    st.dictionaries(below(INSTRUCTIONS + EXTRAS), texts, min_size=4, max_size=12),
    st.dictionaries(below(INSTRUCTIONS), links, max_size=2),
    st.sampled_from([{}, {".claude/settings.json": json.dumps(HOOKS)}]),
)
targets = below(["x.py", "x.py", "n.md", "CLAUDE.md"])
calls = st.one_of(
    st.builds(Read, targets),
    st.builds(Write, targets, texts),
    st.builds(Edit, targets),
    st.builds(Bash, st.builds("cat {} && touch ran".format, targets) | st.builds("cat {}".format, targets)),
    st.just(Skill("s")),
)
sequences = st.lists(
    st.one_of(
        calls,
        calls,
        st.builds(Mention, targets),
        st.builds(Change, below(INSTRUCTIONS), st.none() | texts),
        st.builds(Subagent, st.sampled_from(["g", "Plan"]), st.lists(calls, max_size=2)),
        st.sampled_from([Compact(), Clear(), Resume()]),
    ),
    min_size=2,
    max_size=8,
)
pytestmark = pytest.mark.parametrize("client", [CLIENTS[0].version, CLIENTS[-1].version])


def document(session):
    return timeline_json(session._conversation, with_decisions=True)


@quick
@given(trees, sequences)
def test_the_same_input_gives_the_same_output(client, files, events):
    used = Project.from_files(files, client=client)
    used.start().apply(*reversed(events))
    fresh = Project.from_files(files, client=client)
    assert document(used.start().apply(*events)) == document(fresh.start().apply(*events))


@quick
@given(trees, sequences)
def test_disk_and_memory_agree_and_no_file_is_written(client, files, events):
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        folder = lay_out(home / "proj", {".git/HEAD": "", **files})
        before = fingerprint(home)
        options = {"client": client, "home": home, "managed_dir": home / "managed", "env": {}}
        on_disk = Project(folder, **options).start().apply(*events)
        placed = {str(folder / name): content for name, content in {".git/HEAD": "", **files}.items()}
        in_memory = Project.from_files(placed, cwd=str(folder), **options).start().apply(*events)
        assert document(on_disk) == document(in_memory)
        assert fingerprint(home) == before


@quick
@given(trees, sequences, sequences)
def test_apply_leaves_the_earlier_session_unchanged(client, files, events, others):
    def played():
        return Project.from_files(files, client=client).start().apply(*events)

    earlier = played()
    earlier.apply(*others)
    assert document(earlier) == document(played())
    assert document(earlier.apply(*events)) == document(played().apply(*events))


@quick
@given(trees, sequences)
def test_clear_gives_the_instruction_files_of_a_new_start(client, files, events):
    cleared = Project.from_files(files, client=client, mode="print").start().apply(*events, Clear())
    state = cleared._conversation.state
    anew = type(cleared._conversation).start(state.setup.launch, state.fs)
    assert cleared.context.instructions == anew.latest.context.instructions
