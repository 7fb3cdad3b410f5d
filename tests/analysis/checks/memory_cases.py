from tests.analysis.checks.support import Fires, Silent, lines

FOLDER = "~/.claude/projects/-home-dev-proj/memory"
INDEX = f"{FOLDER}/MEMORY.md"
BY_HAND = {"ctxsim.toml": 'memory_folders = ["notes"]'}


def memory(text):
    return {INDEX: text, "src/api/a.ts": "a"}


AGENT = {".claude/agents/a.md": "---\nname: a\ndescription: A\nmemory: project\n---\nA", "web/a.ts": ""}
AGENT |= {".claude/agent-memory/a/MEMORY.md": "- A"}

# fmt: off
FIRES = [
    *(Fires("memory-not-found", {f"~/.claude/projects/{name}/memory/MEMORY.md": "- A"},
            f"~/.claude/projects/{name}/memory/MEMORY.md:1 note", "to ~/.claude/projects/-home-dev-proj/memory.")
      for name in ("-home-dev-old-name", "-srv-code-proj")),
    Fires("memory-not-found", {".claude/settings.json": '{"autoMemoryDirectory": "./notes"}', "notes/MEMORY.md": "- A"},
          ".claude/settings.json:1 warning", "Write `~/proj/notes`, which loads its MEMORY.md (2 tokens)"),
    Fires("memory-not-found", AGENT, ".claude/agent-memory/a/MEMORY.md:1 warning", "Launch Claude Code in ~/proj", None,
          {"cwd": "web"}),
    Fires("memory-cut", memory("<!-- a -->\n" + lines(213)), f"{INDEX}:202 error", "leaves out 13 lines"),
    Fires("memory-cut", memory(lines(100, "记" * 300)), f"{INDEX}:83 error", "25,000 characters"),
    Fires("memory-cut", {"notes/MEMORY.md": lines(201), **BY_HAND}, "notes/MEMORY.md:201 warning", "200 lines"),
    Fires("memory-near-cutoff", memory(lines(180)), f"{INDEX}:180 warning", "180 of the 200 lines"),
    Fires("memory-broken-link", memory("# A\n- [Gone](gone.md#top)"), f"{INDEX}:2 warning", "`gone.md#top`"),
    Fires("memory-unindexed", {INDEX: "Index", f"{FOLDER}/a.md": "A"}, f"{FOLDER}/a.md:1 warning", "no reason to read"),
    Fires("memory-unindexed", {"notes/index.md": "[b](data.md)", "notes/data.md": "B", "notes/a.md": "A", **BY_HAND},
          "notes/a.md:1 warning", "Nothing in index.md"),
    Fires("memory-stale-path", memory("Auth is in `src/auth/login.ts`."), f"{INDEX}:1 note", "`src/auth/login.ts`"),
    Fires("memory-stale-path", memory("见src/auth.ts文件"), f"{INDEX}:1 note", "`src/auth.ts`"),
    Fires("memory-relative-date", memory("The freeze starts next Thursday."), f"{INDEX}:1 note", "`next Thursday`"),
    Fires("memory-relative-date", memory("We chose it 3 days ago."), f"{INDEX}:1 note", "`3 days ago`"),
    Fires("memory-relative-date", memory("下周开始冻结"), f"{INDEX}:1 note", "`下周`"),
    Fires("memory-expired", memory("No merges until 2026-06-14."), f"{INDEX}:1 note", "2026-06-14"),
    Fires("memory-expired", memory("The deadline is March 5, 2026."), f"{INDEX}:1 note", "2026-03-05"),
    Fires("memory-expired", memory("冻结截止2026年3月5日"), f"{INDEX}:1 note", "2026-03-05"),
    Fires("memory-expired", {"notes/a.md": "---\nexpires: 2026-01-02\n---\nA", **BY_HAND}, "notes/a.md:2 note",
          "passed"),
]

SILENT = [
    Silent("memory-not-found", "other projects",
           {"~/.claude/projects/-home-dev-my-app/memory/MEMORY.md": "- A", "~/my_app/a.ts": "",
            "~/.claude/projects/-srv-gone/memory/MEMORY.md": "- B"}),
    Silent("memory-not-found", "an agent at the top", AGENT),
    Silent("memory-cut", "memory is off",
           memory(lines(300)) | {".claude/settings.json": '{"autoMemoryEnabled": false}'}),
    Silent("memory-cut", "75,000 bytes of Chinese", memory(lines(70, "记" * 300))),
    Silent("memory-near-cutoff", "room left", memory(lines(179))),
    Silent("memory-broken-link", "links that work",
           memory("[a](my%20a.md) [b](https://example.org/b.md) [c](#c) [d](src/api/a.ts) `[e](e.md)`")
           | {f"{FOLDER}/my a.md": "A"}),
    Silent("memory-unindexed", "named in any way",
           {INDEX: "See a.md, [[b]] and 见c.md里", f"{FOLDER}/a.md": "[d](more/d.md)"}
           | {f"{FOLDER}/{name}.md": "Text" for name in ("b", "c", "more/d", "logs/e")}),
    Silent("memory-unindexed", "an index that Claude Code writes", {f"{FOLDER}/a.md": "A"}),
    Silent("memory-stale-path", "paths that exist, and others",
           memory("src/api/a.ts, `api/a.ts`, src/**/*.ts, and/or, https://example.org/src/b.ts, ~/src/c.ts, src/api/")),
    Silent("memory-stale-path", "a memory of its removal", memory("We removed src/old.ts.")),
    Silent("memory-relative-date", "no day is meant",
           memory("Call `today()` in the last week.\nYesterday (2026-01-02) it broke.\n版本周期是以下月份")),
    Silent("memory-expired", "not yet, or no end",
           memory("Until 2026-06-15.\nChosen on 2020-01-02.\nUntil 2020-13-45.")),
]
# fmt: on
