import json

from tests.analysis.checks.support import Fires, Silent

SKILLS, AGENTS, SETTINGS = ".claude/skills", ".claude/agents", ".claude/settings.json"
DEPLOY = "---\ndescription: Deploy the shop.\n---\nSteps"
COMMANDS = ".claude/commands"
RUNS_A_SCRIPT = (
    "hooks/a.py",
    '"$CLAUDE_PROJECT_DIR"/hooks/a.py --fast',
    "python3 -u ${CLAUDE_PROJECT_DIR}/hooks/a.py",
    "uv run hooks/a.py",
    'cd "$CLAUDE_PROJECT_DIR" && jq . | /usr/bin/python3 hooks/a.py',
)
NO_CERTAIN_SCRIPT = (
    "[ -f a.sh ] && ./a.sh",
    "if [ -x a.sh ]; then ./a.sh; fi",
    "cd web && ./a.sh",
    "node dist/hook.js",
    "node_modules/.bin/prettier --write .",
    "$TOOLS/a.sh",
    "python3 -m tools.lint",
    "npx -y @scope/tool.js",
    "npx lint.js",
    "bun run lint.fix",
    "uv run ruff check a.py",
    "bash -c 'echo a.sh'",
    "/usr/bin/afplay done.aiff",
)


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
    Fires("hook-over-cap", hook("PostToolUse", "./notes.sh", "Edit") | {"notes.sh": ""}
          | {"a.json": context("PostToolUse", 20_000), "ctxsim.toml": 'hook_outputs = { "notes.sh" = "a.json" }'},
          f"{SETTINGS}:9 warning", "prints 20,001 characters"),
    *(Fires("hook-script-missing", hook("Stop", command), f"{SETTINGS}:9 warning", "runs hooks/a.py, which does not")
      for command in RUNS_A_SCRIPT),
    Fires("hook-script-missing", hook("Stop", "./a.sh || true") | {"bin/a.sh": ""}, f"{SETTINGS}:9 note",
          "mean bin/a.sh?"),
    Fires("hook-output-ignored", hook("PostToolUse", "echo Now run the linter"), f"{SETTINGS}:9 warning",
          '`{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "TEXT"}}`'),
    Fires("hook-output-ignored", hook("PostToolUse", "echo done"), f"{SETTINGS}:9 note", "plain text"),
    Fires("hook-output-ignored", hook("SessionStart", "cat a.json") | {"a.json": '{"additionalContext": "A"}'},
          f"{SETTINGS}:9 warning", "is not inside `hookSpecificOutput`"),
    Fires("hook-output-ignored", hook("PreToolUse", "cat a.json") | {"a.json": context("PostToolUse", 9)},
          f"{SETTINGS}:9 warning", "`hookEventName` in its output is not `PreToolUse`"),
    Fires("command-index-file", {f"{COMMANDS}/CONTEXT.md": "/a ships, /b undoes", f"{COMMANDS}/a.md": "A",
          f"{COMMANDS}/b.md": "B"},
          f"{COMMANDS}/CONTEXT.md:1 note", "as `/CONTEXT`"),
    Fires("skill-misplaced", {f"{SKILLS}/a/skill.md": DEPLOY}, f"{SKILLS}/a/skill.md:1 warning", "Rename it",
          {f"{SKILLS}/a/SKILL.md": DEPLOY}),
    Fires("skill-misplaced", {f"{SKILLS}/a.md": DEPLOY}, f"{SKILLS}/a.md:1 warning", f"to {SKILLS}/a/SKILL.md"),
    Fires("skill-misplaced", {f"{SKILLS}/ops/a/SKILL.md": DEPLOY}, f"{SKILLS}/ops/a/SKILL.md:1 warning", "that depth"),
    Fires("malformed-definition", {f"{AGENTS}/a.md": DEPLOY}, f"{AGENTS}/a.md:1 warning", "Add `name:`."),
    Fires("malformed-definition", {f"{AGENTS}/a.md": "# Review"}, f"{AGENTS}/a.md:1 note", "needs a `name`"),
    Fires("malformed-definition", {SETTINGS: '{\n"outputStyle": "gone"}'}, f"{SETTINGS}:2 warning", "`outputStyle`"),
]

SILENT = [
    Silent("skill-squeezed-out", "all fit", skills(15)),
    Silent("hook-over-cap", "at the cap", hook("SessionStart", "cat a.txt") | {"a.txt": "a" * 10_000}),
    Silent("hook-over-cap", "unknown output", hook("SessionStart", "./notes.sh") | {"notes.sh": ""}),
    Silent("hook-over-cap", "not for the model", hook("SessionEnd", "cat a.txt") | {"a.txt": "a" * 20_000}),
    *(Silent("hook-script-missing", command, hook("Stop", command) | {".gitignore": "dist\nnode_modules",
           "web/a.sh": ""})
      for command in NO_CERTAIN_SCRIPT),
    Silent("hook-script-missing", "the user's hook for every project",
           {"~/.claude/settings.json": hook("Stop", "./a.sh")[SETTINGS]}),
    Silent("hook-output-ignored", "the right shape", hook("PostToolUse",
           "cat a.json") | {"a.json": context("PostToolUse", 9)}),
    Silent("hook-output-ignored", "plain text at the start", hook("SessionStart", "echo Run the linter first")),
    Silent("hook-output-ignored", "a message for the user", hook("PostToolUse",
           """echo '{"systemMessage": "Done"}'""")),
    Silent("hook-output-ignored", "a refusal", hook("PreToolUse", "echo This is not allowed >&2; exit 2")),
    Silent("command-index-file", "commands with such names",
           {f"{COMMANDS}/context.md": "Load the context.", f"{COMMANDS}/readme.md": "Write a README."}),
    Silent("skill-misplaced", "other files",
           {f"{SKILLS}/README.md": "About", f"{SKILLS}/shared/a.md": "A", f"{SKILLS}/_old/a/SKILL.md": DEPLOY}),
    Silent("malformed-definition", "a README", {f"{AGENTS}/README.md": "About"}),
    Silent("malformed-definition", "a style of the user's", {SETTINGS: '{"outputStyle": "mine"}'},
           {"project_only": True}),
]
# fmt: on
