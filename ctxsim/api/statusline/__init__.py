"""The call behind `ctxsim statusline`, which Claude Code runs after each reply.

`answer` joins Claude Code's input, the log and the settings. Only `simulated` needs the engine. It is imported when
the `cache` has no answer, or something that the answer depends on has changed.
"""
