from ctxsim.fs.interface import Link
from tests.analysis.checks.support import RULE, Fires, Silent, lines, rule

SETTINGS = ".claude/settings.json"
MAIN = {"CLAUDE.md": "Main"}
OWN = "Run the linter before each commit."
LONG = "Every handler validates its request body with the schema beside it, and never trusts a header from outside.\n"
STUBS = {f"p{number}/CLAUDE.md": "# Recent activity\n\nNone." for number in range(5)}
LEGACY = {"legacy/CLAUDE.md": "Old"}
SKILLS = {f".claude/skills/s{n}/SKILL.md": "---\ndescription: Ship it.\n---\nSteps" for n in range(5)}
TABLE = "| skill | does |\n| --- | --- |\n" + "".join(f"| `/s{n}` | {'It ships the shop. ' * 25}|\n" for n in range(5))
CURSOR, COPILOT = ".cursor/rules/r.mdc", ".github/instructions/ts.instructions.md"
SOURCES = {"a.ts": "", "b.tsx": ""}
MOVED = {"env": {"CLAUDE_CONFIG_DIR": "/home/dev/.work"}}
ADDED = {SETTINGS: '{"permissions": {"additionalDirectories": ["../lib"]}}'}


def excludes(pattern):
    return {SETTINGS: f'{{\n "claudeMdExcludes": [\n  "{pattern}"\n ]\n}}'}


