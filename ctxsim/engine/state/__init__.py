"""What the simulation remembers between events.

A `State` has three parts, by how long they live: the process, the conversation and the event (`parts`). `restarts` is
the table of what a compaction, /clear and a resume each reset. Handlers change the state only through its methods.
"""
