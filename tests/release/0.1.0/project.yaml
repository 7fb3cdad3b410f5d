about: A repository with most kinds of item, and a few mistakes. Its files are plain text, so they also go on a disk.
files:
  CLAUDE.md: "Run the tests before you push.\n<!-- For maintainers. -->\n\n@docs/style.md, then @docs/commits.md\n"
  docs/style.md: "Money is in cents.\n"
  docs/commits.md: "A subject is short.\n"
  docs/sprint.md: "This sprint: refunds.\n"
  .claude/rules/api.md: "---\npaths: api/**/*.ts\n---\nValidate each request.\n"
  .claude/rules/cursor.md: "---\nglobs: web/**\n---\nUse the theme.\n"
  .claude/agents/reviewer.md: "---\nname: reviewer\ndescription: Reviews.\nmemory: project\n---\nPoint to a line.\n"
  .claude/agent-memory/reviewer/MEMORY.md: "- Look at rounding.\n"
  .claude/skills/release/SKILL.md: "---\ndescription: Cuts a release.\n---\nTag the version.\n"
  .claude/skills/migrate/SKILL.md: "---\ndescription: Migrates.\npaths: db/**\n---\nGive it a way back.\n"
  .claude/output-styles/terse.md: "---\nname: terse\n---\nUse few words.\n"
  .claude/settings.json: |
    {"outputStyle": "terse", "hooks": {"SessionStart": [{"hooks": [
      {"type": "command", "command": "cat docs/sprint.md"}, {"type": "command", "command": "./tickets.sh"}]}]}}
  .mcp.json: '{"mcpServers": {"tracker": {"command": "tracker-mcp"}}}'
  api/CLAUDE.md: "Handlers live here.\n"
  api/orders.ts: "export const orders = [];\n"
  db/001.sql: "select 1;\n"
  web/cart.ts: "export const cart = 1;\n"
events:
  - read: api/orders.ts
  - skill: release
  - subagent: reviewer
  - compact
expect:
  loaded: .claude/rules/api.md