# fmt: off
FIRES = [
    Fires("misnamed-file", {"claude.md": "A"}, "claude.md:1 warning", "letter case", {"CLAUDE.md": "A"}),
    Fires("misnamed-file", {"src/claude.md": "A", "src/a.py": ""}, "src/claude.md:1 warning", "src/CLAUDE.md",
          {"src/CLAUDE.md": "A"}),
    Fires("misnamed-file", {".claude/CLAUDE.local.md": "A"}, ".claude/CLAUDE.local.md:1 warning", "Move it",
          {"CLAUDE.local.md": "A"}),
    Fires("misnamed-file", {".claude/rule/r.md": "A"}, ".claude/rule/r.md:1 warning", ".claude/rules", {RULE: "A"}),
    Fires("agents-md-not-loaded", {"AGENTS.md": OWN, **MAIN}, "AGENTS.md:1 warning", "`@AGENTS.md` to CLAUDE.md"),
    Fires("agents-md-not-loaded", {"p/AGENTS.md": OWN, **MAIN}, "p/AGENTS.md:1 warning", "CLAUDE.md beside it"),
    Fires("agents-md-not-loaded", {"AGENTS.md": OWN}, "AGENTS.md:1 warning", "2.1.240 does not read", None,
          {"client": "2.1.240"}),
    Fires("agents-md-not-loaded", {"AGENTS.md": f"See also CLAUDE.md.\n\n{LONG}", **MAIN}, "AGENTS.md:1 warning",
          "never"),
    Fires("agents-md-not-loaded", {"specs/AGENTS.md": OWN, "CLAUDE.md": "For a plan, open specs/AGENTS.md."},
          "specs/AGENTS.md:1 note", "never loads"),
    Fires("link-as-text", {"CLAUDE.md": "AGENTS.md", "AGENTS.md": OWN}, "CLAUDE.md:1 warning", "core.symlinks"),
    Fires("link-as-text", {RULE: "../../docs/a.md", "docs/a.md": OWN}, f"{RULE}:1 warning", "docs/a.md"),
    Fires("link-as-text", {".claude/skills": "../shared", "shared/a/SKILL.md": OWN}, ".claude/skills:1 warning",
          "shared"),
    Fires("link-as-text", {SETTINGS: "../team.json", "team.json": "{}"}, f"{SETTINGS}:1 warning", "team.json"),
    Fires("other-tool-rule", MAIN | {CURSOR: "---\nglobs: *.ts\n---\nB", COPILOT: "---\napplyTo: '**'\n---\nC"},
          f"{CURSOR}:1 note", f"no counterpart of {CURSOR} and {COPILOT}."),
    Fires("other-tool-rule", SOURCES | {CURSOR: "---\nglobs: *.ts, *.tsx\n---\nB", RULE: rule("*.ts")},
          f"{CURSOR}:1 note", f"{RULE} has another scope than its twin {CURSOR}: it misses 1 file."),
    Fires("other-tool-rule", SOURCES | {COPILOT: f"---\napplyTo: '**/*.ts'\n---\n{OWN}", RULE: OWN},
          f"{COPILOT}:1 note", "it covers 3 more files"),
    Fires("home-as-project", {"~/.claude/CLAUDE.md": OWN}, "~/.claude/CLAUDE.md:1 warning",
          "Add `/home/dev/.claude/**`",
          None, MOVED | {"client": "2.1.240"}),
    Fires("additional-directory", ADDED | {"~/lib/.claude/skills/a/SKILL.md": OWN}, f"{SETTINGS}:1 note",
          "Launch with `--add-dir ../lib`"),
    Fires("file-skipped", {"CLAUDE.md": "a" * (4 * 2**20 + 1)}, "CLAUDE.md:1 error", "over 4 MiB"),
    Fires("file-skipped", {"CLAUDE.md": Link("AGENT.md")}, "CLAUDE.md:1 error", "a link to nothing"),
    Fires("not-utf-8", {"CLAUDE.md": "Use tabs.".encode("utf-16")}, "CLAUDE.md:1 error", "UTF-16"),
    Fires("not-utf-8", {"CLAUDE.md": "# Menu\nThe café is shut.".encode("latin-1")}, "CLAUDE.md:2 warning", "1 place"),
    Fires("text-in-frontmatter", {"CLAUDE.md": "---\nNever push to main.\n---\nMore"}, "CLAUDE.md:1 warning",
          "Lines 1 to 3"),
    Fires("text-in-frontmatter", {"CLAUDE.md": "---\nNever push to main.\n---\n"}, "CLAUDE.md:1 warning",
          "never loads"),
    Fires("text-in-frontmatter", {"CLAUDE.md": "---\ntitle: a --- b\n---\nMore"}, "CLAUDE.md:2 warning", "closes"),
    Fires("unclosed-comment", {"CLAUDE.md": "A\n\n<!-- to do\n\n@a.md", "a.md": "A"}, "CLAUDE.md:3 warning", "never"),
    Fires("unclosed-comment", {"CLAUDE.md": "A\n<!-- one\n\nNever push.\n\n<!-- two -->\nB"}, "CLAUDE.md:2 warning",
          "opens on line 6"),
    Fires("long-file", {"CLAUDE.md": "<!-- a -->\n" + lines(201)}, "CLAUDE.md:202 note", "All 201 lines"),
    Fires("long-file", {"CLAUDE.md": lines(240)}, "CLAUDE.md:201 warning", "All 240 lines"),
    Fires("long-file", {RULE: rule("*.ts", text="word " * 9000)}, f"{RULE}:5 warning", "44,999 characters"),
    Fires("repeated-paragraph", {"CLAUDE.md": f"# A\n\n{LONG}", "p/CLAUDE.md": LONG}, "p/CLAUDE.md:1 note",
          "also in CLAUDE.md:3"),
    Fires("repeated-paragraph", {RULE: rule("*.ts", text=LONG), "p/CLAUDE.md": LONG, "p/a.ts": ""},
          "p/CLAUDE.md:1 note", f"also in {RULE}:5"),
    Fires("copied-listing", SKILLS | {"CLAUDE.md": f"# Skills\n{TABLE}"}, "CLAUDE.md:2 warning", "describes 5 skills"),
    Fires("copied-listing", SKILLS | {"CLAUDE.md": "@README.md", "README.md": TABLE}, "README.md:1 note", "5 skills"),
    Fires("identical-stubs", STUBS, "p0/CLAUDE.md:1 note", "5 nested files"),
    # Python 3.13 blames the comma and 3.11 the bracket, so they share a line.
    Fires("invalid-settings", {SETTINGS: '{\n "a": 1,\n "b": [2,]\n}'}, f"{SETTINGS}:3 error", "not valid JSON"),
    Fires("invalid-settings", {f"p/{SETTINGS}": "// a\n{}"}, f"p/{SETTINGS}:1 error", "not valid JSON"),
    Fires("invalid-settings", {SETTINGS: '{\n"claudeMdExcludes": "a"}'}, f"{SETTINGS}:2 error", "a list of strings"),
    Fires("exclude-matches-nothing", excludes("legacy/CLAUDE.md") | LEGACY, f"{SETTINGS}:3 warning", "absolute paths"),
    Fires("exclude-matches-nothing", excludes("**/legacy") | LEGACY, f"{SETTINGS}:3 warning", "does not cover"),
    Fires("exclude-matches-nothing", excludes("**/legacy") | LEGACY | {"CLAUDE.md": "Old"}, f"{SETTINGS}:3 warning",
          "does not cover", excludes("**/legacy/**")),
    Fires("exclude-matches-nothing", excludes("CLAUDE.md") | MAIN, f"{SETTINGS}:3 warning", "`**/CLAUDE.md`"),
    Fires("exclude-matches-nothing", excludes("**/gone/CLAUDE.md"), f"{SETTINGS}:3 note", "no instruction file"),
]

