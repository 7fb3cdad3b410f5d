from tests.analysis.checks.support import RULE, Fires, Silent, lines, rule

OLD = {"client": "2.1.240"}
A = {"a.md": "Text of a."}
HOPS = {"CLAUDE.md": "@1.md", **{f"{number}.md": f"Step\n@{number + 1}.md" for number in range(1, 4)}, "4.md": "Four"}
GUIDES = {f"docs/{number}.md": lines(150, f"Guide {number} line") for number in range(5)}
PROSE = "Ask @alice or @team/platform. We use @types/node, @mock.patch and @scope/chart.js; mail a@example.org.\n"

# fmt: off
FIRES = [
    Fires("import-missing", {"CLAUDE.md": "# A\n\n@docs/gone.md"}, "CLAUDE.md:3 error", "docs/gone.md does not exist"),
    Fires("import-missing", {"CLAUDE.md": "@./gone"}, "CLAUDE.md:1 error", "gone does not exist"),
    Fires("import-missing", {"CLAUDE.md": "@A.md", **A}, "CLAUDE.md:1 error", "Letter case", {"CLAUDE.md": "@a.md"}),
    Fires("import-missing", {"CLAUDE.md": "@docs/", "docs/a.md": "A"}, "CLAUDE.md:1 note", "names a folder"),
    Fires("import-missing", {"p/CLAUDE.md": "@gone.md"}, "p/CLAUDE.md:1 error", "p/gone.md does not exist"),
    Fires("import-wrong-base", {".claude/CLAUDE.md": "Read @a.md first", **A}, ".claude/CLAUDE.md:1 error",
          "Write `@../a.md`", {".claude/CLAUDE.md": "Read @../a.md first"}),
    Fires("import-punctuation", {"CLAUDE.md": "See @a.md.", **A}, "CLAUDE.md:1 error", "broken by the `.`",
          {"CLAUDE.md": "See @a.md ."}, OLD),
    Fires("import-punctuation", {"CLAUDE.md": "见 @a.md。", **A}, "CLAUDE.md:1 error", "`。`",
          {"CLAUDE.md": "见 @a.md 。"}),
    Fires("import-punctuation", {"CLAUDE.md": "See (@a.md)", **A}, "CLAUDE.md:1 warning", "`(` touches",
          {"CLAUDE.md": "See ( @a.md )"}),
    Fires("import-space", {"CLAUDE.md": "@my notes.md", "my notes.md": "N"}, "CLAUDE.md:1 error", "a space",
          {"CLAUDE.md": "@my\\ notes.md"}),
    Fires("import-space", {"CLAUDE.md": "@ a.md", **A}, "CLAUDE.md:1 warning", "space follows", {"CLAUDE.md": "@a.md"}),
    Fires("import-space", {"CLAUDE.md": '@import "a.md"', **A}, "CLAUDE.md:1 error", "keyword", {"CLAUDE.md": "@a.md"}),
    Fires("import-first-character", {"CLAUDE.md": "@规范.md", "规范.md": "N"}, "CLAUDE.md:1 error", "starts with `规`",
          {"CLAUDE.md": "@./规范.md"}),
    Fires("import-extension", {"CLAUDE.md": "@a.mdc", "a.mdc": "A"}, "CLAUDE.md:1 warning", "`.mdc` files"),
    Fires("import-too-deep", HOPS | {"4.md": "@5.md", "5.md": "Five"}, "4.md:1 error", "CLAUDE.md:1 → 1.md:2"),
    Fires("import-outside", {"CLAUDE.md": "@../a.md", "../a.md": "A"}, "CLAUDE.md:1 warning", "who approve"),
    Fires("import-in-html", {"CLAUDE.md": "<rules>\r\n@a.md\r\n</rules>", **A}, "CLAUDE.md:2 error", "HTML block",
          {"CLAUDE.md": "<rules>\r\n\r\n@a.md\r\n</rules>"}),
    Fires("import-accidental", {"CLAUDE.md": "- Run `cat @a.md now`", **A}, "CLAUDE.md:1 warning", "In a list item"),
    Fires("import-loads-early", {RULE: rule("*.md", text="@../../a.md"), **A}, f"{RULE}:5 warning",
          "loads in every conversation"),
    Fires("import-index", {"CLAUDE.md": "".join(f"- For this topic, see @{path}\n" for path in GUIDES), **GUIDES},
          "CLAUDE.md:1 note", "These 5 imports"),
]

SILENT = [
    Silent("import-missing", "people, packages and decorators", {"CLAUDE.md": PROSE}),
    Silent("import-missing", "code", {"CLAUDE.md": "Write `@docs/a.md`.\n\n```\n@docs/b.md\n```\n\n- Or `x @c.md y`"}),
    Silent("import-missing", "a file that git ignores", {"CLAUDE.md": "@mine.md", ".gitignore": "mine.md"}),
    Silent("import-missing", "a template", {"CLAUDE.md": "Import with @path/to/file.md or @docs/<name>.md"}),
    Silent("import-wrong-base", "an alias in code", {"CLAUDE.md": "Import from @/lib/a.ts", "lib/a.ts": "a"}),
    Silent("import-wrong-base", "the right base", {".claude/CLAUDE.md": "@../a.md", **A}),
    Silent("import-punctuation", "a client that trims it", {"CLAUDE.md": "See @a.md.", **A}),
    Silent("import-punctuation", "a link", {"CLAUDE.md": "[a](@a.md)", **A}),
    Silent("import-space", "an escaped space", {"CLAUDE.md": "@my\\ notes.md", "my notes.md": "N"}),
    Silent("import-space", "what loads anyway", {"CLAUDE.md": "A", "p/q/CLAUDE.md": '@import "../../CLAUDE.md"'}),
    Silent("import-first-character", "a person", {"CLAUDE.md": "问 @张三"}),
    Silent("import-extension", "a real file in a code span", {"CLAUDE.md": "See `@a.mdc`", "a.mdc": "A"}),
    Silent("import-too-deep", "four hops", HOPS),
    Silent("import-outside", "approved",
           {"CLAUDE.md": "@../a.md", "../a.md": "A", "ctxsim.toml": "approve_imports = true"}),
    Silent("import-outside", "the user's own", {"~/.claude/CLAUDE.md": "@~/a.md", "~/a.md": "A"}),
    Silent("import-in-html", "an empty line", {"CLAUDE.md": "<rules>\n\n@a.md\n\n</rules>", **A}),
    Silent("import-in-html", "shown as code", {"CLAUDE.md": "<pre>\n@a.md\n</pre>\n\n<!-- @a.md -->", **A}),
    Silent("import-accidental", "a list of imports", {"CLAUDE.md": "- @a.md\n- `@a.md`", **A}),
    Silent("import-loads-early", "the same paths",
           {RULE: rule("*.md", text="@../../a.md"), "a.md": rule("*.md", text="A")}),
    Silent("import-index", "bare imports", {"CLAUDE.md": "".join(f"@{path}\n" for path in GUIDES), **GUIDES}),
]
# fmt: on
