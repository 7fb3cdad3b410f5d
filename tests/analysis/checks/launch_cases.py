from ctxsim.fs.interface import Link
from tests.analysis.checks.support import RULE, Fires, Silent, lines, rule

IMPORT = {"CLAUDE.md": "# Shop\n@docs/a.md", "docs/a.md": "Text of a."}
PACKAGE = {"web/package.json": "{}"}
OLD_TOO = {"ctxsim.toml": 'clients = ["2.1.240", "2.1.358"]'}
IN_WEB = {"ctxsim.toml": 'launch_folders = [".", "web"]', **PACKAGE}
EXCLUDING = '{"claudeMdExcludes": ["**/old/**"]}'
OLD = {"old/CLAUDE.md": "Old", ".claude/settings.json": EXCLUDING}
HEAVY = {"CLAUDE.md": "Short", "web/CLAUDE.md": lines(50), "web/a.ts": "", "api/a.ts": "", RULE: rule("*.ts")}
PARTS = {f".claude/rules/{number}.md": f"Part {number}: " + "word " * 3000 for number in range(4)}
BULK = "| " + "word " * 7000
WIDE = {"a.ts": "", **{f".claude/rules/{n:x}.md": rule("*.ts", text=BULK) for n in range(12)}}
APART = {f".claude/rules/{n}.md": rule(f"p{n}/**/*.ts", text=BULK) for n in range(4)}
APART |= {f"p{n}/src/a.ts": "" for n in range(4)}


def agents(count):
    text = "---\nname: a{0:02}\ndescription: {1}\n---\nSteps"
    return {f".claude/agents/a{n:02}.md": text.format(n, "word " * 1000) for n in range(count)}


def budgets(text):
    return {"ctxsim.toml": f"[budgets]\n{text}"}


# fmt: off
FIRES = [
    Fires("lost-in-package", IMPORT | PACKAGE | {"api/CLAUDE.md": "API"}, "CLAUDE.md:2 warning",
          "Launched in api or 1 other package, `@docs/a.md`"),
    Fires("lost-in-package", {"web/CLAUDE.md": "@../a.md", "a.md": "A"}, "web/CLAUDE.md:1 warning", "Launched in web,"),
    Fires("lost-in-package", {"docs/a.md": "A", RULE: Link("../../docs/a.md"), **PACKAGE}, f"{RULE}:1 note", "link"),
    Fires("lost-in-package", {"AGENTS.md": "All", "web/CLAUDE.md": "Web"}, "AGENTS.md:1 warning",
          "turns AGENTS.md off"),
    Fires("lost-in-package", {"AGENTS.md": "All", "CLAUDE.md": "@AGENTS.md\n", **PACKAGE}, "CLAUDE.md:1 note",
          "Make this file a link to it"),
    Fires("lost-in-package", IMPORT | IN_WEB, "CLAUDE.md:2 warning", "Launched in web,"),
    Fires("lost-in-package", IMPORT | PACKAGE | {"web/.mcp.json": "{}"}, "CLAUDE.md:2 warning", "Launched in web,"),
    Fires("lost-in-package", OLD | IN_WEB, ".claude/settings.json:1 warning", "`claudeMdExcludes` is lost"),
    Fires("differs-on-client", {"AGENTS.md": "All", **OLD_TOO}, "AGENTS.md:1 warning", "but not on 2.1.240"),
    Fires("differs-on-client", {"CLAUDE.md": "# A\nSee @a.md.", "a.md": "A", **OLD_TOO}, "CLAUDE.md:2 warning",
          "loads on 2.1.358, but not on 2.1.240"),
    Fires("differs-on-client", {RULE: '---\npaths: [\n  "*.ts",\n]\n---\nA', "a.ts": "", **OLD_TOO},
          f"{RULE}:3 warning",
          "in every conversation on 2.1.240"),
    Fires("differs-on-platform", {"claude.md": "A"}, "claude.md:1 warning", "but not on Linux",
          options={"platform": "macos"}),
    Fires("start-budget", {"CLAUDE.md": "A", RULE: lines(50), **budgets("start = 20")}, f"{RULE}:1 error",
          "over the budget of 20"),
    Fires("start-budget", HEAVY | {"ctxsim.toml": 'launch_folders = [".", "web"]\n[budgets]\nstart = 20'},
          "web/CLAUDE.md:1 error", "Every conversation in web"),
    Fires("read-budget", HEAVY | budgets("read = 20"), "web/CLAUDE.md:1 error", "A read of web/a.ts"),
    Fires("path-budget", HEAVY | budgets('paths = { "api/**" = 1, "web/**" = 900 }'), f"{RULE}:1 error", "`api/**`"),
    Fires("large-start", PARTS, ".claude/rules/0.md:1 note", "60,028 characters"),
    Fires("large-read", WIDE, ".claude/rules/0.md:1 warning", "One read of a.ts adds "),
    Fires("large-read", APART | {".claude/rules/2.md": rule("p0/src/**", text=BULK),
          "p0/src/CLAUDE.md": "word " * 7000},
          "p0/src/CLAUDE.md:1 note", "One read of p0/src/a.ts"),
    Fires("large-agent-listing", agents(15), ".claude/agents/a00.md:1 warning", "15 agents take "),
]

SILENT = [
    Silent("lost-in-package", "no package", IMPORT | {"tests/fixtures/app/package.json": "{}", "src/a.ts": ""}),
    Silent("lost-in-package", "nobody launches there", IMPORT | PACKAGE | {"ctxsim.toml": 'launch_folders = ["."]'}),
    Silent("lost-in-package", "a link", {"AGENTS.md": "All", "CLAUDE.md": Link("AGENTS.md"), **PACKAGE}),
    Silent("lost-in-package", "approved", IMPORT | PACKAGE | {"ctxsim.toml": "approve_imports = true"}),
    Silent("lost-in-package", "its own import", {"web/CLAUDE.md": "@docs/a.md", "web/docs/a.md": "A"}),
    Silent("lost-in-package", "its own settings", OLD | IN_WEB | {"web/.claude/settings.json": EXCLUDING}),
    Silent("differs-on-client", "the same on both", IMPORT | OLD_TOO | {RULE: rule("*.md")}),
    Silent("differs-on-platform", "the same on all", IMPORT, {"platform": "windows"}),
    Silent("start-budget", "lazy files do not count", HEAVY | budgets("start = 20")),
    Silent("read-budget", "the start does not count", {"CLAUDE.md": lines(50), "a.ts": "", **budgets("read = 0")}),
    Silent("path-budget", "other paths", HEAVY | budgets('paths = { "api/**" = 20 }')),
    Silent("large-start", "a budget is set", PARTS | budgets("start = 90000")),
    Silent("large-read", "a budget is set", WIDE | budgets("read = 200000")),
    Silent("large-read", "rules that never meet", APART),
    Silent("large-agent-listing", "a few", agents(3)),
]
# fmt: on
