"""The course of a conversation. Only this package and `state` assign the state's fields.

`Conversation.after` calls `dispatch.advance`, which copies the state and calls the handler that the event's
declaration names. `lifecycle` and `compaction` are the restarts, and `subagents` plays a second conversation inside
an event. `additions` says what hooks and listings add at each point.
"""
