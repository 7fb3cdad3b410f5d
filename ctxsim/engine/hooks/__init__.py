"""Hooks in a conversation. None is ever run.

`hooks` and `hook_matching` say which are due. `running` takes each one's output from the user's sample, or computes it
from the files, or marks it as unknown. `hook_output` says how much of it reaches the model.
"""
