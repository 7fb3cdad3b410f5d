from ctxsim.fs.interface import Link
from tests.analysis.checks.support import RULE, Fires, Silent, rule

SRC = {"src/a.ts": "a"}
ROUTE = {"app/[id]/page.tsx": "a"}


def front(*lines):
    return "\n".join(("---", *lines, "---", "Keep it short.\n"))


# fmt: off
FIRES = [
    Fires("broken-frontmatter", {RULE: "# Types\n\n" + rule("*.ts")}, f"{RULE}:1 error", "on the very first line"),
    Fires("pattern-matches-nothing", {RULE: rule("**/r.*"), "a.ts": ""}, f"{RULE}:3 warning", "is the rule itself"),
    Fires("rule-index-file", {".claude/rules/CONTEXT.md": "See `r` and s.md", RULE: "A", ".claude/rules/s.md": "B"},
          ".claude/rules/CONTEXT.md:1 warning", "is a rule"),
    Fires("rule-index-file", {f".claude/rules/{n}.md": "A" for n in "abcd"} | {RULE: "- a.md\n- b.md\n- c.md\n- d.md"},
          f"{RULE}:1 warning", "is a rule"),
    Fires("unknown-rule-key", {RULE: front("globs: src/**/*.ts"), **SRC}, f"{RULE}:2 warning",
          "only for `src/**/*.ts` (1 file)", {RULE: front("paths: src/**/*.ts")}),
    Fires("unknown-rule-key", {RULE: front("applyTo:", "  - **/*.ts"), **SRC}, f"{RULE}:2 warning", "`applyTo:`",
          {RULE: front("paths:", "  - '**/*.ts'")}),
    # Renaming the key would turn a rule that always loads into one that never does.
    Fires("unknown-rule-key", {RULE: front("globs: ../src/*.ts"), **SRC}, f"{RULE}:2 warning", "(0 files)"),
    Fires("broken-frontmatter", {RULE: front("paths:", "  - **/*.ts"), **SRC}, f"{RULE}:3 error", "not valid YAML",
          {RULE: front("paths:", "  - '**/*.ts'")}),
    Fires("broken-frontmatter", {RULE: "\n" + rule("*.ts"), **SRC}, f"{RULE}:1 error", "not recognised",
          {RULE: rule("*.ts")}),
    Fires("broken-frontmatter", {RULE: "<!-- a -->\n" + rule("*.ts"), **SRC}, f"{RULE}:1 error", "very first line"),
    Fires("paths-ignored", {"CLAUDE.md": rule("*.ts"), **SRC}, "CLAUDE.md:2 warning", "only in a rule"),
    Fires("paths-ignored", {"CLAUDE.md": f"@{RULE}", RULE: rule("*.ts"), **SRC}, "CLAUDE.md:1 warning", "imported"),
    Fires("rule-extension", {f"{RULE}c": front("globs: src/*.ts"), **SRC}, f"{RULE}c:1 warning", "end in `.md`",
          {RULE: front("paths: src/*.ts")}),
    Fires("rule-link-skipped", {"~/team.md": "Team", RULE: Link("/home/dev/team.md")}, f"{RULE}:1 warning",
          "leaves the launch folder"),
    Fires("rule-link-skipped", {RULE: Link("gone.md")}, f"{RULE}:1 warning", "leads to nothing"),
    Fires("rule-index-file", {".claude/rules/README.md": "About"}, ".claude/rules/README.md:1 warning", "is a rule"),
    Fires("pattern-never-matches", {RULE: rule("./src/**/*.ts"), **SRC}, f"{RULE}:3 error", "never loads",
          {RULE: rule("src/**/*.ts")}),
    Fires("pattern-never-matches", {RULE: rule("../src/**"), **SRC}, f"{RULE}:3 error", "only the files below"),
    Fires("pattern-never-matches", {RULE: rule("app/[id]/*.tsx"), **ROUTE}, f"{RULE}:3 error", "brackets",
          {RULE: rule("app/\\\\[id\\\\]/*.tsx")}),
    Fires("pattern-never-matches", {RULE: rule("*.ts", "{{DIR}}/**"), **SRC}, f"{RULE}:4 warning", "placeholder"),
    Fires("pattern-never-matches", {RULE: rule("!*.md"), **SRC}, f"{RULE}:3 error", "only removes files"),
    Fires("pattern-matches-nothing", {RULE: rule("lib/**/*.ts"), **SRC}, f"{RULE}:3 warning", "no folder lib"),
    Fires("pattern-matches-nothing", {RULE: rule("*.ts", "src/b.ts"), **SRC}, f"{RULE}:4 note", "no src/b.ts"),
    Fires("pattern-matches-nothing", {RULE: rule("src/*/*.ts"), **SRC}, f"{RULE}:3 note", "No file matches"),
    Fires("pattern-matches-nothing", {f"p/{RULE}": rule("p/src/*.ts"), "p/src/a.ts": "a"}, f"p/{RULE}:3 warning",
          "relative to p", {f"p/{RULE}": rule("src/*.ts")}),
    Fires("pattern-any-depth", {RULE: rule("src/**"), "p/src/b.ts": "b", **SRC}, f"{RULE}:3 note", "loads in p/src"),
]

