"""The survey plays one read for many files. Here each is played on its own."""

import json

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from ctxsim import Project, Read
from ctxsim.engine.conversation import dispatch
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.fs.interface import Link

VERSIONS = [client.version for client in CLIENTS]
FOLDERS = ["", "a/", "a/b/", "a/b/c/", "a-docs/", "lib/", "..data/", ".claude/", ".claude/worktrees/w/"]
NAMES = ["x.py", "y.py", "X.TS", "n.md", "m.md", "p.png", "z.zip", "t.parquet", ".env"]
SLOTS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/AGENTS.md"]
RULES = [".claude/rules/r.md", ".claude/rules/s.md", ".claude/rules/deep/t.md"]
SKILLS = [".claude/skills/k/SKILL.md", ".claude/skills/l/SKILL.md"]
PATTERNS = ["*.py", "**/*.md", "a/**", "a/b/*.ts", "b", "!y.py", "!b/", "*.{png,zip}", "lib/x.py", ".claude/**", "*"]
IMPORTS = ["n.md", "../n.md", "b/m.md", "AGENTS.md", "CLAUDE.md", ".claude/rules/r.md", "../../x.py", "s.md", "no.md"]
TARGETS = ["n.md", "../x.py", "CLAUDE.md", "AGENTS.md", "../a", "b", "/home/dev/outside.md", "nowhere", "../../m.md"]
DENIED = ["Read(*.py)", "Read(./a/b/**)", "Read(.env)", "Read(/lib/n.md)", "Read(a/CLAUDE.md)", "Read(~/proj/a/x.py)"]
REFUSAL = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}})
LARGE = "x" * (256 * 1024 + 1)


def below(names):
    return st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(names))


def some(values, most):
    return st.lists(st.sampled_from(values), max_size=most, unique=True)


def refusing(conditions):
    handlers = [{"type": "command", "command": "cat /home/dev/no.json", "if": condition} for condition in conditions]
    return {"PreToolUse": [{"hooks": handlers}]}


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
    files |= draw(st.dictionaries(below(SKILLS) | st.sampled_from(SKILLS), instructions(), max_size=4))
    mode = draw(st.sampled_from(["claude-md-or-agents-md", "claude-md-and-agents-md"]))
    user = {
        "permissions": {"deny": draw(some(DENIED, 2))},
        "hooks": refusing(draw(some(DENIED, 2))),
        "claudeMdExcludes": draw(some(["**/a/b/CLAUDE.md", "**/s.md"], 1)),
        "pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": mode}}},
    }
    files |= {"~/.claude/settings.json": json.dumps(user), "~/outside.md": "Outside.", ".git/HEAD": ""}
    files["~/no.json"] = REFUSAL
    files[".gitignore"] = draw(st.sampled_from(["", "CLAUDE.local.md\n"]))
    added = [[], ["--add-dir", "/home/dev/proj"], ["--add-dir", "../a-docs"], ["--setting-sources", "project"]]
    return files, draw(st.sampled_from([".", ".", "a"])), draw(st.sampled_from(added))


# Chance rarely brings these together: in each, a read fails where that of a file much like it does not.
SIZES = {
    "AGENTS.md": "@a/known.md",
    "a/AGENTS.md": "Nested.",
    "a/small.py": "text",
    **dict.fromkeys(["a/large", "a/large.py", "a/large.png", "a/known.md", "a/large.md"], LARGE),
}
HOOKED = {
    ".claude/settings.json": json.dumps({"hooks": refusing(["Read(b/**)", "Read(*proj/c*)"])}),
    ".claude/rules/r.md": "---\npaths: '*.py'\n---\nRule.",
    "~/no.json": REFUSAL,
    **dict.fromkeys(["b/x.py", "a/b/x.py", "a/x.py", "c/x.py"], ""),
}
DENIED_NEXT_DOOR = {
    "~/.claude/rules/r.md": "---\npaths: '*.py'\n---\nRule.",
    "~/.claude/settings.json": '{"permissions": {"deny": ["Read(/x.py)"]}}',
    "~/.claude/x.py": "",
    "~/.claude-old/x.py": "",
    "~/a.py": "",
    "~/.git/HEAD": "",
}
# Most of these reads are put together from earlier ones. That must stop at a refusal, a shared import and a skill.
COMBINED = {
    ".claude/settings.json": '{"permissions": {"deny": ["Read(no*)"]}}',
    ".claude/rules/py.md": "---\npaths: '*.py'\n---\nPython. @../../both.md",
    ".claude/rules/x.md": "---\npaths: 'x.*'\n---\nX. @../../both.md",
    ".claude/rules/y.md": "---\npaths: ['y.*', '*.md']\n---\nY.",
    ".claude/skills/k/SKILL.md": "---\npaths: '*.ts'\n---\nSkill.",
    "both.md": "---\npaths: ['*.py', 'x.*']\n---\nImported twice.",
    "b/CLAUDE.md": "B. @n.md",
    "c/AGENTS.md": "C.",
    **{
        f"{folder}/{stem}.{extension}": "text"
        for folder in "abc"
        for stem in ("n", "no", "x", "y")
        for extension in ("go", "md", "py", "ts", "zip")
    },
}


@pytest.mark.parametrize("clients", [VERSIONS[:1], VERSIONS[-1:], VERSIONS], ids=["oldest", "newest", "any"])
@settings(max_examples=30, phases=[Phase.explicit, Phase.generate])  # shrinking would take minutes
@given(projects(), st.sampled_from(["terminal", "print"]), st.integers(0, 99))
@example((COMBINED, ".", []), "print", 0)
@example((HOOKED, ".", []), "print", 0)
@example((SIZES, ".", []), "print", 0)
@example((DENIED_NEXT_DOOR, "~", []), "print", 0)
def test_the_map_equals_one_read_of_each_file(clients, drawn, mode, row):
    (files, cwd, args), client = drawn, clients[row % len(clients)]
    project = Project.from_files(files, cwd=cwd, client=client, mode=mode, args=args)
    start = project.start()
    found = project.map()

    assert sorted(path for group in found.groups for path in group.files) == list(
        project._inputs.fs.files(project.root)
    )
    assert len({frozenset(group.loads) for group in found.groups}) == len(found.groups)
    reach, triggered = {}, {}
    for group in found.groups:
        for path in group.files:
            step = start._conversation.after(Read(path)).latest
            added = step.context.instructions[len(start.context.instructions) :]
            assert sorted(group.loads) == sorted(item.path for item in added), path
            assert group.tokens == sum(item.tokens for item in added), path
            for item in added:
                reach.setdefault(item.path, set()).add(path)
            for decision in (decision for decision in step.decisions if decision.reason == "woken"):
                triggered.setdefault(decision.path, set()).add(path)
    assert {file.path: set(file.reach) for file in found.lazy_files if file.reach} == reach
    assert {skill.path: set(skill.reach) for skill in found.skills if skill.reach} == triggered


def test_reads_are_not_played_for_each_combination_of_rules(monkeypatch):
    files = {f"p{package}/m{module}/x.go": "" for package in range(10) for module in range(10)}
    for number in range(10):
        files[f"p{number}/CLAUDE.md"] = f"Package {number}."
        files[f".claude/rules/{number}.md"] = f"---\npaths: '**/m{number}/*.go'\n---\nRule {number}."
    played, advance = [], dispatch.advance
    monkeypatch.setattr(dispatch, "advance", lambda state, event: played.append(event) or advance(state, event))
    assert len(Project.from_files(files).map().groups) == 101
    assert len(played) < 40
