about: A set-up with a subagent, skills, hooks and an MCP server.
files:
  CLAUDE.md: |
    Run `make test` before you say that a change is done.
  .claude/agents/reviewer.md: |
    ---
    name: reviewer
    description: Reviews a diff for faults that tests would miss.
    tools: Read, Grep
    memory: project
    skills: [checklist]
    ---
    Read the changed files, and report only what you can point to a line for.
  .claude/agent-memory/reviewer/MEMORY.md: |
    - Refunds have been rounded twice before: look for it.
  .claude/skills/checklist/SKILL.md: |
    ---
    description: What to look at in a review.
    ---
    Errors have a stable code. A migration can be run twice. No secret is logged.
  .claude/skills/release/SKILL.md: |
    ---
    description: Cuts a release.
    ---
    Tag version $0, then follow @docs/release.md
  .claude/skills/migrations/SKILL.md: |
    ---
    description: Writes a database migration.
    paths: db/**/*.sql
    ---
    Number it after the newest one, and give it a way back.
  .claude/settings.json: |
    {"hooks": {"SessionStart": [{"hooks": [
      {"type": "command", "command": "cat docs/sprint.md"},
      {"type": "command", "command": "./tickets.sh"}
    ]}]}}
  .mcp.json: |
    {"mcpServers": {"tracker": {"command": "tracker-mcp"}}}
  docs/sprint.md: |
    This sprint: refunds, and the move to the new tax tables.
  docs/release.md: |
    Push the tag, wait for the build, and publish the notes.
  db/001.sql: |
    create table refunds (id bigint primary key, cents bigint not null);
