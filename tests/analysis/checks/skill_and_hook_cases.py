import json

from tests.analysis.checks.support import Fires, Silent

SKILLS, AGENTS, SETTINGS = ".claude/skills", ".claude/agents", ".claude/settings.json"
DEPLOY = "---\ndescription: Deploy the shop.\n---\nSteps"


def skills(count):
    text = f"---\nname: skill\ndescription: {'word ' * 300}\n---\nSteps"
    return {f"{SKILLS}/s{number:02}/SKILL.md": text for number in range(count)}


def hook(event, command, matcher=""):
    hooks = {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]}
    return {SETTINGS: json.dumps({"hooks": hooks}, indent=1)}


def context(event, size):
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": "a " * (size // 2) + "a"}})


# fmt: off
FIRES = [
    Fires("skill-squeezed-out", skills(16), f"{SKILLS}/s15/SKILL.md:3 warning", "full at 30,000 characters"),
    Fires("hook-over-cap", hook("SessionStart", "cat a.txt", "compact") | {"a.txt": "a" * 10_001},
          f"{SETTINGS}:9 warning", "prints 10,001 characters"),
    Fires("hook-over-cap", hook("PostToolUse", "./notes.sh", "Edit")
          | {"a.json": context("PostToolUse", 20_000), "ctxsim.toml": 'hook_outputs = { "notes.sh" = "a.json" }'},
          f"{SETTINGS}:9 warning", "prints 20,001 characters"),
    Fires("skill-misplaced", {f"{SKILLS}/a/skill.md": DEPLOY}, f"{SKILLS}/a/skill.md:1 warning", "Rename it",
          {f"{SKILLS}/a/SKILL.md": DEPLOY}),
    Fires("skill-misplaced", {f"{SKILLS}/a.md": DEPLOY}, f"{SKILLS}/a.md:1 warning", f"to {SKILLS}/a/SKILL.md"),
    Fires("skill-misplaced", {f"{SKILLS}/ops/a/SKILL.md": DEPLOY}, f"{SKILLS}/ops/a/SKILL.md:1 warning", "that depth"),
    Fires("malformed-definition", {f"{AGENTS}/a.md": DEPLOY}, f"{AGENTS}/a.md:1 warning", "needs a `name`"),
    Fires("malformed-definition", {f"{AGENTS}/a.md": "# Review"}, f"{AGENTS}/a.md:1 note", "needs a `name`"),
    Fires("malformed-definition", {SETTINGS: '{\n"outputStyle": "gone"}'}, f"{SETTINGS}:2 warning", "`outputStyle`"),
]

SILENT = [
    Silent("skill-squeezed-out", "all fit", skills(15)),
    Silent("hook-over-cap", "at the cap", hook("SessionStart", "cat a.txt") | {"a.txt": "a" * 10_000}),
    Silent("hook-over-cap", "unknown output", hook("SessionStart", "./notes.sh")),
    Silent("hook-over-cap", "not for the model", hook("PostToolUse", "cat a.txt") | {"a.txt": "a" * 20_000}),
    Silent("skill-misplaced", "other files",
           {f"{SKILLS}/README.md": "About", f"{SKILLS}/shared/a.md": "A", f"{SKILLS}/_old/a/SKILL.md": DEPLOY}),
    Silent("malformed-definition", "a README", {f"{AGENTS}/README.md": "About"}),
    Silent("malformed-definition", "a style of the user's", {SETTINGS: '{"outputStyle": "mine"}'},
           {"project_only": True}),
]
# fmt: on
