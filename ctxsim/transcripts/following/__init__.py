"""Following a conversation while Claude Code still writes its log, for `replay --follow` and the editor's Live view.

Nothing here waits or runs by itself: a front end calls `Follower.poll`, as often as it likes. `newest` says which log
to follow, and `tail` gives the lines that are new in it. `growing` plays them as `replay` does, and feeds the ledger.
"""
