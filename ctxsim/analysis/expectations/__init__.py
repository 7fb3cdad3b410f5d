"""Claims about a context, which scenarios and pytest share.

`claims` has a function that checks each kind of claim. It returns a `ClaimResult`, which holds no `problems` if the
claim is true. `report/expectations.py` turns that into sentences. A claim that depends on how Claude Code breaks a tie,
or on the order of the disk, fails: a test must give the same result on every machine.
"""
