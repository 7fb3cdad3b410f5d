schema: 1
about: Every key, every form of a file and every form of an event.
files:
  CLAUDE.md: "Run the tests.\n<!-- For maintainers. -->\n\n"
  docs/sprint.md: ["Sprint:\n", {repeat: "goal {n}\n", times: 2}]
  docs/old.md: "Soon gone.\n"
  docs/link.md: {symlink: sprint.md}
  empty: {dir: true}
  ~/.claude/CLAUDE.md: "Be brief.\n"
  ~/.claude/projects/-home-dev-proj/memory/MEMORY.md: "- Refunds round once.\n"
  /etc/claude-code/CLAUDE.md: "Keep secrets out of logs.\n"
  CLAUDE.local.md: {base64: TW9uZXkgaXMgaW4gY2VudHMuCg==}
  .claude/rules/cursor.md: "---\nglobs: web/**\n---\nUse the theme.\n"
  .claude/agents/reviewer.md: "---\nname: reviewer\ndescription: Reviews.\nmemory: project\n---\nPoint to a line.\n"
  .claude/agent-memory/reviewer/MEMORY.md: "- Look at rounding.\n"
  .claude/skills/release/SKILL.md: "---\ndescription: Cuts a release.\n---\nTag version $0.\n"
  .claude/skills/migrate/SKILL.md: "---\ndescription: Migrates.\npaths: db/**\n---\nGive it a way back.\n"
  api/CLAUDE.md: "Handlers live here.\n"
  web/CLAUDE.md: "Mind the keyboard.\n"
  web/cart.ts: "export const cart = 1;\n"
  web/pages/CLAUDE.md: "A page has one heading.\n"
  web/pages/home.ts: ""
cwd: web
client: 2.1.240
mode: print
env: {CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1"}
args: [--append-system-prompt, Answer in English.]
# With `files`, paths count from the project, whatever `cwd` is.
events:
  - expect:
      loaded: [web/CLAUDE.md, CLAUDE.md]
      not_loaded: api/CLAUDE.md
      listed: .claude/skills/release/SKILL.md
      not_listed: [.claude/skills/migrate/SKILL.md]
      order: [~/.claude/CLAUDE.md, CLAUDE.md]
      text: Answer in English.
      no_text: [For maintainers, Refunds round once.]
      max_tokens: 2000
      reach: {web/pages/CLAUDE.md: web/pages/}
  - read: web/cart.ts
  - {write: web/new.ts, text: "let a;\n"}
  - {edit: web/new.ts, old: a, new: b}
  - grep: web
  - glob: web
  - bash: cat new.ts
  - mention: docs/link.md
  - prompt: Hello
  - {skill: release, arguments: "1.2"}
  - {change: web/cart.ts, text: "export const cart = 2;\n"}
  - change: docs/old.md
  - touch: web/cart.ts
  - subagent: reviewer
    events: ["read:web/new.ts", {expect: {text: "let b;"}}]
  - teammate: reviewer
    events: [{read: web/cart.ts}]
  - expect: {text: [Tag version 1.2., Money is in cents., "Sprint: goal 1 goal 2"]}
  - compact: true
  - resume: true
  - clear: true
expect:
  exactly: [/etc/claude-code/CLAUDE.md, ~/.claude/CLAUDE.md, CLAUDE.md, CLAUDE.local.md, .claude/rules/cursor.md, web/CLAUDE.md]
recorded: {}
