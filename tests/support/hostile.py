"""Repositories that are built to hurt. Each is a function that gives the files."""

import json

from ctxsim.fs.interface import Link

RULE = ".claude/rules/r.md"
SKILL = ".claude/skills/s/SKILL.md"
SETTINGS = ".claude/settings.json"
TARGET = "src/" + "a" * 120 + ".py"


def front(yaml):
    return f"---\n{yaml}\n---\nText.\n"


def hook(command="true", matcher=""):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    return json.dumps({"hooks": {"PreToolUse": [group], "SessionStart": [group]}})


def aliases():
    return "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)) + "paths: *a59"


def large():
    return "A line of ordinary words in a very long file, @ and all.\n" * 900_000


TREES = {
    "brace bomb": lambda: {RULE: front(f"paths: '{'{a,b}' * 400}'"), SKILL: front(f"paths: '{'{a,b}' * 400}'")},
    "nested braces": lambda: {RULE: front(f"paths: '{'{a,' * 5000}{'}' * 5000}'")},
    "wildcard bomb": lambda: {RULE: front(f"paths: ['{'*a' * 60}b', '{'**/' * 200}b']")},
    "exclude bomb": lambda: {SETTINGS: json.dumps({"claudeMdExcludes": ["**/" * 50 + "*a" * 50 + "b", "{a,b}" * 200]})},
    "long exclude": lambda: {"CLAUDE.md": "A.", SETTINGS: json.dumps({"claudeMdExcludes": ["**/" + "*a" * 3000]})},
    "deny bomb": lambda: {
        SETTINGS: json.dumps({"permissions": {"deny": [f"{tool}({'*a' * 60}b)" for tool in ("Read", "Skill")]}})
    },
    "gitignore bomb": lambda: {".gitignore": "*a" * 60 + "b\n"},
    "backtracking matcher": lambda: {SETTINGS: hook(matcher="(" * 12 + ".?" + "){9,}" * 12 + "!")},
    "repeating matcher": lambda: {SETTINGS: hook(matcher="((a{999}){999}){999}")},
    "deep matcher": lambda: {SETTINGS: hook(matcher="(" * 900 + ")" * 900)},
    "YAML aliases": lambda: {RULE: front(aliases()), SKILL: front(aliases()), ".claude/agents/a.md": front(aliases())},
    "deep YAML": lambda: {
        RULE: front("paths: " + "[" * 20_000 + "]" * 20_000),
        SKILL: front("when_to_use: " + "[" * 20_000 + "]" * 20_000),
    },
    "deep JSON": lambda: dict.fromkeys([SETTINGS, ".mcp.json"], '{"a":' * 200_000 + "1" + "}" * 200_000),
    "deep quotes": lambda: {"CLAUDE.md": "> " * 100_000 + "@a.md"},
    "deep lists": lambda: {"CLAUDE.md": "".join(" " * 2 * n + "- @a.md\n" for n in range(1500))},
    "deep emphasis": lambda: {"CLAUDE.md": "*a [" * 100_000 + "@a.md"},
    "unclosed comments": lambda: {"CLAUDE.md": "<!-- a\n\n" * 100_000, "src/CLAUDE.md": "x <!-- " * 100_000},
    "many imports": lambda: (
        {"CLAUDE.md": "".join(f"@d/{n}.md\n" for n in range(20_000))}
        | {f"d/{n}.md": f"Note {n}." for n in range(20_000)}
    ),
    "many missing imports": lambda: {"src/CLAUDE.md": "".join(f"@./{n}.md\n\n" for n in range(20_000))},
    "many hooks": lambda: {
        SETTINGS: json.dumps(
            {
                "hooks": {
                    "SessionStart": [{"hooks": [{"type": "command", "command": f"echo {n}"}]} for n in range(20_000)]
                }
            }
        )
    },
    "many mentions": lambda: {SKILL: "".join(f"@{n}.md !`echo {n}`\n" for n in range(20_000))},
    "large instructions": lambda: dict.fromkeys(["CLAUDE.md", RULE, SKILL], large()),
    "largest instructions": lambda: {"CLAUDE.md": large()[:4_190_000]},
    "large target": lambda: {TARGET: large(), SETTINGS: hook(f"cat {TARGET}")},
    "large settings": lambda: {SETTINGS: json.dumps({"a": large()})},
    "large agent memory": lambda: {
        ".claude/agents/a.md": front("name: a\ndescription: d\nmemory: project"),
        ".claude/agent-memory/a/MEMORY.md": large(),
    },
    "link loops": lambda: {
        "CLAUDE.md": Link("CLAUDE.md"),
        ".claude/rules/up": Link(".."),
        ".claude/agents/up": Link(".."),
        ".claude/commands/a": Link("b"),
        ".claude/commands/b": Link("a"),
        ".claude/skills": Link("skills"),
        "src/again": Link(".."),
    },
    "links to devices": lambda: dict.fromkeys(
        ["CLAUDE.md", RULE, SKILL, SETTINGS, ".mcp.json", ".gitignore"], Link("/dev/zero")
    ),
    "deep folders": lambda: {".claude/rules/" + "d/" * 600 + "r.md": "Rule.", "d/" * 600 + "x.py": ""},
    "names that are not UTF-8": lambda: {
        ".claude/rules/\udcff.md": front("globs: x"),
        ".claude/skills/\udcfe/SKILL.md": "S.",
        "src/\udcfd/CLAUDE.md": "@\xe9.md",
    },
    "lone surrogates": lambda: {
        SETTINGS: hook("echo \ud800\0"),
        SKILL: front('description: "\\ud800"'),
        RULE: front('paths: "\\ud800\\0"'),
    },
}
HEAVY = [
    name for name in TREES if name.startswith(("many", "large", "nested", "unclosed", "deep emphasis", "deep lists"))
]
"""These take seconds, so only the benchmarks run them."""

COMMANDS = [
    ["show", TARGET],
    ["run", f"read:{TARGET}", "skill:s", "compact"],
    ["check"],
    ["trim"],
    ["map"],
    ["why", "CLAUDE.md"],
    ["diff", "HEAD"],
]
