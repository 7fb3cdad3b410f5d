"""The survey plays one read for many files. Here each is played on its own."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim import Project, Read
from ctxsim.analysis.survey import survey
from ctxsim.engine.clients import CLIENTS
from ctxsim.fs.interface import Link

FOLDERS = ["", "a/", "a/b/", "a/b/c/", "a-docs/", "lib/", "..data/", ".claude/", ".claude/worktrees/w/"]
NAMES = ["x.py", "y.py", "X.TS", "n.md", "m.md", "p.png", "z.zip", "t.parquet", ".env"]
SLOTS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/AGENTS.md"]
RULES = [".claude/rules/r.md", ".claude/rules/s.md", ".claude/rules/deep/t.md"]
PATTERNS = ["*.py", "**/*.md", "a/**", "a/b/*.ts", "b", "!y.py", "!b/", "*.{png,zip}", "lib/x.py", ".claude/**", "*"]
IMPORTS = ["n.md", "../n.md", "b/m.md", "AGENTS.md", "CLAUDE.md", ".claude/rules/r.md", "../../x.py", "s.md", "no.md"]
TARGETS = ["n.md", "../x.py", "CLAUDE.md", "AGENTS.md", "../a", "b", "/home/dev/outside.md", "nowhere", "../../m.md"]
DENIED = ["Read(*.py)", "Read(./a/b/**)", "Read(.env)", "Read(/lib/n.md)", "Read(a/CLAUDE.md)", "Read(~/proj/a/x.py)"]
LARGE = "x" * (256 * 1024 + 1)


def below(names):
    return st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(names))


def some(values, most):
    return st.lists(st.sampled_from(values), max_size=most, unique=True)


@st.composite
def instructions(draw):
    patterns = draw(some(PATTERNS, 3))
    head = f"---\npaths: {json.dumps(patterns)}\n---\n" if patterns else ""
    return head + draw(st.sampled_from(["One.", "Two words."])) + "".join(f"\n@{to}" for to in draw(some(IMPORTS, 2)))


@st.composite
def projects(draw):
    files = {folder + name: "text" for folder in FOLDERS for name in NAMES}
    files |= draw(st.dictionaries(below(SLOTS), instructions(), min_size=2, max_size=7))
    files |= draw(st.dictionaries(below(RULES) | st.sampled_from(RULES), instructions(), min_size=2, max_size=7))
    files |= draw(st.dictionaries(below(["n.md", "m.md"]), instructions(), max_size=3))
    files |= draw(st.dictionaries(st.sampled_from([f"~/{rule}" for rule in RULES]), instructions(), max_size=2))
    files |= draw(st.dictionaries(below(NAMES), st.sampled_from([LARGE, ""]), max_size=3))
    files |= draw(st.dictionaries(below(NAMES + SLOTS + RULES), st.builds(Link, st.sampled_from(TARGETS)), max_size=3))
    mode = draw(st.sampled_from(["claude-md-or-agents-md", "claude-md-and-agents-md"]))
    user = {
        "permissions": {"deny": draw(some(DENIED, 2))},
        "claudeMdExcludes": draw(some(["**/a/b/CLAUDE.md", "**/s.md"], 1)),
        "pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": mode}}},
    }
    files |= {"~/.claude/settings.json": json.dumps(user), "~/outside.md": "Outside.", ".git/HEAD": ""}
    files[".gitignore"] = draw(st.sampled_from(["", "CLAUDE.local.md\n"]))
    added = [[], ["--add-dir", "/home/dev/proj"], ["--add-dir", "../a-docs"], ["--setting-sources", "project"]]
    return files, draw(st.sampled_from([".", ".", "a"])), draw(st.sampled_from(added))


@pytest.mark.parametrize("mode", ["terminal", "print"])
@pytest.mark.parametrize("client", [client.version for client in CLIENTS])
@settings(max_examples=25)
@given(projects())
def test_the_map_equals_one_read_of_each_file(client, mode, drawn):
    files, cwd, args = drawn
    project = Project.from_files(files, cwd=cwd, client=client, mode=mode, args=args)
    start = project.start()
    found = survey(start._conversation)

    assert sorted(path for group in found.groups for path in group.files) == list(project._fs.files(project.root))
    assert len({frozenset(group.loads) for group in found.groups}) == len(found.groups)
    reach = {}
    for group in found.groups:
        for path in group.files:
            added = start.apply(Read(path)).context.instructions[len(start.context.instructions) :]
            assert sorted(group.loads) == sorted(item.path for item in added), path
            assert group.tokens == sum(item.tokens for item in added), path
            for item in added:
                reach.setdefault(item.path, set()).add(path)
    assert {path: set(file.reach) for path, file in found.lazy_files.items() if file.reach} == reach
