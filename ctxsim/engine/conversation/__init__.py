"""The course of a conversation. Only this package and `state` assign the state's fields.

`Conversation.after` calls `turns.play`, which adds any automatic compaction around `dispatch.advance`. That copies the
state, and calls the handler that the event's declaration names. `lifecycle` and `compaction` are the restarts,
`parallel` makes the calls of one reply, and `subagents` plays a second conversation inside an event. `additions` says
what hooks and listings add at each point. A replay changes the state through `operations`.
"""
