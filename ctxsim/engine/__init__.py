"""The simulation of Claude Code. It does no I/O: it sees a read-only file system, and is given the environment.

An event takes the `State` that the last one left, copies it, and changes the copy. Every choice on the way is recorded
as a `Decision`, and every `Item` in the resulting `Context` points to the decision that put it there.

Each package imports only those below it in this list:

    conversation   what happens around an event; the start, compaction, /clear, a resume and subagents
    skills         the listing of skills, their triggers, and their invocation
    tools          Read, Write, Edit, Bash, PowerShell, searches, mentions, and changes on disk
    agents         the listing of agents, their prompts and memory, and the system prompt
    hooks          which hooks run, and what they add
    instructions   CLAUDE.md files, rules, imports and auto memory
    state          what is remembered between events, and what resets it
    catalog        finding skills, agents, hooks, plugins and MCP servers
    config         arguments, settings, permissions and the repository
    shell          what a shell command would print
    tables         how versions of Claude Code, models and platforms differ

A name in brackets in a comment, such as (compact-size-limit), is the recording in tests/cases that shows the rule.
"""