SILENT = [
    *(Silent("pattern-any-depth", "another pattern has the deeper folder",
             {RULE: rule(*patterns), "scripts/a.sh": "", ".claude/scripts/b.sh": ""})
      for patterns in ((".claude/scripts/**", "scripts/**"), ("scripts/**", ".claude/scripts/**"))),
    Silent("rule-index-file", "a rule about context", {".claude/rules/context.md": "Keep it small.", RULE: "A"}),
    Silent("unknown-rule-key", "keys that mean always",
           {RULE: front("globs: src/*.ts", "alwaysApply: true"), ".claude/rules/s.md": front("applyTo: '**'")}),
    Silent("unknown-rule-key", "beside paths", {RULE: front("globs: src/*.ts", "paths: src/*.ts"), **SRC}),
    Silent("broken-frontmatter", "what Claude Code repairs", {RULE: front("paths: **/*.ts"), **SRC}),
    Silent("broken-frontmatter", "all files, or no frontmatter", {RULE: rule("**"), ".claude/rules/s.md": "Plain"}),
    Silent("paths-ignored", "a plain rule that is also imported", {"CLAUDE.md": f"@{RULE}", RULE: "Plain"}),
    Silent("rule-extension", "a file that is not Markdown", {".claude/rules/data.json": "{}"}),
    Silent("rule-link-skipped", "a link inside", {"docs/a.md": "A", RULE: Link("../../docs/a.md")}),
    Silent("rule-link-skipped", "the user's own", {"/srv/rules/a.md": "A", "~/.claude/rules": Link("/srv/rules")}),
    Silent("rule-index-file", "a rule about indexes", {".claude/rules/index.md": "Index each foreign key."}),
    Silent("pattern-never-matches", "a class", {RULE: rule("src/[ab].ts"), **SRC}),
    Silent("pattern-matches-nothing", "no match yet, beside one", {RULE: rule("src/*.ts", "lib/**/*.ts"), **SRC}),
    Silent("pattern-matches-nothing", "another language", {RULE: rule("**/*.rs"), **SRC}),
    Silent("pattern-matches-nothing", "a package's rule", {f"p/{RULE}": rule("src/*.ts"), "p/src/a.ts": "a"}),
    Silent("pattern-matches-nothing", "built files", {RULE: rule("dist/**/*.ts"), ".gitignore": "dist/", **SRC}),
    Silent("pattern-matches-nothing", "another letter case", {RULE: rule("SRC/*.ts"), **SRC}),
    Silent("pattern-any-depth", "one folder of that name", {RULE: rule("src/**"), **SRC}),
]
# fmt: on
