"""What agents add to a conversation, and what the set-up puts in the system prompt.

`conversation.subagents` uses these parts to start a subagent; the main conversation uses them for `--agent`.
"""