SILENT = [
    Silent("misnamed-file", "pages about Claude", {"docs/claude.md": "A", "site/agents.md": "B", "site/a.py": ""}),
    Silent("misnamed-file", "a rule and a command",
           {".claude/rules/claude.md": "A", ".claude/commands/claude.md": "B"}),
    Silent("misnamed-file", "both places", {".claude/CLAUDE.md": "B", **MAIN}),
    Silent("misnamed-file", "imported", {"CLAUDE.md": "@.claude/CLAUDE.local.md", ".claude/CLAUDE.local.md": "A"}),
    Silent("agents-md-not-loaded", "imported", {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": OWN}),
    Silent("agents-md-not-loaded", "linked to", {"AGENTS.md": OWN, "CLAUDE.md": Link("AGENTS.md")}),
    Silent("agents-md-not-loaded", "a link", {"AGENTS.md": Link("CLAUDE.md"), **MAIN}),
    Silent("agents-md-not-loaded", "a pointer", {"AGENTS.md": "Read [the rules](CLAUDE.md).", **MAIN}),
    Silent("agents-md-not-loaded", "a copy", {"AGENTS.md": f"# Agents\n{OWN}", "CLAUDE.md": f"# Claude\n{OWN}"}),
    Silent("agents-md-not-loaded", "alone", {"AGENTS.md": OWN, "p/AGENTS.md": "More"}),
    Silent("agents-md-not-loaded", "for others", {"templates/app/AGENTS.md": OWN, ".codex/AGENTS.md": OWN, **MAIN}),
    Silent("agents-md-not-loaded", "it repeats CLAUDE.md for other tools",
           {"AGENTS.md": f"For tools that do not load CLAUDE.md.\n\n{LONG}", **MAIN}),
    Silent("link-as-text", "a word", {"CLAUDE.md": "src", "src/a.ts": "", "p/CLAUDE.md": "TODO.md"}),
    Silent("copied-listing", "a table of other things", SKILLS | {"CLAUDE.md": TABLE.replace("/s", "t")}),
    Silent("other-tool-rule", "no set-up for Claude Code", {CURSOR: "B"}),
    Silent("other-tool-rule", "a pointer", MAIN | {".github/copilot-instructions.md": "Follow CLAUDE.md."}),
    Silent("other-tool-rule", "twins that spell one scope differently",
           SOURCES | {CURSOR: '---\r\nglobs: ["**/*.{ts,tsx}"]\r\n---\r\nB', RULE: rule("*.ts", "*.tsx")}),
    Silent("home-as-project", "a version that skips it", {"~/.claude/CLAUDE.md": OWN}, MOVED),
    Silent("additional-directory", "no skills there", ADDED | {"~/lib/.claude/settings.json": "{}"}),
    Silent("file-skipped", "empty", {"CLAUDE.md": "", "p/CLAUDE.md": "<!-- later -->"}),
    Silent("not-utf-8", "a BOM, CRLF and U+FFFD", {"CLAUDE.md": "\ufeffCafé\r\nNever print \ufffd.\r\n"}),
    Silent("text-in-frontmatter", "YAML", {"CLAUDE.md": "---\ntitle: A\n---\nB\n\n---\n\nC"}),
    Silent("unclosed-comment", "closed or in code", {"CLAUDE.md": "<!-- a\nb -->\nC `<!--`\n\n```\n<!--\n```"}),
    Silent("long-file", "200 lines that load", {"CLAUDE.md": f"<!--\n{lines(50)}-->\n{lines(200)}"}),
    Silent("repeated-paragraph", "never in one context", {"p/CLAUDE.md": LONG, "q/CLAUDE.md": LONG}),
    Silent("repeated-paragraph", "rules that never meet",
           {RULE: rule("*.ts", text=LONG), ".claude/rules/s.md": rule("*.py", text=LONG), "a.ts": "", "a.py": ""}),
    Silent("identical-stubs", "files that import their own",
           {f"p{n}/{name}": text for n in range(5) for name, text in (("CLAUDE.md", "@a.md"), ("a.md", f"Part {n}"))}),
    Silent("invalid-settings", "a BOM and unknown keys", {SETTINGS: '\ufeff{"later": 1}', f"fixtures/{SETTINGS}": "{"}),
    Silent("exclude-matches-nothing", "one that matches", excludes("**/legacy/**") | LEGACY),
    Silent("exclude-matches-nothing", "what git ignores",
           excludes("**/node_modules/**") | {".gitignore": "node_modules"}),
]
# fmt: on
